// Package cpn is a coloured Petri net over interned tokens. What a token stands for, and what makes a
// guard true, is the business of the rules that it is given.
package cpn

import (
	"context"
	"iter"
)

// Token is an interned value. The tokens of a place are numbered from 0, without large gaps.
type Token int32

// Place is a position in a marking.
type Place int32

// Lot is some equal tokens in a place.
type Lot struct {
	Place Place
	Token Token
	Count int32
}

// Binding is one way to fire a transition. It never changes, so rules may hand out the same one again.
type Binding struct{ Takes, Gives []Lot }

// Net is places, their first tokens, and transitions.
type Net struct {
	Places      int
	Initial     []Lot
	Transitions []Transition
}

// Transition has arcs and exactly one of Each and Rule. The arcs name every place that the rule looks at or changes.
type Transition struct {
	Consumes []Place // a binding takes some of their tokens
	TakesAll []Place // a binding takes all their tokens, even none
	Reads    []Place // their tokens are looked at and stay
	Inhibits []Place // they must be empty
	Gives    []Place
	// Needs may name those of the places above without a token in which there is no binding. It only helps a search.
	Needs []Place

	Each TokenRule
	Rule Rule
}

// Contents is a marking, as a rule sees it.
type Contents interface {
	// Size counts the tokens of a place.
	Size(Place) int
	// Lots lists the distinct tokens of a place, in ascending order.
	Lots(Place) iter.Seq[Lot]
	// Stamp is the same at two moments only if the place holds the same tokens, so rules can memoise by it.
	Stamp(Place) uint64
}

// Rule lists the bindings of a transition whose inhibitor places are empty. They depend on nothing but
// the places that it consumes, takes and reads.
type Rule func(ctx context.Context, marking Contents) ([]*Binding, error)

// TokenRule is the rule of a transition that takes one token from its one consumed place. It returns that token's
// binding, or nil, whatever else the place holds; so a step costs the same among ten tokens and a million.
type TokenRule func(ctx context.Context, marking Contents, token Token) (*Binding, error)

// Inhibited reports whether a place that must be empty is not.
func (t *Transition) Inhibited(marking Contents) bool {
	for _, place := range t.Inhibits {
		if marking.Size(place) > 0 {
			return true
		}
	}
	return false
}
