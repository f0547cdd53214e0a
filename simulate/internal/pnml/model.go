// Package pnml reads place/transition and symmetric nets (ISO/IEC 15909-2) for the engine in cpn,
// and writes place/transition nets.
package pnml

import (
	"fmt"

	"millrace/simulate/internal/cpn"
)

// Model is a net that was read. Net numbers its places and transitions as the lists here do.
// Its rules and methods may be used from any goroutine.
type Model struct {
	Name         string
	Coloured     bool
	Declarations []string // "colset Fork = with a | b;", "var x : Fork;"
	Places       []Place
	Transitions  []Transition
	Net          *cpn.Net

	sorts []*sort // by place
	rules []*rule // by transition; nil in a place/transition net
}

// Node is what places and transitions have in common. Name is the id if the file gives no name.
type Node struct {
	ID, Name string
	X, Y     float64
	Placed   bool
}

// Place is a place with its colour set. Both texts are empty in a place/transition net.
type Place struct {
	Node
	Colour      string // "Fork"
	Declaration string // "colset Fork = with a | b;"
}

// Transition is a transition with its guard, which is empty if it is always true.
type Transition struct {
	Node
	Guard string // "[x <> y]"
	Arcs  []Arc
}

// ArcKind says what an arc does.
type ArcKind int

// The kinds of arc.
const (
	Takes ArcKind = iota
	Reads
	Gives
	Inhibits
)

// Arc joins a transition to a place. A plain arc of weight 1 has no inscription.
type Arc struct {
	Place       int
	Kind        ArcKind
	Inscription string // "1`x ++ 2`(a,b)"
}

// Error is a fault in a file, or something in it that is not supported.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// TokenText writes a token as "a", "(a,3)" or, for a plain token, "()".
func (m *Model) TokenText(place cpn.Place, token cpn.Token) string {
	return m.sorts[place].text(int(token))
}

// ParseToken is the reverse of TokenText.
func (m *Model) ParseToken(place cpn.Place, text string) (cpn.Token, error) {
	value, err := m.sorts[place].parse(text)
	return cpn.Token(value), err
}

// Variables writes the assignment behind a binding of a transition as "x = a, y = b".
func (m *Model) Variables(transition int, binding *cpn.Binding) string {
	if !m.Coloured {
		return ""
	}
	return m.rules[transition].describe(binding)
}
