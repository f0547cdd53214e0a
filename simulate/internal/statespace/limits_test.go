package statespace

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"

	"millrace/simulate/internal/cpn"
)

// mover takes a token from one place and gives it to another.
func mover(from, to cpn.Place) cpn.Transition {
	only := []*cpn.Binding{{Takes: []cpn.Lot{{Place: from, Count: 1}}, Gives: []cpn.Lot{{Place: to, Count: 1}}}}
	return cpn.Transition{
		Consumes: []cpn.Place{from}, Needs: []cpn.Place{from}, Gives: []cpn.Place{to},
		Rule: func(context.Context, cpn.Contents) ([]*cpn.Binding, error) { return only, nil },
	}
}

// switches has tokens that each move once, in any order: its markings are wide, and have many arcs.
func switches(count cpn.Place) *cpn.Net {
	net := &cpn.Net{Places: 2 * int(count)}
	for p := range count {
		net.Initial, net.Transitions = append(net.Initial, cpn.Lot{Place: p, Count: 1}), append(net.Transitions, mover(p, count+p))
	}
	return net
}

func TestWideMarkingsKeepToTheLimitOfMemory(t *testing.T) {
	const limit = 16 << 20
	for _, count := range []cpn.Place{1000, 16_000} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		space := explore(t, switches(count), Options{Full: true, MaxBytes: limit})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; space.Limit != MemoryLimit || len(space.Dead) > 0 || used > 10*limit {
			t.Errorf("%d switches: limit %d, after allocating %d MB", count, space.Limit, used>>20)
		}
		if size := space.search.store.bytes(); size > limit {
			t.Errorf("%d switches: the store has grown to %d MB", count, size>>20)
		}
	}
}

// A token goes from a hub to one of 600 places and back, among 3,000 loops: more arcs than the workers have room for.
func TestArcsBeyondTheWorkersRoomAreAllFound(t *testing.T) {
	const spokes, loops = 600, 3000
	net := &cpn.Net{Places: spokes + 2, Initial: []cpn.Lot{{Count: 1}, {Place: spokes + 1, Count: 1}}}
	for p := range cpn.Place(spokes) {
		net.Transitions = append(net.Transitions, mover(0, p+1), mover(p+1, 0))
	}
	net.Transitions = append(net.Transitions, slices.Repeat([]cpn.Transition{mover(spokes+1, spokes+1)}, loops)...)
	space := explore(t, net, Options{Full: true, Analyse: true})
	if a := space.Analysis; space.Arcs != 2*spokes+loops*(spokes+1) || a.HomeMarkings != spokes+1 || slices.Contains(a.Live, false) {
		t.Errorf("%d arcs, %d home markings", space.Arcs, a.HomeMarkings)
	}
}

func TestCancellingDoesNotWaitForABatch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s, err := newSearch(ctx, switches(50), Options{Full: true})
	if err != nil {
		t.Fatal(err)
	}
	space := &Space{}
	s.levelEnds = []ID{1, 51}
	if err := s.advance(space, 1); err != nil {
		t.Fatal(err)
	}
	if err := s.advance(space, 2); err != nil { // the memos now have all that the level needs
		t.Fatal(err)
	}
	cancel()
	if err := s.advance(space, 51); !errors.Is(err, context.Canceled) || s.explored != 2 {
		t.Errorf("explored %d markings, with %v", s.explored, err)
	}
}

func TestEveryMarkingOfACutGraphHasAnArcToIt(t *testing.T) {
	space := explore(t, switches(9), Options{Full: true, MaxMarkings: 5, GraphUpTo: 5})
	var targets []ID
	for _, arc := range space.Graph.Arcs {
		targets = append(targets, arc.To)
	}
	if !slices.Equal(targets, []ID{1, 2, 3, 4}) || space.Graph.Explored != 0 {
		t.Errorf("got %+v", space.Graph)
	}
}
