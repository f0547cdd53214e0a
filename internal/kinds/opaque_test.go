package kinds_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/model"
)

const withOpaque = `millrace: 1
stores:
  src: {columns: {n: int}, rows: [[1], [2]]}
  dst: {file: dst.csv}
processes:
  p:
    tasks:
      read: {kind: input, store: src}
      call: {kind: opaque, label: Call, type: Rest, from: read, passes: true, columns: {answer: text}, exits: [error], settings: "url = ${HOST}"}
      keep: {kind: filter, from: call, where: n > 1}
      write: {kind: output, from: keep, store: dst, mode: replace}
control:
  start: {kind: start, next: load}
  load: {kind: run, process: p, next: mail}
  mail: {kind: opaque, label: Tell Ann, type: MAIL, next: end}
  end: {kind: end}
`

func TestOpaqueRefusesByNameOnlyWhatDependsOnIt(t *testing.T) {
	result := compile.Scenario(t.Context(), model.Parse(t.TempDir()+"/s.etl.yaml", []byte(withOpaque)), compile.Options{})
	if d := result.Diagnostics; len(d) != 2 || result.Errors() > 0 || d[0].Code != "opaque" || d[1].Code != "opaque" {
		t.Fatalf("want a warning for each, got %v", d)
	}
	report := run.Run(t.Context(), result.Plan, run.Options{})
	if got := fmt.Sprint(report.Err); !strings.Contains(got, "“Call”") || !strings.Contains(got, "“Tell Ann”") || len(report.Steps) > 0 {
		t.Errorf("the run took %d steps and said: %s", len(report.Steps), got)
	}
	keep, _ := result.Plan.Task("keep")
	if _, err := run.PreviewExit(t.Context(), result.Plan, keep.Exits[0], 0); !strings.Contains(fmt.Sprint(err), "“Call”") {
		t.Errorf("the preview after it said: %v", err)
	}
	if got := strings.Join(keep.Exits[0].Op.Schema().Names(), ","); got != "n,answer" {
		t.Errorf("it gives %s", got)
	}
	read, _ := result.Plan.Task("read")
	if table, err := run.PreviewExit(t.Context(), result.Plan, read.Exits[0], 0); err != nil || len(table.Rows) != 2 {
		t.Errorf("the preview before it gave %v, %v", table, err)
	}
}

type unasked struct {
	compile.Sources
	t *testing.T
}

func (u unasked) Describe(_ context.Context, store *plan.Store) (plan.Schema, error) {
	u.t.Errorf("the source of %s was asked", store.ID)
	return nil, nil
}

func TestDeclaredTablesCompileWithoutTheirServer(t *testing.T) {
	result := compile.Scenario(t.Context(), model.Parse("s.etl.yaml", []byte(`millrace: 1
connections: {db: {driver: postgres, url: "${env:UNSET_URL}"}}
stores:
  asked: {connection: db, query: SELECT n FROM a, columns: {n: int}}
  names: {connection: db, table: names, columns: {n: int, name: text}}
  facts: {connection: db, table: facts, columns: {n: int, name: text}}
processes:
  p:
    tasks:
      read: {kind: input, store: asked}
      name: {kind: lookup, from: read, store: names, match: {n: n}, take: {name: name}}
      write: {kind: output, from: name, store: facts, mode: append}
`)), compile.Options{Sources: unasked{t: t}})
	if result.Errors() > 0 {
		t.Error(result.Diagnostics)
	}
}
