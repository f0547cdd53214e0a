package run

import (
	"testing"

	"millrace/internal/compile"
	"millrace/model"
)

func TestARetriedReportOfAFailureDoesNotRepeatItsRows(t *testing.T) {
	f := newFolder(t)
	path := f.path("s.etl.yaml")
	result := compile.Scenario(t.Context(), model.Parse(path, []byte(`millrace: 1
stores: {one: {columns: {id: int}, rows: [[1]]}, failures: {file: failures.csv}}
processes: {note: {tasks: {read: {kind: input, store: one}, write: {kind: output, from: read, store: failures, mode: append}}}}
control:
  begin: {kind: start, next: take}
  take: {kind: move, file: absent.csv, to: taken/, next: done, abort: tidy}
  done: {kind: end}
  tidy:
    kind: subprocess
    retries: 2
    retry_after: 1ms
    next: alarm
    control:
      first: {kind: start, next: log}
      log: {kind: run, process: note, next: keep}
      keep: {kind: move, file: absent.csv, to: failed/, next: last}
      last: {kind: end}
  alarm: {kind: end, error: It failed}
`)), compile.Options{Sources: World{}})
	f.says(Run(t.Context(), result.Plan, Options{Scenario: path}).Err, "tidy/keep")
	f.equal(f.get("failures.csv"), "id\n1\n")
	f.says(Run(t.Context(), result.Plan, Options{Scenario: path, Resume: true}).Err, "tidy/keep")
	f.equal(f.get("failures.csv"), "id\n1\n1\n") // one for each failure
}
