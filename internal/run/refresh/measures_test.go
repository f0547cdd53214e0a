package refresh_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/run"
	"millrace/internal/run/history"
	"millrace/internal/run/refresh"
	"millrace/model"
)

const copying = `millrace: 1
stores:
  from: {file: in.csv, columns: {n: int}}
  to: {file: out.csv}
processes:
  copy:
    tasks:
      read: {kind: input, store: from}
      keep: {kind: filter, from: read, where: n > 1}
      write: {kind: output, from: keep, store: to}
`

func TestARunKeepsItsMeasuresAndLacksThoseThatItCannotHave(t *testing.T) {
	folder := t.TempDir()
	runOn := func(rows string) (*model.Scenario, *refresh.Outcome) {
		if err := os.WriteFile(filepath.Join(folder, "in.csv"), []byte(rows), 0o666); err != nil {
			t.Fatal(err)
		}
		scenario := model.Parse(filepath.Join(folder, "a.etl.yaml"), []byte(copying))
		compiled := compile.Scenario(t.Context(), scenario, compile.Options{Sources: run.World{}})
		if compiled.Errors() > 0 {
			t.Fatal(compiled.Diagnostics)
		}
		return scenario, refresh.Run(t.Context(), scenario, compiled.Plan, run.Options{})
	}
	runOn("n\n1\n2\n3\n")
	scenario, failed := runOn("n\nx\n")
	if failed.Status != run.Aborted || failed.Measures.Throughput != nil || failed.Processes[0].Measures.Throughput != nil {
		t.Errorf("a run that %s has %s", failed.Status, failed.Measures)
	}
	record, err := history.LastMeasured(scenario)
	if err != nil || record == nil || record.Source() != "Run 1 on DuckDB" {
		t.Fatalf("got %+v, %v", record, err)
	}
	for _, m := range record.Processes {
		if math.Round(*m.Throughput*m.Seconds) != 3 || m.Seconds > record.Overall.Seconds || m.Latency != nil || m.Memory == nil || m.Shared {
			t.Errorf("the process has %s", m.Measures)
		}
	}
	if m := record.Overall; math.Round(*m.Throughput*m.Seconds) != 3 || m.Latency != nil {
		t.Errorf("the run has %s", m)
	}
}
