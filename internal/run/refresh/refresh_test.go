package refresh

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/run"
	"millrace/internal/run/history"
	"millrace/model"
)

const twoLoads = `millrace: 1
params: {n: "0", token: hunter22}
stores:
  numbers: {columns: {id: int}, rows: [[1], [2], [3]]}
  large: {file: large.csv}
  late: {file: late.csv, columns: {id: int}}
  copy: {file: copy.csv}
processes:
  pick:
    tasks:
      read: {kind: input, store: numbers}
      keep: {kind: filter, from: read, where: "id > CAST(param('n') AS int)"}
      write: {kind: output, from: keep, store: large, mode: append}
  follow:
    tasks:
      fetch: {kind: input, store: late}
      put: {kind: output, from: fetch, store: copy}
control:
  begin: {kind: start, next: each}
  each: {kind: run, process: pick, for: {param: n, in: [1, 2]}, next: tell}
  tell: {kind: message, text: "Loaded with ${token}", store: large, next: then}
  then: {kind: run, process: follow, retries: 1, retry_after: 1ms, next: done}
  done: {kind: end}
`

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func runTwoLoads(t *testing.T, dir string, options run.Options) *Outcome {
	t.Helper()
	scenario := model.Parse(filepath.Join(dir, "a.etl.yaml"), []byte(twoLoads))
	result := compile.Scenario(t.Context(), scenario, compile.Options{Sources: run.World{}})
	for _, d := range result.Diagnostics {
		if d.Severity == model.Error {
			t.Fatal(d)
		}
	}
	return Run(t.Context(), scenario, result.Plan, options)
}

func recorded(t *testing.T, dir string, id int64) (*history.Detail, string) {
	t.Helper()
	log, err := history.Open(filepath.Join(dir, "a.etl.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	d, err := log.Detail(id)
	if err != nil {
		t.Fatal(err)
	}
	var steps []string
	for _, step := range d.Steps {
		if step.IsWork() {
			steps = append(steps, strings.TrimSpace(step.Path+" "+step.Round)+" "+string(step.State))
		}
	}
	return d, strings.Join(steps, "; ")
}

func TestAFailedRunAndItsResumptionAreRecorded(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "late.csv"), "id\nhunter22\n")
	runTwoLoads(t, dir, run.Options{})
	d, steps := recorded(t, dir, 1)
	if d.State != history.Aborted || d.Task != "fetch" || d.Rows != (history.Rows{Read: 6, Written: 3, Rejected: 3}) ||
		steps != "each n=1 committed; each n=2 committed; tell committed; then aborted" {
		t.Errorf("got %+v: %s", d.Run, steps)
	}
	if remarks := d.Remarks(); len(remarks) != 3 || remarks[0].Text != "Loaded with [hidden]" || len(remarks[0].Rows) != 3 || remarks[2].From != "follow, attempt 2" {
		t.Errorf("got %+v", remarks)
	}

	write(t, filepath.Join(dir, "late.csv"), "id\n7\n")
	runTwoLoads(t, dir, run.Options{Resume: true})
	d, steps = recorded(t, dir, 2)
	if d.State != history.Committed || d.Resumed != 1 || d.Written != 1 || steps != "each n=1 skipped; each n=2 skipped; tell skipped; then committed" {
		t.Errorf("got %+v: %s", d.Run, steps)
	}
	if outcome := runTwoLoads(t, dir, run.Options{Resume: true}); outcome.ID != 0 {
		t.Error("having nothing to resume counted as a run")
	}
	if file, _ := os.ReadFile(filepath.Join(dir, "a.history.sqlite")); len(file) == 0 || bytes.Contains(file, []byte("hunter22")) {
		t.Error("the token is in the history")
	}
}

func TestADamagedHistoryOnlyWarns(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "late.csv"), "id\n7\n")
	write(t, filepath.Join(dir, "a.history.sqlite"), "my notes")
	outcome := runTwoLoads(t, dir, run.Options{})
	if outcome.Status != run.Committed || outcome.Record.Written != 4 || len(outcome.Warnings) != 1 || !strings.Contains(outcome.Warnings[0], "--set-aside") {
		t.Errorf("got %s, %v", outcome.Status, outcome.Warnings)
	}
}
