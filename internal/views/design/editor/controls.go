package editor

import (
	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/edit"
	"millrace/internal/views/design"
)

// Sizes in the viewport.
const (
	handleSize = 12.0
	buttonSize = 26.0
)

const (
	deleteIcon = "trash"
	// Below this zoom, handles and the pad would bury the tasks.
	controlZoom = 0.3
)

// handle is the dot of an exit. Those after the first sit side by side at the bottom.
func (e *Editor) handle(n *design.Node, exit int) draw.Item {
	size, port := handleSize/max(0.6, min(1.5, e.zoom())), n.Exits[exit].Port
	at := n.Outlet(port).At
	if exit > 0 {
		at = at.Add(draw.Pt((size+2)*(float64(exit)-float64(len(n.Exits))/2), -2))
	}
	return draw.Item{Shape: draw.Ellipse, Rect: draw.Around(at, size, size), Fill: draw.Accent, Stroke: draw.Surface, Width: 1.5,
		ID: exitPart.ID(edit.Source{Task: n.ID, Port: port}.String())}
}

// onHandles makes a pointer hit a handle even before it shows, so that a quick hand connects and does not move.
func (e *Editor) onHandles(p gesture.Pointer) gesture.Pointer {
	if part, _ := design.ParseID(p.Hit); part == padPart || e.zoom() < controlZoom {
		return p
	}
	if a := e.Arrow(); a != nil && e.active == nil && e.preview == nil && e.nearEnd(a, p.At) {
		p.Hit = a.ID
		return p
	}
	e.scene.Visit(draw.Around(p.At, 4*handleSize, 4*handleSize), func(it *draw.Item) {
		if n := e.nodeAt(it.ID); n != nil {
			for i := range n.Exits {
				if dot := e.handle(n, i); dot.Rect.Grow(1).Contains(p.At) {
					p.Hit = dot.ID
				}
			}
		}
	})
	return p
}

// handles are the dots from which arrows are drawn: solid for the first exit, hollow for the others.
func (e *Editor) handles(n *design.Node) []draw.Item {
	if e.zoom() < controlZoom {
		return nil
	}
	var items, tip []draw.Item
	for i, exit := range n.Exits {
		dot := e.handle(n, i)
		if i > 0 {
			dot.Fill, dot.Stroke, dot.Rect = draw.Surface, draw.Accent, dot.Rect.Grow(-1)
		}
		if dot.ID == e.hover.Hit {
			dot.Rect = dot.Rect.Grow(2)
			text := "Drag to connect, or click to add a " + e.Sheet().Noun()
			if exit.Label != "" {
				text = exit.Label + ": drag to connect, or click to add a " + e.Sheet().Noun()
			}
			tip = e.bubble(text, dot.Rect.Center(), draw.Ink)
		}
		items = append(items, dot)
	}
	return append(items, tip...)
}

func (e *Editor) nearEnd(a *design.Arrow, at draw.Point) bool {
	return min(at.Sub(a.Path[0]).Len(), at.Sub(a.Path[len(a.Path)-1]).Len()) <= handleSize/2/e.zoom()+1
}

// endHandles are the grips by which the selected arrow is reconnected.
func (e *Editor) endHandles(a *design.Arrow) []draw.Item {
	var items []draw.Item
	size := 8 / max(0.6, e.zoom())
	for _, at := range []draw.Point{a.Path[0], a.Path[len(a.Path)-1]} {
		items = append(items, draw.Item{ID: a.ID, Rect: draw.Around(at, size, size), Radius: size / 4, Fill: draw.Surface, Stroke: draw.Accent, Width: 1.5})
	}
	return items
}

type padButton struct {
	icon, tip string
	run       func()
}

// pad lists the buttons beside the selected task.
func (e *Editor) pad() []padButton {
	n := e.Single()
	if n == nil || e.group != "" || e.zoom() < controlZoom {
		return nil
	}
	remove := padButton{deleteIcon, "Delete", e.Delete}
	if len(n.Exits) == 0 {
		return []padButton{remove}
	}
	noun := e.Sheet().Noun()
	return []padButton{{"plus", "Add the next " + noun + " (N)", e.Append}, {"arrow", "Connect to a " + noun + " (C)", e.Connect}, remove}
}

// padItems draws the pad under the task's outgoing arrow, where the gap to the next task is empty.
func (e *Editor) padItems() []draw.Item {
	buttons := e.pad()
	if buttons == nil {
		return nil
	}
	n, k := e.Single(), 1/e.zoom()
	size := buttonSize * k
	card := draw.XYWH(max(n.Box().Right(), n.NameBox().Right())+9*k, n.Center.Y+max(24, 10*k), size+4*k, size*float64(len(buttons))+4*k)
	items, tip := []draw.Item{{ID: padPart.ID(""), Rect: card, Radius: 7 * k, Fill: draw.Surface, Stroke: draw.Border, Width: k}}, []draw.Item(nil)
	for i, b := range buttons {
		face := draw.Item{ID: padPart.ID(b.icon), Rect: draw.XYWH(card.X+2*k, card.Y+2*k+size*float64(i), size, size), Radius: 5 * k}
		color := draw.Muted
		if face.ID == e.hover.Hit {
			face.Fill, color = draw.Sunken, draw.Accent
			tip = e.bubble(b.tip, draw.Pt(card.Right()-4*k, face.Rect.Y-12*k), draw.Ink)
		}
		items = append(items, face, draw.Item{Shape: draw.Icon, Text: b.icon, Stroke: color, Rect: face.Rect.Grow(-5 * k)})
	}
	return append(items, tip...)
}
