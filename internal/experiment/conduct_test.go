package experiment

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/plan"
	"millrace/internal/run/db"
	"millrace/internal/run/db/dbtest"
	"millrace/metrics"
	"millrace/model"
)

func TestMain(m *testing.M) {
	defer dbtest.Stop()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// leavesNothing fails the test if it leaves a temporary file.
func leavesNothing(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Cleanup(func() {
		if left := must(os.ReadDir(dir)); len(left) > 0 {
			t.Errorf("%s was left behind", left[0].Name())
		}
	})
}

func TestEachFamilyVariesItsOwnMeasureAloneAndKeepsTheRows(t *testing.T) {
	dir := t.TempDir()
	if count := must(WriteOut(t.Context(), dir, Design{}, plan.OnDuckDB)); count != 56 {
		t.Fatalf("there are %d graphs", count)
	}
	orders := must(os.ReadFile(ordersPath(dir, 1)))
	if lines := bytes.Count(orders, []byte("\n")); lines != 291 || len(orders)/1000 != 65 {
		t.Errorf("the smallest data has %d lines in %d bytes; the paper has 290 rows in 65 KB", lines, len(orders))
	}
	for _, g := range graphsOf(Families(), DefaultNodes) {
		p := must(sound(t.Context(), must(model.Open(filepath.Join(dir, g.id()+".etl.yaml"))), nil))
		c, key := metrics.Of(p).Processes[0], g.family.key
		want, measure := map[string]int{"ION": 2}, float64(g.count)
		switch key {
		case inInput:
			want["ION"], want["SN"], measure = 1, 1, measure/(measure+1)
		case inScript:
			want["ION"], want["SN"], measure = 3, 1, measure/(measure+3)
		case "JN":
			want["ION"], want[key] = 3, g.count
		default:
			want[key] += g.count
			measure = float64(want[key])
		}
		for name, got := range map[string]int{"BN": c.BN, "JN": c.JN, "LN": c.LN, "SN": c.SN, "RSN": c.RSN, "RbRN": c.RbRN, "ION": c.ION} {
			if got != want[name] {
				t.Errorf("%s has %s = %d, want %d", g.id(), name, got, want[name])
			}
		}
		if got := g.measure(p); got != measure {
			t.Errorf("%s measures %v, want %v", g.id(), got, measure)
		}
	}
}

func TestTheExperimentGivesEqualRowsAndEveryFormat(t *testing.T) {
	leavesNothing(t)
	var last Progress
	result := must(Conduct(t.Context(), Design{Nodes: []int{3, 1}, Sizes: []int{1}}, Settings{Repeats: 2, Progress: func(p Progress) { last = p }}))
	if !result.Equal || len(result.Samples) != 21 || last.Done != 42 || last.Total != 43 {
		t.Errorf("%s The last progress was %+v", result.setting(), last)
	}
	for format, want := range map[string]string{"text": "Paper, SSIS", "markdown": "| H5 |", "html": "<svg", "json": `"paper_ssis": -0.82`, "csv": "duckdb,ION-03,ION,3,5,1,290,2,"} {
		var out strings.Builder
		if err := result.Write(&out, format); err != nil || !strings.Contains(out.String(), want) || strings.Contains(out.String(), "NaN") {
			t.Errorf("%s: %v in\n%s", format, err, &out)
		}
	}
}

func TestTheExperimentOnPostgresLeavesNoTable(t *testing.T) {
	server := dbtest.New(t, plan.Postgres)
	settings := Settings{Repeats: 2}
	settings.Run.Engine, settings.Run.Server = plan.OnPostgres, server.Connection.URL
	if result := must(Conduct(t.Context(), Design{Families: []string{"LN", "ION", inInput}, Nodes: []int{2}, Sizes: []int{1}}, settings)); !result.Equal {
		t.Error(result.setting())
	}
	if left := must(db.Tables(t.Context(), server.Connection)); len(left) > 0 {
		t.Errorf("%v were left", left)
	}
}

func TestACancelledExperimentLeavesNothing(t *testing.T) {
	leavesNothing(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Conduct(ctx, Design{Families: []string{"ion"}, Sizes: []int{1}}, Settings{Warmups: 1, Repeats: 2, Progress: func(p Progress) {
		if p.Done == 3 {
			cancel()
		}
	}})
	if !errors.Is(err, ErrCancelled) {
		t.Errorf("got %v", err)
	}
}
