// Package metrics measures the design of a scenario and writes reports on it.
// docs/measures.md defines each measure.
package metrics

import (
	"millrace/internal/archgraph"
	"millrace/internal/plan"
	"millrace/ldlgen"
	"millrace/metrics/internal/count"
)

// Report is the measures of one design.
type Report struct {
	// Name heads the design in what Write writes. It starts as the scenario's name.
	Name      string
	Overall   Measures
	Modules   []Module
	Processes []Process

	// The graph is built again for a report's pictures, since it is far larger than its measures.
	plan         *plan.Plan
	nodes, edges int
}

// Measures are counted on the Architecture Graph.
type Measures struct {
	Size       int      `json:"size"`
	Length     int      `json:"length"`
	Complexity float64  `json:"complexity"`
	Cohesion   *float64 `json:"cohesion"` // nil for a store
	Coupling   int      `json:"coupling"`
	Dependency int      `json:"dependency"`
}

// Module is the measures of a store or an activity.
type Module struct {
	ID, Label string
	Store     bool
	Measures
}

// Of measures a compiled scenario. One with faults is measured as far as it could be understood.
func Of(p *plan.Plan) *Report {
	report := ofGraph(archgraph.Build(ldlgen.Rules(p)))
	report.plan = p
	for _, process := range p.Processes {
		report.Processes = append(report.Processes, countProcess(process))
	}
	return report
}

func ofGraph(g *archgraph.Graph) *Report {
	report := &Report{Name: g.Program.Name, nodes: len(g.Nodes), edges: len(g.Edges)}
	overall, activities, cohesion := &report.Overall, 0, 0.0
	for i, counts := range count.Modules(g) {
		source := g.Program.Modules[i]
		m := Module{source.ID, source.Label, source.IsStore(), Measures{
			Size: counts.Size, Length: counts.Length, Complexity: counts.Complexity(), Coupling: counts.Coupling, Dependency: counts.Dependency,
		}}
		if !m.Store {
			own := counts.Cohesion()
			m.Cohesion, activities, cohesion = &own, activities+1, cohesion+own
		}
		overall.Size += m.Size
		overall.Complexity += m.Complexity
		overall.Coupling += m.Coupling
		overall.Length, overall.Dependency = max(overall.Length, m.Length), max(overall.Dependency, m.Dependency)
		report.Modules = append(report.Modules, m)
	}
	cohesion /= float64(max(1, activities))
	overall.Cohesion = &cohesion
	return report
}
