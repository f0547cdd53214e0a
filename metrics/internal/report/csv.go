package report

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"
	"strings"

	"millrace/internal/measure"
)

// CSV writes a record for each figure, unrounded, which suits a pivot table. Each piece of advice, and each change, counts 1.
func CSV(w io.Writer, designs []Design) error {
	records := [][]string{{"design", "kind", "id", "label", "measure", "value"}}
	for _, d := range designs {
		add := func(s Subject, measures []measure.Measure) {
			for i, figure := range s.Values {
				if !math.IsNaN(figure) {
					value := strconv.FormatFloat(figure, 'f', -1, 64)
					records = append(records, []string{inert(d.title()), s.Kind, inert(s.ID), inert(s.Label), measures[i].Key, value})
				}
			}
		}
		add(Subject{Kind: "overall", Values: d.Overall}, measure.Architecture)
		add(Subject{Kind: "overall", Values: d.Totals()}, measure.Counts)
		for _, module := range d.Modules {
			add(module, measure.Architecture)
		}
		for _, process := range d.Processes {
			add(process, measure.Counts)
			for _, task := range process.scripts() {
				add(Subject{ID: task, Kind: "task", Values: []float64{process.Shares[task]}}, []measure.Measure{measure.Share})
			}
		}
		records = append(records, d.externalRecords()...)
		for _, a := range d.Advice {
			records = append(records, []string{inert(d.title()), "advice", inert(a.ID), inert(a.Message), a.Code, "1"})
		}
		for _, c := range d.Changes {
			records = append(records, []string{inert(d.title()), "change", inert(c.ID), inert(c.Label), string(c.How), "1"})
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// inert puts an apostrophe before text that a spreadsheet would take for a formula.
func inert(text string) string {
	if trimmed := strings.TrimSpace(text); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") {
		return "'" + text
	}
	return text
}
