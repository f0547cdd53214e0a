package agreement

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/eval"
	"millrace/internal/plan"
	"millrace/internal/rename"
	"millrace/internal/run"
	"millrace/model"
)

func TestRenamingKeepsTheRows(t *testing.T) {
	const newName = "New name"
	done, refusals := 0, []string(nil)
	for seed := *firstSeed; seed < *firstSeed+*seeds/4; seed++ {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 1)), path: filepath.Join(t.TempDir(), "s.etl.yaml"), files: map[string]string{}}
		a.compose()
		before := a.compile().Plan
		var id string
		var schema plan.Schema
		if task := pick(a, pick(a, before.Processes...).Tasks...); len(task.Exits) > 0 {
			id, schema = task.ID, task.Exits[0].Op.Schema()
		} else {
			id, schema = task.Writes[0].Store.ID, task.Writes[0].Store.Schema
		}
		column := pick(a, schema.Names()...)
		options := compile.Options{Sources: run.World{}}
		result, err := rename.Column(t.Context(), model.Parse(a.path, []byte(a.text())), options, id, column, newName)
		if err != nil && slices.Contains([]string{"line", "raw", "error"}, column) { // an error exit's names are fixed
			continue
		}
		if err != nil {
			refusals = append(refusals, err.Error())
			continue
		}
		done++
		after := compile.Scenario(t.Context(), result.Scenario, options).Plan
		evaluate := func(p *plan.Plan) *eval.Result {
			for name, content := range a.files { // each file has the header that its store expects
				_, records, _ := strings.Cut(content, "\n")
				header := strings.Join(p.Store(strings.TrimSuffix(name, ".csv")).Schema.Names(), ",")
				if err := os.WriteFile(filepath.Join(p.Dir, name), []byte(header+"\n"+records), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			outcome, err := eval.Run(t.Context(), p, run.World{})
			if err != nil {
				t.Fatal(err)
			}
			return outcome
		}
		want, got := evaluate(before), evaluate(after)
		same := (want.Abort == nil) == (got.Abort == nil)
		for task, rows := range want.Rows {
			same = same && reflect.DeepEqual(rows, got.Rows[task])
		}
		for id, table := range want.Targets { // a message about a row names its columns
			same = same && (slices.Equal(bagOf(table), bagOf(got.Targets[id])) || strings.Contains(a.text(), ".error"))
		}
		if !same {
			text, _ := result.Scenario.Bytes()
			t.Fatalf("seed %d: renaming %s.%s changes the rows of\n%s\nto those of\n%s", seed, id, column, a.text(), text)
		}
	}
	if len(refusals)*15 > done {
		t.Errorf("%d renamed, but refused: %q", done, refusals)
	}
}
