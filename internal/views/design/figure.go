package design

import (
	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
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
	dim         bool
}

func (h Highlight) on(n *Node) figures {
	f := figures{task: h.Figures[n.ID], store: h.Figures[n.Store]}
	f.dim = h.DimRest && f == figures{}
	return f
}

func (f Figure) tint(shape *draw.Item) {
	if f.Text != "" {
		shape.Fill, shape.Stroke = f.Tint.Soft, f.Tint.Strong
	}
}

func (f Figure) width() float64 { return max(22, typeset.Width(f.Text, nameFont)+14) }

// pill writes the figure, with the middle of its left end at a point.
func (f Figure) pill(at draw.Point, id string) []draw.Item {
	if f.Text == "" {
		return nil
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
	if n.Store != "" && !n.gateway {
		items = append(items, n.figures.store.pill(draw.Pt(n.cylinder().Right()-5, n.cylinder().Bottom()-12), StorePart.ID(n.ID))...)
	}
	return append(items, n.taskFigure()...)
}

// taskFigure sits at the lower left, since the exits have the right.
func (n *Node) taskFigure() []draw.Item {
	corner := draw.Pt(n.Box().X-8, n.Box().Bottom())
	if n.gateway {
		corner = n.Center.Add(draw.Pt(-11-n.figures.task.width(), 17))
	}
	return n.figures.task.pill(corner, TaskPart.ID(n.ID))
}
