package statespace

import (
	"slices"

	"millrace/simulate/internal/cpn"
)

// transition is a transition of the net with its memos.
type transition struct {
	cpn.Transition
	index   int
	needs   []cpn.Place
	removes []cpn.Place
	changes []cpn.Place
	// looks is the places that can change and on which its bindings depend; whole leaves out a TokenRule's own.
	looks, whole []cpn.Place

	byNumber [][]*move          // when it looks at one place; nil is not yet known
	byKey    map[string][]*move // otherwise
	byToken  map[string]*move
}

// neighbours is the transitions around a place.
type neighbours struct {
	givers, removers, changers []*transition
	byToken                    []*transition // they take its tokens one by one, whatever else it holds
	lookers                    []*transition // they depend on all that it holds
	inhibited                  []*transition
}

func union(lists ...[]cpn.Place) []cpn.Place {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// structureOf returns the net's transitions, and the neighbours of each place.
func structureOf(net *cpn.Net) ([]*transition, []neighbours) {
	var all []*transition
	for _, t := range net.Transitions {
		all = append(all, &transition{Transition: t})
	}
	around := make([]neighbours, net.Places)
	for i, t := range all {
		t.index, t.byKey, t.byToken = i, map[string][]*move{}, map[string]*move{}
		t.needs, t.removes = t.Needs, union(t.Consumes, t.TakesAll)
		t.changes = union(t.removes, t.Gives)
		for _, p := range union(t.Gives) {
			around[p].givers = append(around[p].givers, t)
		}
		for _, p := range t.removes {
			around[p].removers = append(around[p].removers, t)
		}
		for _, p := range t.changes {
			around[p].changers = append(around[p].changers, t)
		}
		for _, p := range t.Inhibits {
			around[p].inhibited = append(around[p].inhibited, t)
		}
	}
	constant := func(p cpn.Place) bool { return len(around[p].changers) == 0 }
	for _, t := range all {
		t.looks = slices.DeleteFunc(union(t.removes, t.Reads), constant)
		t.whole = t.looks
		if t.Each != nil {
			p := t.Consumes[0]
			t.needs, t.whole = union(t.needs, t.Consumes), slices.DeleteFunc(union(t.TakesAll, t.Reads), constant)
			around[p].byToken = append(around[p].byToken, t)
		}
		for _, p := range t.whole {
			around[p].lookers = append(around[p].lookers, t)
		}
	}
	return all, around
}
