package control

import (
	"context"
	"slices"

	"millrace/internal/plan"
)

// races finds the steps of a level that can each start while the other has not ended, and clash in themselves or inside.
func (c *Checker) races(ctx context.Context, l *level) (faults []Fault, err error) {
	inside := make([][]*plan.Step, len(l.order))
	for i, step := range l.order {
		inside[i] = c.touching(step)
	}
	for i, a := range l.order {
		for j, b := range l.order[:i] {
			found := clashes(inside[j], inside[i])
			if len(found) == 0 {
				continue
			}
			both := l.and(l.holding(b).starts[a], l.holding(a).starts[b])
			if both == never {
				continue
			}
			for _, fault := range found {
				fault.Moves = func() []Move { return l.storyOf(both).reach(b, l.holding(a)).reach(a, l.holding(b)).moves }
				faults = append(faults, fault)
			}
		}
		if err := ctx.Err(); err != nil {
			return faults, err
		}
	}
	return faults, nil
}

// touching lists a step and those inside it, if they can start and touch a store.
func (c *Checker) touching(step *plan.Step) (steps []*plan.Step) {
	if c.levels[step.Level].starts[step] == never {
		return nil
	}
	if len(step.Reads)+len(step.Writes) > 0 {
		steps = append(steps, step)
	}
	if step.Body != nil {
		for _, inner := range step.Body.Steps {
			steps = append(steps, c.touching(inner)...)
		}
	}
	return steps
}

func clashes(these, those []*plan.Step) (faults []Fault) {
	for _, a := range these {
		for _, b := range those {
			if fault, ok := clash(a, b); ok {
				faults = append(faults, fault)
			} else if fault, ok := clash(b, a); ok {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

func clash(writer, other *plan.Step) (Fault, bool) {
	for _, store := range writer.Writes {
		for n, touched := range [...][]*plan.Store{other.Reads, other.Writes} {
			if i := slices.IndexFunc(touched, store.SameData); i >= 0 {
				return Fault{Kind: Race, Step: writer, Others: []*plan.Step{other}, Store: store, OtherStore: touched[i], OtherWrites: n == 1}, true
			}
		}
	}
	return Fault{}, false
}
