// Package markingpanel shows the rows in one place of the Petri net.
package markingpanel

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/expr"
	"millrace/internal/words"
	"millrace/simulate"
	"millrace/ui/internal/look"
)

// Title is the name of the panel's tab.
const Title = "Marking"

// Panel is a heading over a grid of rows.
type Panel struct {
	Content fyne.CanvasObject

	name, summary *look.Text
	grid          *look.Grid
	rows, advice  fyne.CanvasObject
}

// New returns a panel that shows no place yet.
func New() *Panel {
	p := &Panel{
		name: look.NewText("", look.Bold, draw.Ink, look.Natural), summary: look.NewText("", look.Body, draw.Muted, look.Elided),
		grid: look.NewGrid(), advice: look.Empty("net", "Click a place in the Petri net view to see its rows."),
	}
	p.rows = look.Column(0, look.Pad(10, 4, look.Row(8, p.name, look.Grow(p.summary))), look.Grow(p.grid.Table))
	p.Content = container.NewStack(p.advice, p.rows)
	p.Clear()
	return p
}

// Clear shows no place.
func (p *Panel) Clear() {
	p.rows.Hide()
	p.advice.Show()
}

// Show lists the first rows of a place that holds some number of tokens.
func (p *Panel) Show(place simulate.Place, tokens int, marking simulate.Marking) {
	p.name.Set(words.Clip(place.Name, 40), draw.Ink)
	p.summary.Set(summary(place, tokens, marking), draw.Muted)
	var columns []look.GridColumn
	var notes []func(row int) string // the columns of our own, before the row's
	if slices.ContainsFunc(marking.Stuck, func(why string) bool { return why != "" }) {
		columns = append(columns, look.GridColumn{Name: "Stuck because"})
		notes = append(notes, func(row int) string { return marking.Stuck[row] })
	}
	if slices.ContainsFunc(marking.Counts, func(n int) bool { return n > 1 }) {
		columns = append(columns, look.GridColumn{Name: "Tokens", Numeric: true})
		notes = append(notes, func(row int) string { return words.Number(int64(marking.Counts[row])) + " ×" })
	}
	for _, column := range marking.Columns {
		t, _ := expr.ParseType(column.Type)
		columns = append(columns, look.GridColumn{Name: column.Name, Detail: column.Type, Numeric: t.IsNumber()})
	}
	p.grid.Set(columns, len(marking.Rows), func(row, column int) look.Cell {
		if column < len(notes) {
			return look.Cell{Text: notes[column](row)}
		}
		if value := marking.Rows[row][column-len(notes)]; value != nil {
			return look.Cell{Text: *value}
		}
		return look.Cell{Text: "NULL", Faint: true}
	})
	p.advice.Hide()
	p.rows.Show()
	p.Content.Refresh()
}

func summary(place simulate.Place, tokens int, marking simulate.Marking) string {
	text := words.Count(tokens, "row")
	switch {
	case tokens == 0:
		return "no rows at this step"
	case place.Table:
		text += " to look up"
	case place.Pending:
		text += " to write"
	}
	listed := 0
	for _, n := range marking.Counts {
		listed += n
	}
	if listed < tokens {
		text += "; the first " + words.Number(int64(listed)) + " are shown"
	}
	return text
}
