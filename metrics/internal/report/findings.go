package report

import (
	"cmp"
	"slices"

	"millrace/internal/advice"
	"millrace/internal/measure"
)

// Advice is a piece of advice with the overall measures that it would lead to.
type Advice struct {
	advice.Advice
	Before, After []float64 // by measure.Architecture; nil when it was not tried
}

// Effect says what applying the advice does.
func (a Advice) Effect() string {
	switch {
	case a.Action == "":
		return ""
	case a.After == nil:
		return a.Action + "."
	}
	return a.Action + ": " + measure.Moves(a.Before, a.After) + "."
}

// Origin is the lineage of a target.
type Origin struct {
	Store   string
	Open    bool // shown unfolded
	Columns []ColumnOrigin
}

// ColumnOrigin lists the source columns of a target's column, by the part that they play.
type ColumnOrigin struct{ Name, Feeds, Decides, Unknown string }

func changeTables(designs []Design) (tables []table) {
	for _, d := range designs {
		if !d.Compared {
			continue
		}
		t := table{Title: "From " + designs[0].title() + " to " + d.title(), Header: []string{"Task or store", "Kind", "Change", "Settings"}, Labels: 4}
		for _, c := range d.Changes {
			t.Rows = append(t.Rows, []cell{{Text: c.Label}, {Text: c.Kind}, {Text: string(c.How)}, {Text: c.Detail("; ")}})
		}
		if t.Rows == nil {
			t.Note = "They have the same tasks and stores."
		}
		tables = append(tables, t)
	}
	return tables
}

type chart struct {
	Title string
	Bars  []bar
}

type bar struct {
	Label string
	cell
}

const barsInChart = 8

// charts ranks the modules by each measure that is summed.
func (d Design) charts() (charts []chart) {
	for i, m := range measure.Architecture {
		if m.Key != "size" && m.Key != "complexity" && m.Key != "coupling" || len(d.Modules) < 2 {
			continue
		}
		ranked := slices.SortedStableFunc(slices.Values(d.Modules), func(a, b Subject) int { return cmp.Compare(b.Values[i], a.Values[i]) })
		c := chart{Title: m.Title}
		for _, module := range ranked[:min(len(ranked), barsInChart)] {
			c.Bars = append(c.Bars, bar{module.Label, figure(m, module.Values[i], ranked[0].Values[i])})
		}
		charts = append(charts, c)
	}
	return charts
}
