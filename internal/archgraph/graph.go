// Package archgraph builds the Architecture Graph of an LDL++ program, at its three levels.
package archgraph

import (
	"strconv"

	"millrace/internal/ldl"
)

// Graph is an Architecture Graph. Nodes, modules and rules are known by their positions. It never changes.
type Graph struct {
	Program *ldl.Program
	Level   Level
	Nodes   []Node // a schema's attributes, and a function's parameters, follow it directly
	Edges   []Edge

	// Of a graph that has been zoomed out:
	whole          *Graph
	levels         []Level // by module
	keeper, origin []int32
}

// None stands for no node, or no rule.
const None = -1

// Kind is what a node stands for.
type Kind uint8

// The kinds of node.
const (
	Store Kind = iota
	Activity
	Schema
	Program
	Rule
	Attribute
	Condition
	Constant
	Function
)

func (k Kind) String() string {
	return [...]string{"store", "activity", "schema", "program", "rule", "attribute", "condition", "constant", "function"}[k]
}

// Node is a part of exactly one module.
type Node struct {
	Label  string
	Module int32 // in Program.Modules
	Parent int32 // the node that it is part of
	Kind   Kind
	// Role is that of a schema and its attributes. Every other part of an activity is Intermediate.
	Role ldl.Role

	Collects bool // the <> of a grouping: a Condition that tests nothing
	Returns  bool // an Attribute that holds a function's result
	Infix    bool // a Function written between its two arguments
	Negated  bool // a Condition, or a Function written as a predicate, under a negation
}

// Relation is what an edge stands for.
type Relation uint8

// The kinds of edge.
const (
	Provider Relation = iota
	PartOf            // from the whole to the part
	Regulator
	Alias
)

func (r Relation) String() string { return [...]string{"provider", "part-of", "regulator", "alias"}[r] }

// Tags is a set of marks on an edge.
type Tags uint8

// The tags.
const (
	Inserts Tags = 1 << iota
	Deletes
	Groups
	Head
	Negates
)

// Names lists the tags as the JSON has them.
func (t Tags) Names() []string {
	names := []string{}
	for i, name := range [...]string{"+", "-", "g", "head", "not"} {
		if t&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Edge relates two nodes.
type Edge struct {
	From, To int32
	Rule     int32 // in Program.Rules
	Kind     Relation
	Tags     Tags
}

// Module returns the module that a node belongs to.
func (g *Graph) Module(node int32) *ldl.Module { return g.Program.Modules[g.Nodes[node].Module] }

// Attributes returns the range of nodes that are the attributes of a store, a schema or a function.
func (g *Graph) Attributes(owner int32) (first, end int32) {
	for end = owner + 1; int(end) < len(g.Nodes) && g.Nodes[end].Kind == Attribute; {
		end++
	}
	return owner + 1, end
}

// IDs returns a distinct name for each node: a module's id, and below it a path such as total.a_in1.COST.
func (g *Graph) IDs() []string {
	ids, taken := make([]string, len(g.Nodes)), make(map[string]int, len(g.Nodes))
	for _, module := range g.Program.Modules {
		taken[module.ID] = 1
	}
	for i, node := range g.Nodes {
		if node.Parent == None {
			ids[i] = g.Module(int32(i)).ID
			continue
		}
		name := node.Label
		if node.Kind == Condition || node.Kind == Constant || node.Infix {
			name = node.Kind.String()
		}
		base := ids[node.Parent] + "." + name
		if node.Kind == Rule {
			base = g.Module(int32(i)).ID + "." + name
		}
		for ids[i] = base; taken[ids[i]] > 0; {
			taken[base]++
			ids[i] = base + "#" + strconv.Itoa(taken[base])
		}
		taken[ids[i]] = 1
	}
	return ids
}
