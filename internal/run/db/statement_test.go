package db_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/run"
	"millrace/internal/run/db"
	"millrace/internal/run/db/dbtest"
	"millrace/model"
)

const sqlSteps = `millrace: 1
params: {note: "it's'); DROP TABLE t; --", last: "1"}
connections: {dw: %s}
stores:
  one: {columns: {n: int}, rows: [[1]]}
  a: {connection: dw, table: a}
  b: {connection: dw, table: b}
processes:
  pa: {tasks: {ra: {kind: input, store: one}, wa: {kind: output, from: ra, store: a}}}
  pb: {tasks: {rb: {kind: input, store: one}, wb: {kind: output, from: rb, store: b}}}
control:
  begin: {kind: start, next: fork}
  fork: {kind: and, next: [a, b, first]}
  a: {kind: run, process: pa, next: meet}
  b: {kind: run, process: pb, next: meet}
  first: {kind: sql, connection: dw, sql: "INSERT INTO t VALUES (1, param('note'))", next: meet}
  meet: {kind: and, next: second}
  second: {kind: sql, connection: dw, sql: "INSERT INTO t VALUES (2, 'x'); INSERT INTO t VALUES (param('last'), 'y')", next: done}
  done: {kind: end}
`

func TestSQLStepsAreWholeAndAreResumed(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		d.Exec("CREATE TABLE t (id INTEGER PRIMARY KEY, note TEXT)")
		connection := fmt.Sprintf("{driver: %s, url: %q}", d.Connection.Driver, d.Connection.URL)
		if d.Connection.Path != "" {
			connection = fmt.Sprintf("{driver: sqlite, path: %q}", d.Connection.Path)
		}
		path := filepath.Join(t.TempDir(), "s.etl.yaml")
		refresh := func(last string, resume bool) error {
			scenario := model.Parse(path, fmt.Appendf(nil, sqlSteps, connection))
			result := compile.Scenario(t.Context(), scenario, compile.Options{Sources: run.World{}, Params: map[string]string{"last": last}})
			if result.Errors() > 0 {
				t.Fatalf("%+v", result.Diagnostics)
			}
			return run.Run(t.Context(), result.Plan, run.Options{Scenario: path, Resume: resume}).Err
		}
		if err := refresh("1", false); err == nil || !strings.Contains(err.Error(), "step second: statement 2") {
			t.Fatalf("a repeated key gave %v", err)
		}
		d.Expect("SELECT id FROM t", "1")
		if err := refresh("3", true); err != nil {
			t.Fatal(err)
		}
		d.Expect("SELECT * FROM t", "1|it's'); DROP TABLE t; --", "2|x", "3|y")
		d.Expect("SELECT n FROM a UNION ALL SELECT n FROM b", "1", "1")
		d.Exec("CREATE TABLE millrace_commits (id TEXT)") // which fails if it was left behind
		left, _ := os.ReadDir(filepath.Dir(path))
		if ids, err := db.Markers(t.Context(), d.Connection); err != nil || len(ids)+len(left) > 0 {
			t.Fatalf("%v and %v are left: %v", ids, left, err)
		}
	})
}
