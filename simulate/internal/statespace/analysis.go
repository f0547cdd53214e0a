package statespace

import (
	"context"
	"slices"
)

// analyse needs the whole space. It returns nil if the arcs, which the search did not keep, do not fit in memory.
func (s *search) analyse(ctx context.Context, space *Space) (*Analysis, error) {
	a := &Analysis{Home: None, Live: make([]bool, len(s.transitions))}
	if s.layered || s.options.Acyclic { // no cycle: each marking is a component, and the dead ones are the terminal ones
		a.Components, a.Terminal = space.Markings, len(space.Dead)
		if a.Terminal == 1 {
			a.HomeMarkings, a.Home = 1, space.Dead[0]
		}
		return a, nil
	}
	if !s.fits(4*int64(space.Arcs) + componentBytes*int64(space.Markings)) {
		return nil, nil
	}
	g, err := s.adjacency(ctx, space)
	if err != nil {
		return nil, err
	}
	for t := range a.Live {
		a.Live[t] = len(space.Dead) == 0 && space.Fired[t]
	}
	tick := func() error { return s.report(ctx, space, true) }
	err = g.components(tick, func(members []ID, terminal bool) {
		a.Components++
		a.Cyclic = a.Cyclic || len(members) > 1 || slices.Contains(g.from(members[0]), members[0])
		if !terminal {
			return
		}
		a.Terminal++
		a.HomeMarkings, a.Home = len(members), slices.Min(members)
		if len(members) < space.Markings {
			s.keepEnabled(a.Live, members)
		}
	})
	if err != nil {
		return nil, err
	}
	if a.Terminal > 1 {
		a.HomeMarkings, a.Home = 0, None
	}
	return a, nil
}

// keepEnabled clears the transitions that are enabled in none of the markings.
func (s *search) keepEnabled(live []bool, markings []ID) {
	var missing []*transition
	for _, t := range s.transitions {
		if live[t.index] {
			missing = append(missing, t)
		}
	}
	e := s.workers[0]
	for i := 0; i < len(markings) && len(missing) > 0; i++ {
		e.load(markings[i])
		missing = slices.DeleteFunc(missing, func(t *transition) bool { return !e.barred(t) && len(e.offers(t)) > 0 })
	}
	for _, t := range missing {
		live[t.index] = false
	}
}

// adjacency works the arcs out again. The memos have all that this needs, since the search left nothing out.
func (s *search) adjacency(ctx context.Context, space *Space) (*adjacency, error) {
	s.full = true
	g := &adjacency{starts: make([]int, 1, space.Markings+1), targets: make([]ID, 0, space.Arcs)}
	for first, count := ID(0), s.store.count(); first < count; first = s.batchEnd(first, count) {
		id := first
		for _, out := range s.expandBatch(first, s.batchEnd(first, count)) {
			for _, arcs := range out.counts {
				if arcs != unknown {
					g.targets, out.targets = append(g.targets, out.targets[:arcs]...), out.targets[arcs:]
				} else if err := s.learner.expandOne(id); err != nil {
					return nil, err
				} else {
					g.targets = append(g.targets, s.single.targets...)
				}
				g.starts, id = append(g.starts, len(g.targets)), id+1
			}
		}
		if err := s.report(ctx, space, true); err != nil {
			return nil, err
		}
	}
	return g, nil
}
