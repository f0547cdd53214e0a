package design

import (
	"cmp"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
	"millrace/internal/plan"
)

// Tokens is how a simulation of a process stands.
type Tokens struct {
	Process string
	Step    int
	Piles   []Pile
	Enabled []string // the tasks that can fire
	// Steps is how the steps of the control flow stand. Piles and Enabled may name steps too, by their keys, whatever Process is.
	Steps map[string]StepMark
}

// Pile is the rows that have left an exit and rest before a task, or in its target.
type Pile struct {
	From, Port, To string
	Rows           int
	Stuck          bool
}

// TokenItems draws a simulation over the scene: a count on each arrow that holds rows, and a mark on each task that can fire.
func (d *Drawing) TokenItems(tokens *Tokens) (items []draw.Item) {
	if tokens == nil || tokens.Process != d.Process && edit.IsData(d.Process) {
		return nil
	}
	const size = 18
	for _, id := range tokens.Enabled {
		if n := d.byID[id]; n != nil {
			disc := draw.Around(n.Box().Min(), size, size)
			if n.form != taskForm {
				disc = draw.Around(n.Center.Sub(draw.Pt(17, 17)), size, size)
			}
			items = append(items, draw.Item{Shape: draw.Ellipse, Rect: disc, Fill: draw.AccentSoft, Stroke: draw.Accent},
				draw.Item{Shape: draw.Icon, Rect: disc.Grow(-3), Text: "play", Stroke: draw.Accent})
		}
	}
	before := map[string][]Pile{}
	for _, pile := range tokens.Piles {
		before[pile.To] = append(before[pile.To], pile)
	}
	for _, a := range d.Arrows {
		rows, fill, mark := 0, draw.Accent, ""
		for _, pile := range before[a.To] {
			if pile.From != a.From.Task || !strings.EqualFold(cmp.Or(pile.Port, plan.Main), a.From.Port) {
				continue
			}
			if rows += pile.Rows; pile.Stuck {
				fill, mark = draw.Danger, " !"
			}
		}
		if rows == 0 || len(a.Path) < 2 {
			continue
		}
		count := shortCount(int64(rows)) + mark
		width := max(size+2, typeset.Width(count, smallBold)+10)
		pill := draw.Around(draw.Along(a.Path, max(0.45, 1-(width/2+14)/draw.Length(a.Path))).Add(draw.Pt(0, 5)), width, size+2) // low, to clear the name of the exit
		items = append(items, draw.Item{Rect: pill, Radius: pill.H / 2, Fill: fill, Stroke: draw.Paper, Width: 1.5}, draw.Label(count, pill, smallBold, draw.OnAccent, draw.Center))
	}
	return items
}
