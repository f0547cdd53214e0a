package design

import (
	"slices"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/kinds"
	"millrace/model"
)

// Below this zoom only tasks and arrows are drawn.
const detailZoom = 0.25

// Shape returns the task's bare shape, grown on every side.
func (n *Node) Shape(grow float64) draw.Item {
	if n.IsNote {
		return draw.Item{Shape: draw.Box, Rect: n.Box().Grow(grow), Radius: 3 + grow}
	}
	switch n.form {
	case gatewayForm:
		return draw.Item{Shape: draw.Diamond, Rect: n.Box().Grow(grow * 1.4)}
	case eventForm:
		return draw.Item{Shape: draw.Ellipse, Rect: n.Box().Grow(grow)}
	}
	return draw.Item{Shape: draw.Box, Rect: n.Box().Grow(grow), Radius: 10 + grow}
}

// Items draws the task with its annotation and its store. A fault, if any, adds a badge.
func (n *Node) Items() []draw.Item {
	if n.IsNote {
		return n.freeNoteItems()
	}
	shape := n.Shape(0)
	shape.Fill, shape.Stroke, shape.Width = draw.Surface, draw.Border, 1.25
	if n.Kind == kinds.Opaque {
		shape.Fill, shape.Stroke, shape.Dash = draw.Sunken, draw.Warning, draw.Dashed
	}
	n.figures.task.tint(&shape)
	if n.fault == model.Error {
		shape.Stroke = draw.Danger
	}
	items := own(n.notation.body(n, shape), TaskPart.ID(n.ID), 0)
	items = append(items, own(n.noteItems(), NotePart.ID(n.ID), detailZoom)...)
	items = append(items, own(n.storeItems(), StorePart.ID(n.ID), detailZoom)...)
	if n.Store != "" && n.storeFault != "" {
		items = append(items, badge(draw.Pt(n.cylinder().Right(), n.cylinder().Y+4), n.storeFault, StorePart.ID(n.ID))...)
	}
	return append(n.withFigures(items), n.badge()...)
}

// Chosen draws the outline of a chosen task, with its figure and its badge again on top.
func (n *Node) Chosen() []draw.Item {
	shape := n.Shape(0)
	shape.Stroke, shape.Width = draw.Accent, 2
	return slices.Concat([]draw.Item{shape}, n.boundaryItems(), n.taskFigure(), n.badge())
}

func (n *Node) badge() []draw.Item {
	if n.fault == "" {
		return nil
	}
	corner := draw.Pt(n.Box().Right()-3, n.Box().Y+3)
	if n.form != taskForm {
		corner = n.Center.Add(draw.Pt(17, -17))
	}
	return badge(corner, n.fault, TaskPart.ID(n.ID))
}

func own(items []draw.Item, id string, minZoom float64) []draw.Item {
	for i := range items {
		items[i].ID, items[i].MinZoom = id, minZoom
	}
	return items
}

// badge marks a fault by shape as well as by colour: a disc for an error, a diamond for a warning.
func badge(at draw.Point, fault model.Severity, id string) []draw.Item {
	mark := draw.Item{Shape: draw.Ellipse, Rect: draw.Around(at, 20, 20), Fill: draw.Danger, Stroke: draw.Paper, Width: 1.5}
	if fault != model.Error {
		mark.Shape, mark.Rect, mark.Fill = draw.Diamond, mark.Rect.Grow(2), draw.Warning
	}
	return own([]draw.Item{mark, draw.Label("!", mark.Rect, nameFont, draw.OnAccent, draw.Center)}, id, 0)
}

func (n *Node) noteItems() []draw.Item {
	if len(n.note) == 0 {
		return nil
	}
	box, end := n.noteBox(), draw.Pt(n.Box().X+24, n.Box().Y)
	if n.form != taskForm {
		end = n.Center.Sub(draw.Pt(gatewaySize/4+1, gatewaySize/4+1)) // on the edge of an event too
	}
	foot := draw.Pt(box.X+7, box.Bottom())
	items := []draw.Item{
		{Shape: draw.Line, Points: []draw.Point{draw.Pt(foot.X, box.Y), box.Min(), draw.Pt(box.X, foot.Y), foot}, Stroke: draw.Border},
		{Shape: draw.Line, Points: []draw.Point{foot, end}, Stroke: draw.Wire, Dash: draw.Dotted},
	}
	for i, line := range n.note {
		row := draw.XYWH(box.X+noteIndent, box.Y+3+smallFont.LineHeight()*float64(i), box.W-noteIndent, smallFont.LineHeight())
		if line.key != "" {
			items = append(items, draw.Label(line.key, row, smallFont, draw.Muted, draw.Left))
			indent := typeset.Width(line.key+" ", smallFont)
			row.X, row.W = row.X+indent, row.W-indent
		}
		items = append(items, draw.Label(line.text, row, smallFont, draw.Ink, draw.Left))
	}
	return items
}

// StoreShape returns the bare shape of the task's store.
func (n *Node) StoreShape() draw.Item { return draw.Item{Shape: draw.Cylinder, Rect: n.cylinder()} }

func (n *Node) cylinder() draw.Rect {
	return draw.XYWH(n.below().Center().X-storeWidth/2, n.below().Y, storeWidth, storeHeight)
}

func (n *Node) storeItems() []draw.Item {
	if n.Store == "" || n.form != taskForm {
		return nil
	}
	store, room := n.StoreShape(), n.below()
	store.Fill, store.Stroke, store.Width = draw.Sunken, draw.Wire, 1.1
	n.figures.store.tint(&store)
	ends := []draw.Point{draw.Pt(room.Center().X, room.Y), draw.Pt(room.Center().X, n.Box().Bottom())}
	if n.writes {
		ends[0], ends[1] = ends[1], ends[0]
	}
	return append([]draw.Item{{Shape: draw.Line, Points: ends, Stroke: draw.Wire, Dash: draw.Dotted, Head: draw.Arrow}, store},
		typeset.Block(n.storeName, n.StoreNameBox(), captionFont, draw.Ink, draw.Center)...)
}
