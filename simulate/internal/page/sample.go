package page

import (
	"fmt"
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/simulate/internal/cpn"
)

// Limit says which of a store's records a place starts with: those that meet all that is set.
type Limit struct {
	First   int
	Numbers []int // from 1, ascending
	Where   expr.Expr
}

// Limits has an entry for each place that may start with less than its whole store.
type Limits map[*Place]Limit

// Sample returns the limits that start a simulation from the first n rows of each input, or all if n is 0. Whatever ends
// up being looked up, in the same process or through a store in a later one, stays whole: else rows would miss their match.
func Sample(pages []*Page, n int) Limits {
	limits := Limits{}
	var lookedUp []*plan.Store
	for _, p := range slices.Backward(pages) {
		whole := p.wholePlaces(lookedUp)
		for _, place := range p.Places {
			switch {
			case place.scan == nil:
			case whole[place]:
				lookedUp = append(lookedUp, place.Source)
			default:
				limits[place] = Limit{First: max(n, 0)}
			}
		}
	}
	return limits
}

// Reader returns the task that reads a place's rows from a store, or nil if they come from elsewhere.
func (p *Place) Reader() *plan.Task { return p.scanner }

// reach is the last record that may be chosen, or 0 if any may.
func (l Limit) reach() int {
	if len(l.Numbers) > 0 {
		return l.Numbers[len(l.Numbers)-1]
	}
	return l.First
}

func (l Limit) choose(c *colour, tokens []cpn.Token) ([]cpn.Token, error) {
	if l.First > 0 {
		tokens = tokens[:min(l.First, len(tokens))]
	}
	if len(l.Numbers) > 0 {
		if l.reach() > len(tokens) {
			return nil, fmt.Errorf("there is no row %d among its %s", l.reach(), words.Count(len(tokens), "row"))
		}
		chosen := make([]cpn.Token, len(l.Numbers))
		for i, number := range l.Numbers {
			chosen[i] = tokens[number-1]
		}
		tokens = chosen
	}
	if l.Where != nil {
		tokens = slices.DeleteFunc(slices.Clone(tokens), func(token cpn.Token) bool {
			return c.rows[token] == nil || !l.Where.Eval(c.rows[token]).IsTrue()
		})
	}
	return tokens, nil
}

// wholePlaces finds the places that feed a reference, or one of these stores.
func (p *Page) wholePlaces(stores []*plan.Store) map[*Place]bool {
	whole := map[*Place]bool{}
	var keep func(*Place)
	keep = func(place *Place) {
		if whole[place] {
			return
		}
		whole[place] = true
		for _, feeder := range place.feeders {
			for _, taken := range feeder.Takes {
				keep(taken)
			}
		}
	}
	for _, u := range p.units {
		for _, leaf := range u.leaves {
			if !u.streamed[leaf] {
				keep(u.places[leaf])
			}
		}
	}
	for _, place := range p.Places {
		if place.Role == Table || place.Target != nil && slices.ContainsFunc(stores, place.Target.SameData) {
			keep(place)
		}
	}
	return whole
}
