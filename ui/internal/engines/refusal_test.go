package engines

import (
	"slices"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/plan"
	"millrace/internal/run/portable/script"
	"millrace/model"
)

func TestAnExportsRefusalsAreGatheredByReasonUnderTheTasksNames(t *testing.T) {
	p := compile.Scenario(t.Context(), model.Parse("/loads/a.etl.yaml", []byte(`millrace: 1
connections:
  db: {driver: sqlite, path: a.sqlite}
stores:
  from: {connection: db, table: a, columns: {n: int}}
  to: {connection: db, table: b, columns: {n: int}}
processes:
  copy:
    tasks:
      read: {kind: input, label: Read it, store: from}
      write: {kind: output, label: Write it, from: read, store: to}
`)), compile.Options{}).Plan
	_, err := script.Export(p, plan.OnPostgres)
	if err == nil {
		t.Fatal("PostgreSQL's script reaches SQLite")
	}
	if _, got := obstaclesOf(p, err); len(got) != 1 || !slices.Equal(got[0].places, []string{"Read it", "Write it"}) {
		t.Errorf("%v is not gathered under the two names", err)
	}
}
