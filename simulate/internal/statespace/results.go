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
	e, out := s.search.newExpander(ctx, true), &s.search.single
	var trace []cpn.Firing
	for id != 0 {
		parent := e.store.parents[id]
		if e.expand(parent, parent+1, out); e.failed || !e.check(ctx.Err()) {
			return nil, e.err
		}
		trace, id = append(trace, e.moves[slices.Index(out.targets, id)].Firing), parent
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

func (s *search) graph() (*Graph, error) {
	g := &Graph{Explored: int(s.explored)}
	for id := range s.explored {
		if s.learner.expand(id, id+1, &s.single); s.learner.failed {
			return nil, s.learner.err
		}
		for arc, m := range s.learner.moves {
			g.Arcs = append(g.Arcs, Arc{id, s.single.targets[arc], m.Firing})
		}
	}
	return g, nil
}

type watcher struct {
	Watch
	tried map[string]bool
}

func newWatchers(watches []Watch) (watchers []watcher) {
	for _, w := range watches {
		watchers = append(watchers, watcher{w, map[string]bool{}})
	}
	return watchers
}

// watch shows the markings that are new to the watches that have seen nothing yet.
func (s *search) watch(watchers []watcher, seen []ID) {
	e := s.learner
	for ; s.watched < s.store.count() && slices.Contains(seen, None); s.watched++ {
		e.load(s.watched)
		for i, w := range watchers {
			if seen[i] != None || w.tried[string(e.keyOf(w.Places))] {
				continue
			}
			w.tried[string(e.key)] = true
			s.memoBytes += entryBytes / 2
			if w.Holds(&e.marking) {
				seen[i] = s.watched
			}
		}
	}
}
