package agreement

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"millrace/internal/advice"
	"millrace/internal/compile"
	"millrace/internal/edit"
	"millrace/internal/eval"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/model"
)

// composeChain writes one long flow that ends in few columns, which is where most advice is to be had.
func (a *author) composeChain() {
	a.tasks = append(a.tasks, nil)
	a.input(a.source())
	last := func() stream {
		tasks := a.plan.Processes[0].Tasks
		exit := tasks[len(tasks)-1].Exits[0]
		return stream{a, exit.ID(), exit.Op.Schema().Pick(exit.Op.Schema().Visible())}
	}
	for range 2 + a.IntN(5) {
		s, kind := last(), pick(a, "filter", "filter", "filter", "sort", "distinct", "keyed", pick(a, kinds.All[2:]...).Name, pick(a, kinds.All[2:]...).Name)
		if kind == "keyed" {
			a.try("input", "store: "+a.source())
			a.try("join", s.with("with: %s, match: {k: k}, type: %s, take: {%s: %s}", last().from, pick(a, "inner", "left"), a.id("c"), last().column()))
			continue
		}
		for tries := 0; tries < 8 && !a.try(kind, settingsOf[kind](s)); tries++ {
		}
	}
	a.try("select", last().with("keep: %s", last().columns(1, 2)))
	for !a.output(last()) {
	}
}

func adviceScenario(t *testing.T, seed uint64) *model.Scenario {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 1)), path: filepath.Join(t.TempDir(), "s.etl.yaml"), files: map[string]string{}}
	pick(a, a.compose, a.composeChain, a.composeChain)()
	for name, content := range a.files {
		if err := os.WriteFile(filepath.Join(a.plan.Dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s := model.Parse(a.path, []byte(a.text()))
	for _, store := range a.plan.Stores { // the rows break this key, as real ones may
		if store.Schema.Index("k") >= 0 && a.chance(70) {
			s = s.Set(edit.TextList([]string{"k"}), "stores", store.ID, "key")
		}
	}
	return s
}

// outcome is what a run leaves: its targets as bags, and the rows of each ordered write in their order.
type outcome struct {
	*eval.Result
	ordered map[string][]string
}

func outcomeOf(t *testing.T, p *plan.Plan) outcome {
	result, err := eval.Run(t.Context(), p, run.World{})
	if err != nil {
		t.Fatal(err)
	}
	o := outcome{result, map[string][]string{}}
	writes := map[*plan.Store][]*plan.Write{}
	for _, process := range p.Processes {
		for _, write := range process.Writes {
			writes[write.Store] = append(writes[write.Store], write)
		}
	}
	for store, w := range writes {
		if table := result.Targets[store.ID]; len(w) == 1 && w[0].Order != nil && (w[0].Mode == plan.Replace || w[0].Mode == plan.Append) && store.File != nil {
			o.ordered[store.ID] = []string{}
			for _, row := range table.Rows {
				o.ordered[store.ID] = append(o.ordered[store.ID], table.Schema.Describe(row))
			}
		}
	}
	return o
}

func (before outcome) differs(after outcome, loosened bool) string {
	if loosened && before.Abort != nil {
		if after.Committed < before.Committed {
			return fmt.Sprint("it aborts sooner: ", after.Abort)
		}
		return ""
	}
	if before.Committed != after.Committed {
		return fmt.Sprintf("the abort was %v and is %v", before.Abort, after.Abort)
	}
	for id, table := range before.Targets {
		if got := after.Targets[id]; !slices.Equal(table.Schema, got.Schema) || !slices.Equal(bagOf(table), bagOf(got)) {
			return fmt.Sprintf("%s held %v and holds %v", id, bagOf(table), bagOf(got))
		}
		if rows, was := before.ordered[id]; was && (after.ordered[id] == nil || !slices.Equal(rows, after.ordered[id])) {
			return fmt.Sprintf("%s had the order %v and has %v", id, rows, after.ordered[id])
		}
	}
	return ""
}

func TestAdviceNeverChangesAResult(t *testing.T) {
	options, applied := compile.Options{Sources: run.World{}}, map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		s := adviceScenario(t, seed)
		p := compile.Scenario(t.Context(), s, options).Plan
		before := outcomeOf(t, p)
		fail := func(what, how string, next *model.Scenario) {
			was, _ := s.Bytes()
			is, _ := next.Bytes()
			t.Fatalf("seed %d, %s: %s\n%s\nbecomes\n%s", seed, what, how, was, is)
		}
		for _, a := range advice.For(s, p) {
			if !a.Applies() {
				continue
			}
			next, compiled, err := a.Apply(t.Context(), s, options)
			if err != nil {
				fail(a.Code+" "+a.ID, err.Error(), s)
			}
			if how := before.differs(outcomeOf(t, compiled), a.Loosens); how != "" {
				fail(a.Code+" "+a.ID, how, next)
			}
			if before.Abort == nil {
				applied[a.Code]++
			}
		}
		done, err := advice.ApplyAll(t.Context(), s, p, options, advice.IsPlainGain)
		if err != nil {
			t.Fatal(err)
		}
		if how := before.differs(outcomeOf(t, done.Plan), false); how != "" {
			fail("all plain gains", how, done.Scenario)
		}
	}
	t.Log(applied)
	for _, code := range advice.Codes {
		if *seeds >= 400 && applied[code] < 10 {
			t.Errorf("too thin a test: %s was applied %d times", code, applied[code])
		}
	}
}
