package page

import (
	"context"
	"slices"

	"millrace/internal/plan"
	"millrace/simulate/internal/cpn"
)

// HasFired reports whether a transition that fires once has.
func (t *Transition) HasFired(marking cpn.Contents) bool {
	return t.Once() && marking.Size(t.ready) == 0
}

// Sealer returns a transition that has had its one firing, and would so miss a change to a place; or nil.
func (p *Page) Sealer(marking cpn.Contents, place *Place) *Transition {
	for _, t := range p.Transitions {
		if t.HasFired(marking) && slices.Contains(slices.Concat(t.Takes, t.Reads, t.Awaits), place) {
			return t
		}
	}
	return nil
}

// Refusal returns the abort that keeps a transition from firing, though it waits for nothing; or nil.
// For one that takes a row at a time, it is that of the first row in its place.
func (in *Instance) Refusal(ctx context.Context, marking cpn.Contents, t *Transition) (*plan.Abort, error) {
	w := in.workers[t.unit]
	if err := w.prepare(ctx, marking); err != nil || w.abort != nil {
		return w.abort, err
	}
	for _, s := range w.streams {
		if s.place != t.Takes[0] {
			continue
		}
		for lot := range marking.Lots(s.place.ID) {
			f, err := w.fateOf(ctx, s, lot.Token)
			if err != nil {
				return nil, err
			}
			return f.abort, nil
		}
	}
	return nil, nil
}
