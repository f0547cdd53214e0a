// Package lineage says where a column comes from, and what a change would break.
//
// Both questions are walks over one graph, which has a node for each column and for the rows of each operator. It is
// made from the plan, since the rules leave out asserts, implicit casts and the columns that break ties.
package lineage

import (
	"fmt"
	"slices"

	"millrace/internal/archgraph"
	"millrace/internal/compile"
	"millrace/internal/mention"
	"millrace/internal/plan"
	"millrace/model"
)

// How is the way in which one thing bears on another. A path is as weak as its weakest edge, the latest here.
type How uint8

// The ways.
const (
	copies  How = iota // Feeds, and stays the same column
	Feeds              // gives the value
	Decides            // says which rows there are, or which value is taken
	Unknown            // passes through something that cannot be seen into
	Ties               // breaks ties in an order that names other columns
	Checks             // can only abort the load
	Named              // is mentioned and no more; no edge has it
)

func (h How) String() string {
	return [...]string{"feeds", "feeds", "decides", "unknown", "ties", "checks", "named"}[h]
}

// Graph answers questions about one design. It never changes, and may be shared between goroutines.
type Graph struct {
	owners  []*owner
	byID    map[string]*owner
	nodes   []node
	notes   []note
	sources []source

	before, after archgraph.Links // of each node, as a node and a How packed by edge

	scenario *model.Scenario // nil for a program
	plan     *plan.Plan
	options  compile.Options
	mentions []mention.Mention
}

// node is a column's values, or which rows there are.
type node struct{ owner, note int32 }

// note is what happens at a node, for people.
type note struct {
	column string
	text   func() string // nil for a note that another has taken in
	role   role
}

type role uint8

const (
	computes role = iota
	condition
	grouping
	ordering
	gap // text says why it cannot be seen into
)

// owner is a task, a store, or a table that only a query names.
type owner struct {
	Place
	index int32
	// ports holds a task's exits or writes, the main one first; and a store's states, from the first to the last.
	ports []*port
	// inputs are the rows that come in, by arrows and from stores.
	inputs []input
	task   *plan.Task
	store  *plan.Store
	// isBeside is set for a step, a factor, a concept, a role or a part of the container, which has no rows to ask about.
	isBeside bool
}

// port is rows that have names for their columns.
type port struct {
	relation
	name   string
	schema plan.Schema
	owner  *owner
}

// relation is the nodes of some rows.
type relation struct {
	columns []int32
	rows    int32
}

type input struct {
	*port
	table string // its name in SQL
}

// source is a column, or the rows, of a store as it was before the run.
type source struct {
	node   int32
	owner  *owner
	column string
}

const (
	none    = -1
	howBits = 3
)

type edge struct {
	from, to int32
	how      How
}

// sketch is a graph while it grows.
type sketch struct {
	*Graph
	edges []edge
	at    *owner // of the next nodes
}

func newSketch() *sketch { return &sketch{Graph: &Graph{byID: map[string]*owner{}}} }

func (s *sketch) addOwner(id, label string, isStore bool) *owner {
	o := &owner{Place: Place{Owner: id, Label: label, IsStore: isStore}, index: int32(len(s.owners))}
	if s.owners = append(s.owners, o); s.byID[id] == nil {
		s.byID[id] = o
	}
	return o
}

// add makes a node that others bear on in one way.
func (s *sketch) add(how How, from ...int32) int32 {
	s.nodes = append(s.nodes, node{s.at.index, none})
	to := int32(len(s.nodes) - 1)
	s.link(to, how, from...)
	return to
}

func (s *sketch) link(to int32, how How, from ...int32) {
	for _, n := range from {
		s.edges = append(s.edges, edge{n, to, how})
	}
}

func (s *sketch) annotate(n int32, role role, column string, text func() string) int32 {
	s.nodes[n].note, s.notes = int32(len(s.notes)), append(s.notes, note{column, text, role})
	return n
}

// addGap makes a node that stands for whatever happens to its inputs.
func (s *sketch) addGap(reason string, inputs ...relation) int32 {
	n := s.add(Unknown)
	for _, in := range inputs {
		s.link(n, Unknown, in.rows)
		s.link(n, Unknown, in.columns...)
	}
	return s.annotate(n, gap, "", func() string { return reason })
}

// addPort gives the current owner rows with nodes of their own, on which nothing bears yet.
func (s *sketch) addPort(name string, schema plan.Schema) *port {
	p := &port{relation{make([]int32, len(schema)), s.add(Decides)}, name, schema, s.at}
	for i := range p.columns {
		p.columns[i] = s.add(copies)
	}
	s.at.ports = append(s.at.ports, p)
	return p
}

// pour leads rows into a port with the same columns.
func (s *sketch) pour(to *port, from relation) *port {
	s.link(to.rows, Decides, from.rows)
	for i, column := range to.columns {
		s.link(column, copies, from.columns[i])
	}
	return to
}

func (s *sketch) markSource(p *port) {
	s.sources = append(s.sources, source{p.rows, p.owner, ""})
	for i, n := range p.columns {
		s.sources = append(s.sources, source{n, p.owner, p.schema[i].Name})
	}
}

func (s *sketch) finish() *Graph {
	s.before = archgraph.NewLinks(len(s.nodes), func(add func(from, to int32)) {
		for _, e := range s.edges {
			add(e.to, e.from<<howBits|int32(e.how))
		}
	})
	s.after = archgraph.NewLinks(len(s.nodes), func(add func(from, to int32)) {
		for _, e := range s.edges {
			add(e.from, e.to<<howBits|int32(e.how))
		}
	})
	return s.Graph
}

// ways is a set of How.
type ways uint8

func (w ways) has(how How) bool { return w&(1<<how) != 0 }

func (w ways) carriesValue() bool { return w.has(copies) || w.has(Feeds) }

// deciding is what the ways to some rows mean for their columns.
func (w ways) deciding() ways {
	if w.carriesValue() {
		w |= 1 << Decides
	}
	return w &^ (1<<copies | 1<<Feeds)
}

// list gives those of Feeds, Decides and Unknown that are there, or else the strongest of the rest.
func (w ways) list() []How {
	var found []How
	for how := Feeds; how <= Checks; how++ {
		if (w.has(how) || how == Feeds && w.has(copies)) && (how <= Unknown || found == nil) {
			found = append(found, how)
		}
	}
	return found
}

// step is a node and the way in which it is reached.
type step struct {
	node int32
	how  How
}

// reach finds every way in which each node is reached. It meets a node once for each way, however many paths there are.
func (g *Graph) reach(links archgraph.Links, from []step) []ways {
	reached, stack := make([]ways, len(g.nodes)), slices.Clone(from)
	for _, s := range from {
		reached[s.node] |= 1 << s.how
	}
	for len(stack) > 0 {
		s := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, packed := range links.Of(s.node) {
			next := step{packed >> howBits, max(s.how, How(packed&(1<<howBits-1)))}
			if !reached[next.node].has(next.how) {
				reached[next.node] |= 1 << next.how
				stack = append(stack, next)
			}
		}
	}
	return reached
}

func textf(format string, parts ...fmt.Stringer) func() string {
	return func() string {
		texts := make([]any, len(parts))
		for i, part := range parts {
			texts[i] = part.String()
		}
		return fmt.Sprintf(format, texts...)
	}
}
