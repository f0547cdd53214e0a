package control

import (
	"context"
	"maps"
	"slices"

	"millrace/internal/plan"
)

// mostRounds is how many rounds of a step are looked at for races.
const mostRounds = 200

// LoopReader returns the values of a loop over a store or files, under those of the loops round it.
type LoopReader func(ctx context.Context, bound *plan.Step, around map[string]string) []string

// round is a step under some values of its loops.
type round struct {
	step, bound *plan.Step
	params      map[string]string
}

func (r round) isApartFrom(other round, loops []*plan.Loop) bool {
	return slices.ContainsFunc(loops, func(loop *plan.Loop) bool {
		own, known := r.params[loop.Param]
		theirs, bothKnown := other.params[loop.Param]
		return known && bothKnown && own != theirs
	})
}

// roundsOf has a round for each value that may say where a store of the step is. Otherwise the plan's own stands for all.
func (c *Checker) roundsOf(ctx context.Context, step *plan.Step) []round {
	if known := c.rounds[step]; known != nil {
		return known
	}
	var rounds []round
	if c.Binder != nil && slices.ContainsFunc(slices.Concat(step.Reads, step.Writes), func(store *plan.Store) bool { return store.PerRound }) {
		for _, params := range c.loopValues(ctx, step) {
			rounds = append(rounds, round{step, c.bind(ctx, step, params), params})
		}
	} else {
		rounds = []round{{step: step, bound: step}}
	}
	c.rounds[step] = rounds
	return rounds
}

// loopValues combines the values of the loops that a step is in, its own too.
func (c *Checker) loopValues(ctx context.Context, step *plan.Step) (combined []map[string]string) {
	outer := []map[string]string{{}}
	if parent := step.Level.Parent; parent != nil {
		outer = c.loopValues(ctx, parent)
	}
	if step.Loop == nil {
		return outer
	}
	for _, around := range outer {
		bound := c.bind(ctx, step, around)
		values := bound.Loop.Values
		if len(values) == 0 && c.ReadLoop != nil {
			values = c.ReadLoop(ctx, bound, around)
		}
		if len(values) == 0 {
			combined = append(combined, around)
		}
		for _, value := range values {
			params := maps.Clone(around)
			params[step.Loop.Param] = value
			if combined = append(combined, params); len(combined) >= mostRounds {
				return combined
			}
		}
	}
	return combined
}

// bind falls back on the plan's step, since a round may need what only a run makes.
func (c *Checker) bind(ctx context.Context, step *plan.Step, params map[string]string) *plan.Step {
	if bound, err := c.Binder.Step(ctx, step, plan.Facts{Params: params}); err == nil {
		return bound
	}
	return step
}
