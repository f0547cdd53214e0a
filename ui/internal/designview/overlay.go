package designview

import (
	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
	"millrace/internal/views/design"
	"millrace/ui/internal/look"
)

const handleSize = 13.0

func (v *view) refreshOverlay() {
	overlay := &draw.Scene{}
	defer v.diagram.SetOverlay(overlay)
	if v.preview != nil {
		overlay.Add(v.preview...)
		return
	}
	selection := v.shell.Selection()
	for id := range v.picked {
		if n := v.drawing.Node(id); n != nil {
			overlay.Add(n.Chosen()...)
		}
	}
	if selection.ID != "" && v.drawing.Node(selection.ID) == nil {
		for _, n := range v.drawing.Nodes {
			if n.Store == selection.ID {
				shape := outline(n.StoreShape(), draw.Accent)
				shape.Fill = draw.AccentSoft
				overlay.Add(shape)
			}
		}
	}
	for _, a := range []*design.Arrow{v.chosenArrow(), v.drawing.Arrow(v.hover.Hit)} {
		if a != nil {
			overlay.Add(litArrow(a))
		}
	}
	if n := v.drawing.Node(selection.ID); n != nil && len(v.picked) == 1 {
		overlay.Add(v.handles(n)...)
	}
	if n := v.taskAt(v.hover.Hit); n != nil {
		overlay.Add(v.handles(n)...)
	}
}

func outline(shape draw.Item, color draw.Color) draw.Item {
	shape.Stroke, shape.Width = color, 2
	return shape
}

func litArrow(a *design.Arrow) draw.Item {
	line := design.ArrowItem(a.Path, draw.Accent)
	line.Width = 2.2
	return line
}

// chosenArrow returns the arrow of the shared selection, or nil.
func (v *view) chosenArrow() *design.Arrow {
	selection := v.shell.Selection()
	if selection.Reader == "" {
		return nil
	}
	for _, a := range v.drawing.Arrows {
		if a.To == selection.Reader && a.From == (edit.Source{Task: selection.ID, Port: selection.Port}) {
			return a
		}
	}
	return nil
}

// taskAt returns the task whose shape, annotation or handle has an item id, or nil.
func (v *view) taskAt(id string) *design.Node {
	switch part, name := design.ParseID(id); part {
	case design.TaskPart, design.NotePart:
		return v.drawing.Node(name)
	case design.ExitPart:
		return v.drawing.Node(edit.ParseSource(name).Task)
	default:
		return nil
	}
}

func (v *view) handle(n *design.Node, exit int) draw.Item {
	size, port := handleSize/min(1, max(0.6, v.diagram.Camera().Zoom)), n.Exits[exit].Port
	at := n.Outlet(port).At.Add(draw.Pt(0, size*float64(max(0, exit-1))))
	return draw.Item{Shape: draw.Ellipse, Rect: draw.Around(at, size, size), Fill: draw.Accent, Stroke: draw.Surface, Width: 2,
		ID: design.ExitPart.ID(edit.Source{Task: n.ID, Port: port}.String())}
}

// onHandles makes a pointer hit a handle even before it shows, so that a quick hand connects and does not move.
func (v *view) onHandles(p gesture.Pointer) gesture.Pointer {
	v.scene.Visit(draw.Around(p.At, 2*handleSize, 2*handleSize), func(it *draw.Item) {
		if n := v.taskAt(it.ID); n != nil {
			for i := range n.Exits {
				if dot := v.handle(n, i); dot.Rect.Contains(p.At) {
					p.Hit = dot.ID
				}
			}
		}
	})
	return p
}

// handles are the dots from which arrows are drawn: solid for the first exit, hollow for the others.
func (v *view) handles(n *design.Node) []draw.Item {
	var items, tip []draw.Item
	for i, exit := range n.Exits {
		dot := v.handle(n, i)
		if i > 0 {
			dot.Fill, dot.Stroke, dot.Rect = draw.Surface, draw.Accent, dot.Rect.Grow(-1)
		}
		if dot.ID == v.hover.Hit {
			dot.Rect = dot.Rect.Grow(2)
			text := "Drag to connect"
			if exit.Label != "" {
				text = exit.Label + ": drag to connect"
			}
			tip = v.bubble(text, dot.Rect.Center(), draw.Ink)
		}
		items = append(items, dot)
	}
	return append(items, tip...)
}

// bubble is a message beside a point, at its natural size whatever the zoom.
func (v *view) bubble(text string, at draw.Point, color draw.Color) []draw.Item {
	k := 1 / v.diagram.Camera().Zoom
	font := draw.Font{Size: look.Small.Size * k}
	box := draw.XYWH(at.X+10*k, at.Y+12*k, typeset.Width(text, font)+16*k, 24*k)
	size := v.diagram.Size()
	box.X = min(box.X, v.diagram.Camera().ToScene(draw.Pt(float64(size.Width)-4, 0)).X-box.W)
	return []draw.Item{{Rect: box, Radius: 5 * k, Fill: color}, draw.Label(text, box, font, draw.Surface, draw.Center)}
}
