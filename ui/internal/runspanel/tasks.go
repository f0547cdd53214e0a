package runspanel

import (
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2/container"

	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/internal/run/history"
	"millrace/internal/words"
	"millrace/model"
	"millrace/ui/internal/look"
)

// newTasks is the page of each task's rows.
func newTasks(p *Panel) *page {
	grid, none := look.NewGrid(), look.Empty("table", "No process has committed in this run, so no rows are counted.")
	table := look.Pad(2, 0, look.Dense(grid.Table))
	columns := []look.GridColumn{{Name: "Task"}, {Name: "In", Numeric: true}, {Name: "Out", Numeric: true}, {Name: "Rejected", Numeric: true}, {Name: "Exits"}, {Name: "Process"}}
	count := func(n int64) look.Cell { return look.Cell{Text: words.Number(n), Faint: n == 0} }
	var last *history.Detail
	var lastRows history.Rows
	content := container.NewStack(none, table)
	return &page{title: "Tasks", content: content, show: func(d *history.Detail) {
		if d == last && d.Rows == lastRows { // or the grid would lose its place
			return
		}
		last, lastRows = d, d.Rows
		totals, scenario := d.Totals(), p.shell.Design().Scenario
		look.SetVisible(none, len(totals) == 0)
		look.SetVisible(table, len(totals) > 0)
		look.Arrange(content, content.Size())
		grid.Set(columns, len(totals), func(row, column int) look.Cell {
			t := totals[row]
			process := edit.Label(t.Process, edit.Get(scenario, "processes", t.Process))
			return []look.Cell{{Text: t.Name}, count(t.In), count(t.Out), count(t.Rejected), {Text: sideExits(scenario, t)}, {Text: process, Faint: true}}[column]
		})
		grid.OnRow = func(row int) { p.goTo(totals[row].ID, "") }
	}}
}

func sideExits(scenario *model.Scenario, t history.Total) string {
	rest := maps.Clone(t.Exits)
	var parts []string
	add := func(port, label string) {
		if port != plan.Main && rest[port] > 0 {
			parts = append(parts, label+": "+words.Number(rest[port]))
		}
		delete(rest, port)
	}
	for _, exit := range edit.Exits(edit.Tasks(scenario, t.Process).Get(t.ID)) {
		add(exit.Port, exit.Label)
	}
	for _, port := range slices.Sorted(maps.Keys(rest)) { // those that the design no longer has
		add(port, port)
	}
	return strings.Join(parts, ", ")
}
