// Package page turns one process of a plan into a coloured net whose tokens are rows.
// It looks at operators, never at kinds.
package page

import (
	"millrace/internal/plan"
	"millrace/simulate/internal/cpn"
)

// Page is the shape of a process's net. It holds no rows: Start puts them in.
type Page struct {
	Process *plan.Process
	// Places are those that hold rows. In the net they are followed by a place for each transition that
	// fires once, which holds a token until it has.
	Places      []*Place
	Transitions []*Transition

	units []*unit
}

// Role is what a place is for.
type Role uint8

// The roles.
const (
	Flow    Role = iota // rows on their way through a task
	Table               // rows that are looked up, and stay
	Pending             // rows to be written when the process ends
	Idle                // rows that nothing reads
)

// Place holds a multiset of rows.
type Place struct {
	ID     cpn.Place
	Role   Role
	Schema plan.Schema
	Task   *plan.Task // the task that has these rows
	From   *plan.Exit // where they came from, unless the task itself read or made them
	Copy   bool       // an earlier place gets the same rows from that exit
	Source *plan.Store
	Target *plan.Store

	colour  plan.Op // places with the same colour share their tokens
	scan    *plan.Scan
	scanner *plan.Task
	feeders []*Transition
}

// Sort is what a transition does.
type Sort uint8

// The sorts.
const (
	Passes   Sort = iota // takes a row to an exit
	Discards             // takes a row that reaches no exit
	Blocks               // takes all the rows of a task at once
	Gathers              // takes all the rows of a reference flow into a table
)

// Transition is a task's way of moving rows.
type Transition struct {
	Sort  Sort
	Task  *plan.Task
	Port  string // of one that Passes
	Guard string

	Takes, Reads, Gives []*Place
	// Awaits are the places that must have drained, and After the transitions that must have fired, before this one can.
	Awaits []*Place
	After  []*Transition

	unit   *unit
	outlet int       // of one that Passes: its position in the unit's outlets
	ready  cpn.Place // of one that fires once
}

// Once reports whether the transition fires exactly once, on all its rows.
func (t *Transition) Once() bool { return t.Sort == Blocks || t.Sort == Gathers }

// unit is a task with the places on either side of it.
type unit struct {
	task *plan.Task
	shape
	places  map[plan.Op]*Place // for each leaf
	outlets []outlet
	gathers []*Transition
}

// outlet is an exit or a write, with the places that get a copy of its rows.
type outlet struct {
	op     plan.Op
	port   string
	places []*Place
}

// New returns the net of a process. Rows that reach a broken task rest before it.
func New(process *plan.Process) *Page {
	b := builder{Page: &Page{Process: process}, inlets: map[*plan.Inlet]*Place{}}
	for _, task := range process.WithGates() {
		b.addTask(task)
	}
	ready := cpn.Place(len(b.Places))
	for _, t := range b.Transitions {
		if t.Once() {
			t.ready = ready
			ready++
		}
	}
	return b.Page
}
