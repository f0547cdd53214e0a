package metrics

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"millrace/internal/archgraph"
	"millrace/ldlgen"
	"millrace/metrics/internal/report"
)

// Write writes a report on one design, or on several side by side, as "text", "json", "html", "markdown" or "csv".
func Write(ctx context.Context, w io.Writer, format string, reports ...*Report) error {
	if format == "json" {
		return writeJSON(w, reports)
	}
	designs := make([]report.Design, len(reports))
	for i, r := range reports {
		designs[i] = r.figures()
	}
	switch format {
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
	design := report.Design{Name: r.Name, Overall: r.Overall.Values()}
	if r.plan != nil {
		design.Graph = archgraph.Build(ldlgen.Rules(r.plan))
	}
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

type moduleJSON struct {
	Label string `json:"label"`
	Store bool   `json:"store"`
	Measures
}

type reportJSON struct {
	Name         string `json:"name"`
	Architecture struct {
		Overall Measures              `json:"overall"`
		Modules map[string]moduleJSON `json:"modules"`
		Nodes   int                   `json:"nodes"`
		Edges   int                   `json:"edges"`
	} `json:"architecture"`
	Processes map[string]Process `json:"processes"`
	Advice    [0]struct{}        `json:"advice"`
}

func writeJSON(w io.Writer, reports []*Report) error {
	designs := make([]reportJSON, len(reports))
	for i, r := range reports {
		d := &designs[i]
		d.Name, d.Processes = r.Name, map[string]Process{}
		d.Architecture.Overall, d.Architecture.Modules = r.Overall, map[string]moduleJSON{}
		d.Architecture.Nodes, d.Architecture.Edges = r.nodes, r.edges
		for _, m := range r.Modules {
			d.Architecture.Modules[m.ID] = moduleJSON{m.Label, m.Store, m.Measures}
		}
		for _, p := range r.Processes {
			d.Processes[p.ID] = p
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if len(designs) == 1 {
		return encoder.Encode(designs[0])
	}
	return encoder.Encode(map[string][]reportJSON{"designs": designs})
}
