package statespace

import (
	"math"

	"millrace/simulate/internal/cpn"
)

// closure grows a stubborn set (Valmari): whatever fires outside it leaves its disabled members disabled, and commutes
// with its enabled ones. So firing only those loses no dead marking. It starts from one transition, or from the
// bindings that take one token, which is what lets rows pass one at a time.
type closure struct {
	has     []bool
	members []*transition
	moves   []*move
	held    cpn.Place // keeps a token until a member fires, or noPlace
}

const noPlace cpn.Place = -1

func (c *closure) reset(held cpn.Place) {
	for _, t := range c.members {
		c.has[t.index] = false
	}
	c.members, c.moves, c.held = c.members[:0], c.moves[:0], held
}

func (c *closure) add(transitions ...*transition) {
	for _, t := range transitions {
		if !c.has[t.index] {
			c.has[t.index], c.members = true, append(c.members, t)
		}
	}
}

func (c *closure) lacks(transitions []*transition) (n int) {
	for _, t := range transitions {
		if !c.has[t.index] {
			n++
		}
	}
	return n
}

// listStubborn sets moves to those of the smallest stubborn set that it finds. They are none only if the marking is dead.
func (e *expander) listStubborn() {
	e.moves = e.moves[:0]
	for p := range e.around {
		if e.seedToken(cpn.Place(p)) && e.close() || e.failed {
			return
		}
	}
	for _, t := range e.transitions {
		if t.Each != nil || e.barred(t) || len(e.offers(t)) == 0 {
			continue
		}
		e.stubborn.reset(noPlace)
		e.stubborn.add(t)
		if e.close() || e.failed {
			return
		}
	}
}

// seedToken starts a set from the first token of a place that a TokenRule can take, if there is one.
func (e *expander) seedToken(p cpn.Place) bool {
	c, takers := &e.stubborn, e.around[p].byToken
	if len(takers) == 0 || e.isEmpty(p) {
		return false
	}
	open := false
	for _, t := range takers {
		open = open || !e.barred(t)
	}
	if !open {
		return false
	}
	c.reset(p)
	e.marking.places.bags.each(e.bag(p), 0, func(token cpn.Token, _ int32) bool {
		for _, t := range takers {
			if e.barred(t) {
				continue
			}
			if m := e.offer(t, token); m != nil {
				c.moves = append(c.moves, m)
			}
		}
		return len(c.moves) == 0 && !e.failed
	})
	if len(c.moves) == 0 {
		return false
	}
	for _, t := range takers {
		if e.barred(t) {
			e.keepBarred(t)
		} else {
			e.keepBindings(t, t.whole)
		}
	}
	for _, m := range c.moves {
		e.addDisturbed(e.transitions[m.Transition], false)
	}
	return true
}

// close completes the set and keeps its moves if they are the fewest so far. It reports whether none could be fewer.
func (e *expander) close() bool {
	c := &e.stubborn
	seeds, best := len(c.moves), len(e.moves)
	if best == 0 {
		best = math.MaxInt
	}
	for i := 0; i < len(c.members) && len(c.moves) < best; i++ {
		t := c.members[i]
		if e.barred(t) {
			e.keepBarred(t)
			continue
		}
		e.keepBindings(t, t.looks)
		moves := e.offers(t)
		if len(moves) > 0 {
			e.addDisturbed(t, true)
		}
	next:
		for _, m := range moves {
			for _, seed := range c.moves[:seeds] {
				if m == seed {
					continue next
				}
			}
			c.moves = append(c.moves, m)
		}
	}
	if len(c.moves) < best {
		e.moves = append(e.moves[:0], c.moves...)
	}
	return len(e.moves) == 1
}

// keepBindings adds what could alter or inhibit the bindings of t.
func (e *expander) keepBindings(t *transition, looks []cpn.Place) {
	for _, p := range looks {
		e.stubborn.add(e.around[p].changers...)
	}
	for _, p := range t.Inhibits {
		e.stubborn.add(e.around[p].givers...)
	}
}

// addDisturbed adds what a firing of t could alter or inhibit. Unless anyToken is set, t takes only the held token.
func (e *expander) addDisturbed(t *transition, anyToken bool) {
	for _, p := range t.changes {
		e.stubborn.add(e.around[p].lookers...)
	}
	for _, p := range t.Gives {
		e.stubborn.add(e.around[p].inhibited...)
	}
	removes := t.TakesAll
	if anyToken {
		removes = t.removes
	}
	for _, p := range removes {
		e.stubborn.add(e.around[p].byToken...)
	}
}

// keepBarred picks the cheapest reason why t cannot fire, and adds what could lift it.
func (e *expander) keepBarred(t *transition) {
	c := &e.stubborn
	var cheapest []*transition
	least := math.MaxInt
	consider := func(lifters []*transition) {
		if n := c.lacks(lifters); n < least {
			cheapest, least = lifters, n
		}
	}
	for _, p := range t.Inhibits {
		if p == c.held {
			return
		}
		if !e.isEmpty(p) {
			consider(e.around[p].removers)
		}
	}
	for _, p := range t.needs {
		if e.isEmpty(p) {
			consider(e.around[p].givers)
		}
	}
	c.add(cheapest...)
}
