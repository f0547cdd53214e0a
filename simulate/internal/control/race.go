package control

import (
	"context"
	"slices"
	"strings"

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
			found := c.clashes(ctx, l, inside[j], inside[i])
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

func (c *Checker) clashes(ctx context.Context, l *level, these, those []*plan.Step) (faults []Fault) {
	var shared []*plan.Loop
	if parent := l.Level.Parent; parent != nil {
		shared = parent.Loops()
	}
	for _, a := range these {
		for _, b := range those {
			if fault, ok := c.firstClash(c.roundsOf(ctx, a), c.roundsOf(ctx, b), shared); ok {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

// firstClash pairs only rounds that have the same values of the loops round both steps.
func (c *Checker) firstClash(these, those []round, shared []*plan.Loop) (Fault, bool) {
	for _, a := range these {
		for _, b := range those {
			if a.isApartFrom(b, shared) {
				continue
			}
			if fault, ok := c.clash(a, b); ok {
				return fault, true
			}
			if fault, ok := c.clash(b, a); ok {
				return fault, true
			}
		}
	}
	return Fault{}, false
}

func (c *Checker) clash(writer, other round) (Fault, bool) {
	for _, store := range writer.bound.Writes {
		for n, touched := range [...][]*plan.Store{other.bound.Reads, other.bound.Writes} {
			if i := slices.IndexFunc(touched, func(s *plan.Store) bool { return c.covers(s, store) }); i >= 0 {
				return Fault{Kind: Race, Step: writer.step, Others: []*plan.Step{other.step}, Store: store, OtherStore: touched[i], OtherWrites: n == 1}, true
			}
		}
	}
	return Fault{}, false
}

// covers reports whether a store is one that is written, or reads it among the files of a pattern.
func (c *Checker) covers(store, written *plan.Store) bool {
	return store.SameData(written) ||
		c.IsMatch != nil && store.File != nil && written.File != nil && strings.Contains(store.File.Path, "*") && c.IsMatch(store.File.Path, written.File.Path)
}
