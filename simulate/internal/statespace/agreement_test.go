package statespace

import (
	"flag"
	"reflect"
	"slices"
	"testing"

	"millrace/simulate/internal/cpn"
)

var nets = flag.Uint64("nets", 1500, "how many random nets to try")

func explore(t testing.TB, net *cpn.Net, options Options) *Space {
	t.Helper()
	space, err := Explore(t.Context(), net, options)
	if err != nil {
		t.Fatal(err)
	}
	return space
}

func deadOf(net *cpn.Net, space *Space) (dead []string) {
	for _, id := range space.Dead {
		dead = append(dead, text(net, space.Marking(id)))
	}
	slices.Sort(dead)
	return dead
}

// replay checks that the simulator allows a marking's trace and ends there, and returns its length.
func replay(t *testing.T, net *cpn.Net, space *Space, id ID) int {
	t.Helper()
	trace, err := space.Trace(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	s := cpn.NewSimulator(net)
	for i, firing := range trace {
		if !slices.ContainsFunc(enabled(t, net, s), func(f cpn.Firing) bool { return reflect.DeepEqual(f, firing) }) {
			t.Fatalf("firing %d of the trace is not enabled", i)
		}
		s.Fire(firing)
	}
	if got, want := text(net, s.Marking()), text(net, space.Marking(id)); got != want {
		t.Fatalf("the trace ends in %s, want %s", got, want)
	}
	return len(trace)
}

func TestTheSearchAgreesWithThePlainOne(t *testing.T) {
	compared := 0
	for seed := range *nets / 3 {
		net := randomNet(seed)
		want := explorePlainly(t, net, 100)
		for _, full := range []bool{true, false} {
			got := explore(t, net, Options{Full: full, MaxMarkings: 100, Analyse: true, GraphUpTo: 100})
			same := func(what string, got, want any) {
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("seed %d, full %v: %s: got %v, want %v", seed, full, what, got, want)
				}
			}
			if full {
				same("complete", got.Complete(), want != nil)
			}
			if want == nil {
				continue
			}
			same("dead", deadOf(net, got), want.dead)
			same("fired", got.Fired, want.fired)
			for _, id := range got.Dead {
				same("length of trace", replay(t, net, got, id), want.depth[text(net, got.Marking(id))])
			}
			same("reduced", got.Reduced, got.Arcs < want.arcs)
			if got.Reduced {
				continue
			}
			compared++
			same("counts", []int{got.Markings, got.Arcs, len(got.Graph.Arcs), got.MostTokens}, []int{len(want.depth), want.arcs, want.arcs, want.mostTokens})
			same("bounds", got.Bounds, want.bounds)
			for _, arc := range got.Graph.Arcs {
				same("arc", slices.Contains(want.next[text(net, got.Marking(arc.From))], text(net, got.Marking(arc.To))), true)
			}
			same("has a home", got.Analysis.Home != None, got.Analysis.HomeMarkings > 0)
			got.Analysis.Home = 0
			same("analysis", *got.Analysis, want.analysis())
		}
	}
	if compared < 300 {
		t.Errorf("only %d spaces were compared", compared)
	}
}

func TestReductionKeepsDeadMarkingsAndFirings(t *testing.T) {
	smaller := 0
	for seed := range *nets {
		net, options := randomNet(seed), Options{Full: true, MaxMarkings: 1000}
		full := explore(t, net, options)
		if !full.Complete() {
			continue
		}
		options.Full = false
		reduced := explore(t, net, options)
		if got, want := deadOf(net, reduced), deadOf(net, full); !reduced.Complete() || !slices.Equal(got, want) {
			t.Fatalf("seed %d: dead markings %v, want %v", seed, got, want)
		}
		if !slices.Equal(reduced.Fired, full.Fired) {
			t.Fatalf("seed %d: fired %v, want %v", seed, reduced.Fired, full.Fired)
		}
		if reduced.Markings < full.Markings {
			smaller++
		}
	}
	if smaller < 200 {
		t.Errorf("only %d spaces were reduced", smaller)
	}
}
