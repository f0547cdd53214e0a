package run

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/eval"
	"millrace/internal/plan"
	"millrace/internal/run/duck"
	"millrace/model"
)

// folder is where a test keeps its scenario and its stores.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) put(name, content string) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o777))
	f.must(os.WriteFile(f.path(name), []byte(content), 0o666))
}

// putRows writes a header and n lines, numbered from 1.
func (f folder) putRows(name, header string, n int, line func(i int) string) {
	f.Helper()
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := 1; i <= n; i++ {
		text.WriteString(line(i) + "\n")
	}
	f.put(name, text.String())
}

func (f folder) get(name string) string {
	f.Helper()
	content, err := os.ReadFile(f.path(name))
	f.must(err)
	return string(content)
}

// listing names every file and folder.
func (f folder) listing() string {
	var names []string
	f.must(fs.WalkDir(os.DirFS(f.dir), ".", func(path string, _ fs.DirEntry, err error) error {
		names = append(names, path)
		return err
	}))
	return strings.Join(names[1:], " ")
}

// scenario has one process. Stores and tasks are given a line each, and dw and other are DuckDB files.
func scenario(stores, tasks string) string {
	indent := func(lines, by string) string {
		var text strings.Builder
		for line := range strings.Lines(strings.TrimSpace(lines)) {
			text.WriteString(by + strings.TrimSpace(line) + "\n")
		}
		return text.String()
	}
	return "millrace: 1\nconnections:\n  dw: {driver: duckdb, path: out/dw.duckdb}\n  other: {driver: duckdb, path: out/other.duckdb}\n" +
		"  lite: {driver: sqlite, path: out/lite.sqlite}\nstores:\n" + indent(stores, "  ") + "processes:\n  p:\n    tasks:\n" + indent(tasks, "      ")
}

func (f folder) compile(stores, tasks string) *plan.Plan {
	f.Helper()
	result := compile.Scenario(f.Context(), model.Parse(f.path("s.etl.yaml"), []byte(scenario(stores, tasks))), compile.Options{Sources: World{}})
	if result.Errors() > 0 {
		f.Fatalf("%+v", result.Diagnostics)
	}
	return result.Plan
}

func (f folder) commits(p *plan.Plan) *Report {
	f.Helper()
	report := Run(f.Context(), p, Options{})
	f.must(report.Err)
	return report
}

func (f folder) aborts(p *plan.Plan, words ...string) {
	f.Helper()
	report := Run(f.Context(), p, Options{})
	if report.Status != Aborted {
		f.Fatalf("the run is %s", report.Status)
	}
	f.says(report.Err, words...)
}

func (f folder) says(err error, words ...string) {
	f.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			f.Fatalf("%q is not in the error: %v", word, err)
		}
	}
}

func (f folder) equal(got, want string) {
	f.Helper()
	if got != want {
		same := 0
		for same < min(len(got), len(want)) && got[same] == want[same] {
			same++
		}
		from := max(0, same-100)
		f.Fatalf("from byte %d\ngot  %.300q\nwant %.300q", from, got[from:], want[from:])
	}
}

// sql runs statements on a DuckDB file, which it creates if need be, and returns the rows of the last if that is a SELECT.
func (f folder) sql(name string, statements ...string) string {
	f.Helper()
	if isAbsent(f.path(name)) {
		f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o777))
		f.must(duck.CreateFile(f.path(name)))
	}
	s := newSession(f.Context(), 0)
	defer s.close()
	file, err := s.duckFile(f.path(name), true)
	f.must(err)
	last := statements[len(statements)-1]
	f.must(file.conn.Exec(s.ctx, statements[:len(statements)-1]...))
	if !strings.HasPrefix(last, "SELECT") {
		f.must(file.conn.Exec(s.ctx, last))
		return ""
	}
	rows, err := file.conn.Rows(s.ctx, last)
	f.must(err)
	return strings.Join(lines(rows), " ")
}

func lines(rows []plan.Row) []string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ",")
	}
	return texts
}

func bag(rows []plan.Row) string { return strings.Join(slices.Sorted(slices.Values(lines(rows))), " ") }

// rowsOf returns a store's rows in its own order.
func (f folder) rowsOf(p *plan.Plan, store string) []plan.Row {
	f.Helper()
	table, err := PreviewStore(f.Context(), p.Store(store), 0)
	f.must(err)
	return table.Rows
}

// agrees runs a plan, and compares targets, counts and abort with those of the evaluator.
func (f folder) agrees(p *plan.Plan) *Report {
	f.Helper()
	want, err := eval.Run(f.Context(), p, World{})
	f.must(err)
	report := Run(f.Context(), p, Options{})
	if abort, _ := errors.AsType[*plan.Abort](report.Err); want.Abort != nil && (abort == nil || abort.Task != want.Abort.Task) || want.Abort == nil && report.Err != nil {
		f.Fatalf("the engine says %v, and the evaluator %v", report.Err, want.Abort)
	}
	if !reflect.DeepEqual(report.Rows, want.Rows) {
		f.Fatalf("counts\ngot  %v\nwant %v", report.Rows, want.Rows)
	}
	for _, id := range slices.Sorted(maps.Keys(want.Targets)) {
		f.equal(id+": "+bag(f.rowsOf(p, id)), id+": "+bag(want.Targets[id].Rows))
	}
	return report
}
