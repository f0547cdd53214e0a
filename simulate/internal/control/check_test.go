package control

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"millrace/internal/plan"
)

func connect(from, to *plan.Step, onAbort bool) {
	arrow := &plan.Arrow{From: from, To: to, OnAbort: onAbort}
	if to.In = append(to.In, arrow); onAbort {
		from.Abort = arrow
	} else {
		from.Next = append(from.Next, arrow)
	}
}

// randomFlow has arrows only from earlier steps to later ones. The last two are a plain end and one with an error.
func randomFlow(r *rand.Rand) *plan.Control {
	level, size, stores := &plan.Control{}, 5+r.IntN(6), []*plan.Store{{ID: "x"}, {ID: "y"}}
	for i := range size {
		kinds := []plan.StepKind{plan.AndStep, plan.XorStep, plan.RunStep, plan.RunStep}
		level.Steps = append(level.Steps, &plan.Step{ID: fmt.Sprint(i), Level: level, Kind: kinds[r.IntN(len(kinds))]})
	}
	steps := level.Steps
	level.Start, steps[0].Kind, steps[size-2].Kind, steps[size-1].Kind, steps[size-1].Error = steps[0], plan.StartStep, plan.EndStep, plan.EndStep, "failed"
	for i, step := range steps[:size-2] {
		later := func(among int) *plan.Step { return steps[i+1+r.IntN(min(among, size-i-1))] }
		connect(step, later(2), false)
		if (step.Kind == plan.AndStep || step.Kind == plan.XorStep) && r.IntN(4) > 0 {
			connect(step, later(4), false)
		}
		if step.Kind == plan.RunStep {
			step.Reads, step.Writes = stores[r.IntN(2):][:1], stores[r.IntN(2):][:r.IntN(2)]
			if r.IntN(3) == 0 {
				connect(step, later(size), true)
			}
		}
	}
	return level
}

// game tries every order and every choice, with a count of tokens on each arrow.
type game struct {
	steps  []*plan.Step
	arrows []*plan.Arrow
	seen   map[[32]int8]bool
	found  map[string]bool
}

func (g *game) play(tokens [32]int8) {
	if g.seen[tokens] {
		return
	}
	g.seen[tokens] = true
	var ready []*plan.Step
	for _, step := range g.steps {
		ways := g.ways(step, tokens)
		if len(ways) > 0 {
			ready, g.found["starts "+step.ID] = append(ready, step), true
		}
		if g.waiting(step, tokens) > 1 && step.Kind != plan.AndStep && step.Kind != plan.EndStep {
			g.found["double"], g.found["double "+step.ID] = true, true
		}
		for _, left := range ways {
			g.leave(step, left)
		}
	}
	for _, a := range g.steps {
		if len(ready) == 0 && g.waiting(a, tokens) > 0 {
			g.found["deadlock"], g.found["deadlock "+a.ID] = true, true
		}
		for _, b := range ready {
			if a != b && slices.Contains(ready, a) && len(a.Writes) > 0 && slices.Contains(slices.Concat(b.Reads, b.Writes), a.Writes[0]) {
				g.found["race "+min(a.ID, b.ID)+" "+max(a.ID, b.ID)] = true
			}
		}
	}
}

func (g *game) waiting(step *plan.Step, tokens [32]int8) (n int8) {
	for _, arrow := range step.In {
		n += tokens[slices.Index(g.arrows, arrow)]
	}
	return n
}

// ways lists what can be left when a step has taken its tokens.
func (g *game) ways(step *plan.Step, tokens [32]int8) (ways [][32]int8) {
	all := tokens
	for _, arrow := range step.In {
		if at, one := slices.Index(g.arrows, arrow), tokens; tokens[at] > 0 {
			one[at]--
			all[at]--
			ways = append(ways, one)
		} else if step.Kind == plan.AndStep {
			return nil
		}
	}
	if step.Kind == plan.AndStep && len(ways) > 0 {
		return [][32]int8{all}
	}
	return ways
}

func (g *game) leave(step *plan.Step, tokens [32]int8) {
	along := func(arrows ...*plan.Arrow) {
		after := tokens
		for _, arrow := range arrows {
			after[slices.Index(g.arrows, arrow)]++
		}
		g.play(after)
	}
	if step.Kind == plan.XorStep {
		for _, arrow := range step.Next {
			along(arrow)
		}
	} else if step.Error == "" {
		along(step.Next...)
	}
	if step.Abort != nil {
		along(step.Abort)
	}
}

func TestFaultsAreThoseOfTheTokenGame(t *testing.T) {
	met := map[Kind]int{}
	for seed := range uint64(3000) {
		flow := randomFlow(rand.New(rand.NewPCG(seed, 7)))
		g := &game{steps: flow.Steps, seen: map[[32]int8]bool{}, found: map[string]bool{"starts 0": true}}
		for _, step := range flow.Steps {
			g.arrows = append(g.arrows, step.In...)
		}
		g.leave(flow.Start, [32]int8{})
		checker := NewChecker(flow)
		faults, err := checker.Faults(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		told := map[string]bool{}
		for _, f := range faults {
			met[f.Kind]++
			name := map[Kind]string{Deadlock: "deadlock", Unsynchronised: "double", Unreachable: "starts", Race: "race"}[f.Kind]
			key := name + " " + f.Step.ID
			if f.Kind == Race {
				key = "race " + min(f.Step.ID, f.Others[0].ID) + " " + max(f.Step.ID, f.Others[0].ID)
			}
			if told[name], told[key] = true, true; g.found[key] == (f.Kind == Unreachable) {
				t.Fatalf("seed %d: the game does not bear out the fault %q", seed, key)
			}
		}
		// An XOR that only leads to ends may pass several tokens.
		harmless := checker.levels[flow].harmless()
		doubled := slices.ContainsFunc(flow.Steps, func(step *plan.Step) bool { return g.found["double "+step.ID] && !harmless[step] })
		if doubled != told["double"] {
			t.Fatalf("seed %d: two tokens meet in the game: %v; in the faults: %v", seed, doubled, told["double"])
		}
		if doubled {
			continue
		}
		for key := range g.found {
			if (key == "deadlock" || key[:4] == "race") && !told[key] {
				t.Fatalf("seed %d: %q is missed", seed, key)
			}
		}
		for _, step := range flow.Steps {
			if checker.Reaches(step) != g.found["starts "+step.ID] {
				t.Fatalf("seed %d: step %s starts in the game: %v", seed, step.ID, g.found["starts "+step.ID])
			}
		}
	}
	for kind := range Race + 1 {
		if met[kind] < 20 {
			t.Errorf("only %d faults of kind %d were tried", met[kind], kind)
		}
	}
}
