package statespace

import (
	"context"
	"slices"

	"millrace/simulate/internal/cpn"
)

// Marking returns a marking that the search found.
func (s *Space) Marking(id ID) cpn.Contents {
	m := &marking{&s.search.places, make([]int32, len(s.search.around))}
	m.places.unpack(s.search.store.at(id), m.numbers)
	return m
}

// Trace returns a shortest sequence of firings, among the arcs explored, from the initial marking to this one.
func (s *Space) Trace(ctx context.Context, id ID) ([]cpn.Firing, error) {
	e := s.search.newExpander(ctx, true)
	var trace []cpn.Firing
	for id != 0 {
		parent := e.store.parents[id]
		if err := e.expandOne(parent); err != nil {
			return nil, err
		}
		trace, id = append(trace, e.moves[slices.Index(e.single.targets, id)].Firing), parent
	}
	slices.Reverse(trace)
	return trace, nil
}

func (s *search) summarise(space *Space) {
	space.Markings, space.Reduced = int(s.store.count()), s.reduced
	space.Fired = make([]bool, len(s.transitions))
	for _, e := range append(s.workers, s.learner) {
		space.MostTokens = max(space.MostTokens, e.mostTokens)
		for t, fired := range e.fired {
			space.Fired[t] = space.Fired[t] || fired
		}
	}
	for id := s.explored; id < s.store.count(); id++ {
		s.learner.load(id)
		space.MostTokens = max(space.MostTokens, s.learner.tokens())
	}
	for i := range s.places.of {
		space.Bounds = append(space.Bounds, s.places.of[i].bound)
	}
}

// graph also lists the arcs by which a marking that a limit cut short has found others.
func (s *search) graph() (*Graph, error) {
	g := &Graph{Explored: int(s.explored)}
	for id := range max(s.explored, s.store.parents[s.store.count()-1]+1) {
		if err := s.learner.expandOne(id); err != nil {
			return nil, err
		}
		for arc, m := range s.learner.moves {
			if target := s.single.targets[arc]; target != None && target != repeated {
				g.Arcs = append(g.Arcs, Arc{id, target, m.Firing})
			}
		}
	}
	return g, nil
}
