package statespace

import (
	"context"
	"math/rand/v2"
	"slices"

	"millrace/simulate/internal/cpn"
)

// randomNet makes a small net with every sort of arc and both sorts of rule. Some are unbounded.
func randomNet(seed uint64) *cpn.Net {
	r := rand.New(rand.NewPCG(seed, 6))
	net := &cpn.Net{Places: 4 + r.IntN(7)}
	colours, forward := 1+r.IntN(3), r.IntN(2) == 0
	spread := cpn.Token(1 + 40*r.IntN(2)) // far-apart tokens reach the upper levels of a bag
	place := func() cpn.Place { return cpn.Place(r.IntN(net.Places)) }
	maybe := func(oneIn int) []cpn.Place {
		if r.IntN(oneIn) > 0 {
			return nil
		}
		return []cpn.Place{place()}
	}
	for range 3 + r.IntN(4) {
		net.Initial = append(net.Initial, cpn.Lot{Place: place(), Token: cpn.Token(r.IntN(colours)) * spread, Count: 1})
	}
	for range 3 + r.IntN(6) {
		from, to := place(), place()
		if forward && from > to {
			from, to = to, from
		}
		t := cpn.Transition{Consumes: []cpn.Place{from}, Reads: maybe(5), Inhibits: maybe(4), Gives: append(maybe(9), to)}
		if all := maybe(8); !slices.Contains(all, from) {
			t.TakesAll = all
		}
		salt, picky := r.IntN(100), r.IntN(3) == 0
		bind := func(m cpn.Contents, takes ...cpn.Lot) *cpn.Binding {
			b, mix := &cpn.Binding{Takes: takes}, salt
			for _, p := range t.TakesAll {
				b.Takes = slices.AppendSeq(b.Takes, m.Lots(p))
			}
			seen := slices.Clone(b.Takes)
			for _, p := range t.Reads {
				seen = slices.AppendSeq(seen, m.Lots(p))
			}
			for _, lot := range seen {
				mix += int(lot.Count) * int(1+lot.Token/spread)
			}
			if picky && mix%3 == 0 {
				return nil
			}
			for _, p := range t.Gives {
				b.Gives = append(b.Gives, cpn.Lot{Place: p, Token: cpn.Token(mix%colours) * spread, Count: 1})
			}
			return b
		}
		if r.IntN(3) > 0 {
			t.Each = func(_ context.Context, m cpn.Contents, token cpn.Token) (*cpn.Binding, error) {
				return bind(m, cpn.Lot{Place: from, Token: token, Count: 1}), nil
			}
		} else {
			if other := maybe(2); other != nil && other[0] != from && !slices.Equal(other, t.TakesAll) {
				t.Consumes = append(t.Consumes, other[0])
			}
			if r.IntN(2) == 0 {
				t.Needs = t.Consumes
			}
			t.Rule = everyChoice(t.Consumes, bind)
		}
		net.Transitions = append(net.Transitions, t)
	}
	return net
}

// everyChoice binds each way to take one token from each of the places.
func everyChoice(places []cpn.Place, bind func(cpn.Contents, ...cpn.Lot) *cpn.Binding) cpn.Rule {
	return func(_ context.Context, m cpn.Contents) (bindings []*cpn.Binding, _ error) {
		var choose func(takes []cpn.Lot)
		choose = func(takes []cpn.Lot) {
			if len(takes) < len(places) {
				for lot := range m.Lots(places[len(takes)]) {
					lot.Count = 1
					choose(append(slices.Clip(takes), lot))
				}
			} else if b := bind(m, takes...); b != nil {
				bindings = append(bindings, b)
			}
		}
		choose(nil)
		return bindings, nil
	}
}
