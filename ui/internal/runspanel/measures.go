package runspanel

import (
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/external"
	"millrace/internal/run/history"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// newMeasures is the page of the external measures, of the whole run and of each process.
func newMeasures(p *Panel) *page {
	grid, note := look.NewGrid(), look.NewText("", look.Small, draw.Muted, look.Elided)
	table := look.Column(0, look.Grow(look.Pad(2, 0, look.Dense(grid.Table))), look.Pad(12, 1, note))
	none := look.Empty("chart", "Time, throughput, latency, disk and memory show here when a run ends.")
	columns := []look.GridColumn{{Name: "Process"}}
	for _, kind := range external.Kinds {
		columns = append(columns, look.GridColumn{Name: kind.Short, Numeric: true})
	}
	var last *history.Detail
	content := container.NewStack(none, table)
	return &page{title: "Measures", content: content, show: func(d *history.Detail) {
		if d == last { // or the grid would lose its place
			return
		}
		last = d
		record := d.Measured(p.shell.Design().Scenario)
		look.SetVisible(none, record == nil)
		if look.SetVisible(table, record != nil); record == nil {
			look.Arrange(content, content.Size())
			return
		}
		lines := []external.Process{{Label: "Whole run", Measures: record.Overall}}
		if len(record.Processes) > 1 {
			lines = append(lines, record.Processes...)
		}
		note.Set(record.Signs(), draw.Muted)
		look.Arrange(content, content.Size())
		grid.Set(columns, len(lines), func(row, column int) look.Cell {
			text := lines[row].Label
			if column > 0 {
				text = external.Kinds[column-1].Text(lines[row].Measures)
			}
			return look.Cell{Text: text, Faint: text == external.Absent, Lit: row == 0}
		})
		grid.OnRow = func(row int) {
			if _, exists := p.currentDesign().Processes[lines[row].ID]; exists {
				p.shell.Select(shell.Selection{Process: lines[row].ID})
			}
		}
	}}
}
