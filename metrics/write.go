package metrics

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"millrace/internal/compare"
	"millrace/metrics/internal/report"
)

// Write writes a report on one design, or on several side by side, as "text", "json", "html", "markdown" or "csv".
// Each design after the first is compared with the first.
func Write(ctx context.Context, w io.Writer, format string, reports ...*Report) error {
	designs := make([]report.Design, len(reports))
	for i, r := range reports {
		designs[i] = r.figures()
		if first := reports[0].scenario; i > 0 && first != nil && r.scenario != nil {
			designs[i].Compared, designs[i].Changes = true, compare.Scenarios(first, r.scenario)
		}
		if format != "text" || len(reports) == 1 {
			designs[i].Advice = r.advise(ctx)
		}
		if format == "html" {
			designs[i].Graph, designs[i].Scenario, designs[i].Origins = r.graph(), r.scenario, r.origins()
		}
	}
	if ctx.Err() != nil {
		return errors.New("cancelled")
	}
	switch format {
	case "json":
		return writeJSON(w, reports, designs)
	case "text":
		return report.Text(w, designs)
	case "html":
		return report.HTML(ctx, w, designs)
	case "markdown":
		return report.Markdown(w, designs)
	case "csv":
		return report.CSV(w, designs)
	}
	return fmt.Errorf("a report cannot be written as %s: choose text, json, html, markdown or csv", format)
}

// Values lists size, length, complexity, cohesion, coupling and dependency. A store's cohesion is NaN.
func (m Measures) Values() []float64 {
	cohesion := math.NaN()
	if m.Cohesion != nil {
		cohesion = *m.Cohesion
	}
	return []float64{float64(m.Size), float64(m.Length), m.Complexity, cohesion, float64(m.Coupling), float64(m.Dependency)}
}

// Values lists the counts from BN to CAC, in the order of their fields.
func (p Process) Values() []float64 {
	var values []float64
	for _, n := range []int{p.BN, p.JN, p.LN, p.LNAll, p.SN, p.RSN, p.RbRN, p.ION, p.IONAll, p.CAC} {
		values = append(values, float64(n))
	}
	return values
}

func (r *Report) figures() report.Design {
	design := report.Design{Name: r.Name, Overall: r.Overall.Values(), Nodes: r.nodes, Edges: r.edges, Run: r.run}
	for _, m := range r.Modules {
		kind := "activity"
		if m.Store {
			kind = "store"
		}
		design.Modules = append(design.Modules, report.Subject{ID: m.ID, Label: m.Label, Kind: kind, Values: m.Values()})
	}
	for _, p := range r.Processes {
		design.Processes = append(design.Processes, report.Subject{ID: p.ID, Label: p.Label, Kind: "process", Values: p.Values(), Shares: p.CA})
	}
	return design
}
