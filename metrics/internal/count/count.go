// Package count takes the five measures of an Architecture Graph at its attribute level.
package count

import (
	"millrace/internal/archgraph"
	"millrace/internal/ldl"
)

// Module is the counts that one module's measures are made of.
type Module struct {
	Size, Length, Dependency, Coupling int
	Inside, Crossing                   int // edges within the module, and to or from another
	Functionality                      int // conditions and functions
	Attributes, Related                int // of the input and output schemata: all, and those that the functionality involves
}

// Complexity counts an edge between two modules as half an edge of each.
func (m Module) Complexity() float64 { return float64(m.Inside) + float64(m.Crossing)/2 }

// Cohesion is the share of the attributes that are involved, for each condition or function.
func (m Module) Cohesion() float64 {
	if m.Functionality == 0 || m.Attributes == 0 {
		return 0
	}
	return float64(m.Related) / float64(m.Functionality*m.Attributes)
}

// Modules counts each module of the graph's program.
func Modules(g *archgraph.Graph) []Module {
	modules := make([]Module, len(g.Program.Modules))
	related := relatedAttributes(g)
	for i, node := range g.Nodes {
		m := &modules[node.Module]
		switch node.Kind {
		case archgraph.Activity, archgraph.Program, archgraph.Rule:
			continue
		case archgraph.Condition, archgraph.Function:
			if !node.Collects {
				m.Functionality++
			}
		case archgraph.Attribute:
			if node.Role == ldl.Input || node.Role == ldl.Output {
				if m.Attributes++; related[i] {
					m.Related++
				}
			}
		}
		m.Size++
	}
	for _, e := range g.Edges {
		from, to := &modules[g.Nodes[e.From].Module], &modules[g.Nodes[e.To].Module]
		switch {
		case isScaffolding(g, e):
		case from == to:
			from.Inside++
		default:
			from.Crossing++
			to.Crossing++
			if e.Kind == archgraph.Provider {
				from.Coupling++
				to.Coupling++
			}
		}
	}
	measureLengths(g, modules)
	return modules
}

// isScaffolding reports whether an edge only says where a program, a rule or a predicate belongs.
func isScaffolding(g *archgraph.Graph, e archgraph.Edge) bool {
	kind := g.Nodes[e.To].Kind
	return e.Kind == archgraph.PartOf && kind != archgraph.Attribute && kind != archgraph.Condition && kind != archgraph.Constant
}

// relatedAttributes marks the attributes that a regulator touches, those that provide for one of them within
// their activity, and those that a function's result or a bag provides for. One that only passes through is unmarked.
func relatedAttributes(g *archgraph.Graph) []bool {
	var touched, made []int32
	for _, e := range g.Edges {
		if e.Kind == archgraph.Regulator {
			touched = append(touched, e.From, e.To)
		}
		if g.Nodes[e.From].Collects {
			made = append(made, e.To)
		} else if g.Nodes[e.From].Returns {
			made = append(made, e.From)
		}
	}
	inside := archgraph.NewLinks(len(g.Nodes), func(add func(from, to int32)) {
		for _, e := range g.Edges {
			if e.Kind == archgraph.Provider && g.Nodes[e.From].Module == g.Nodes[e.To].Module {
				add(e.From, e.To)
			}
		}
	})
	related := inside.Reversed().Reach(touched...)
	for i, reached := range inside.Reach(made...) {
		related[i] = related[i] || reached
	}
	return related
}
