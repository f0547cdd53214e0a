package design

import (
	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
)

// Figure is a number pinned to a task or a store, which takes its tint.
type Figure struct {
	Text string
	Tint Tint
	icon string
}

// Tint is a colour with the softer one that goes under it.
type Tint struct{ Strong, Soft draw.Color }

// Lit is the tint of what a measure has counted.
var Lit = Tint{draw.Accent, draw.AccentSoft}

// Heats are the tints of a heat map, from the best figures to the worst.
var Heats = []Tint{{draw.Success, draw.SuccessSoft}, {draw.Warning, draw.WarningSoft}, {draw.Danger, draw.DangerSoft}}

// Highlight is figures on a drawing, by the id of a task or a store.
type Highlight struct {
	Figures map[string]Figure
	DimRest bool // fade the tasks without one
}

// figures is the part of a Highlight that falls on one node.
type figures struct {
	task, store Figure
	failed      Figure // beside the count of a part of the events diagram
	dim         bool
}

func (m Marks) on(n *Node) figures {
	h := m.Highlight
	f := figures{task: h.Figures[n.ID], store: h.Figures[n.Store]}
	if mark, ok := m.Steps[n.ID]; ok && f.task.Text == "" {
		if f.task = mark.figure(); n.form != taskForm && mark.Text == "" { // there is room for the icon only
			f.task.Text = ""
		}
	}
	if mark, ok := m.Events.Parts[n.ID]; ok && f.task == (Figure{}) {
		f.task, f.failed = mark.figures()
	}
	f.dim = h.DimRest && f == figures{} && edit.IsData(n.ID)
	return f
}

func (f Figure) tint(shape *draw.Item) {
	if f != (Figure{}) {
		shape.Fill, shape.Stroke = f.Tint.Soft, f.Tint.Strong
	}
}

func (f Figure) width() float64 {
	switch {
	case f.icon == "":
		return max(22, typeset.Width(f.Text, nameFont)+14)
	case f.Text == "":
		return 18
	}
	return typeset.Width(f.Text, smallBold) + 26
}

// pill writes the figure, with the middle of its left end at a point.
func (f Figure) pill(at draw.Point, id string) []draw.Item {
	if f == (Figure{}) {
		return nil
	}
	if f.icon != "" {
		box := draw.XYWH(at.X, at.Y-9, f.width(), 18)
		return own([]draw.Item{
			{Rect: box, Radius: 9, Fill: f.Tint.Strong, Stroke: draw.Paper, Width: 1.5},
			{Shape: draw.Icon, Text: f.icon, Stroke: draw.OnAccent, Rect: draw.XYWH(box.X+3, box.Y+3, 12, 12)},
			draw.Label(f.Text, draw.XYWH(box.X+18, box.Y, max(0, box.W-18), box.H), smallBold, draw.OnAccent, draw.Left),
		}, id, 0)
	}
	box := draw.XYWH(at.X, at.Y-10, f.width(), 20)
	return own([]draw.Item{
		{Rect: box, Radius: 10, Fill: f.Tint.Strong, Stroke: draw.Paper, Width: 1.5},
		draw.Label(f.Text, box, nameFont, draw.OnAccent, draw.Center),
	}, id, 0)
}

// withFigures adds the node's figures to its items, or fades them.
func (n *Node) withFigures(items []draw.Item) []draw.Item {
	for i := range items {
		items[i].Dim = n.figures.dim
	}
	if n.Store != "" && n.form == taskForm {
		items = append(items, n.figures.store.pill(draw.Pt(n.cylinder().Right()-5, n.cylinder().Bottom()-12), StorePart.ID(n.ID))...)
	}
	return append(items, n.taskFigure()...)
}

// taskFigure sits at the lower left, since the exits have the right.
func (n *Node) taskFigure() []draw.Item {
	corner := draw.Pt(n.Box().X-8, n.Box().Bottom())
	if n.bounded { // the markers and the boundary event have the bottom edge
		corner = draw.Pt(n.Box().Right()-14-n.figures.task.width(), n.Box().Y)
	}
	if n.form != taskForm {
		corner = n.Center.Add(draw.Pt(-11-n.figures.task.width(), 17))
	}
	beside := draw.Pt(n.Box().X-8, n.Box().Bottom())
	if n.form != taskForm {
		beside = n.Center.Add(draw.Pt(11, 17))
	}
	return append(n.figures.task.pill(corner, TaskPart.ID(n.ID)), n.figures.failed.pill(beside, TaskPart.ID(n.ID))...)
}
