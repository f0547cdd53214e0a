package design

import (
	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/model"
)

const (
	eventSize    = 36.0
	boundarySize = 24.0
	markerSize   = 11.0
)

func (controlNotation) body(n *Node, shape draw.Item) []draw.Item {
	if n.form == taskForm {
		return n.activity(shape)
	}
	if shape.Stroke == draw.Border {
		shape.Stroke = draw.Wire
	}
	var marks []draw.Item
	switch plan.StepKind(n.Kind) {
	case plan.AndStep:
		marks = cross(n.Center, draw.Pt(12, 0), 3, draw.Accent)
	case plan.XorStep:
		marks = cross(n.Center, draw.Pt(7.5, 7.5), 3, draw.Accent)
	case plan.EndStep:
		if shape.Rect, shape.Width = shape.Rect.Grow(-1.25), 3.75; shape.Stroke == draw.Wire {
			shape.Stroke = draw.Ink
		}
		if n.task.Get("error").Text() != "" {
			marks = []draw.Item{bolt(n.Center, 7, 3.1)}
		}
	}
	return append(append([]draw.Item{shape}, marks...), typeset.Block(n.name, n.below(), nameFont, draw.Ink, draw.Center)...)
}

// activity has its icon in the top left corner, and its markers in the middle of the bottom edge.
func (n *Node) activity(shape draw.Item) []draw.Item {
	box, icon := shape.Rect, n.Kind
	if n.Kind == string(plan.RunStep) {
		icon = "process"
	}
	items := []draw.Item{shape, {Shape: draw.Icon, Text: icon, Stroke: draw.Accent, Rect: draw.XYWH(box.X+6, box.Y+3, 16, 16)}}
	items = append(items, typeset.Block(n.name, draw.Around(n.Center, box.W, nameFont.LineHeight()*float64(len(n.name))), nameFont, draw.Ink, draw.Center)...)
	opens, loops := n.Kind == string(plan.RunStep) || n.Kind == string(plan.SubprocessStep) || n.Kind == edit.ETLetKind, n.task.Get("for").Shape() != model.Absent
	at := draw.Pt(n.Center.X, box.Bottom()-3-markerSize/2)
	if opens && loops {
		at.X -= markerSize/2 + 2
	}
	if loops {
		items = append(items, draw.Item{Shape: draw.Icon, Text: "loop", Stroke: draw.Muted, Rect: draw.Around(at, markerSize+4, markerSize+4)})
		at.X += markerSize + 4
	}
	if opens {
		items = append(items, draw.Item{Rect: draw.Around(at, markerSize, markerSize), Radius: 1, Stroke: draw.Muted})
		items = append(items, cross(at, draw.Pt(3, 0), 1.1, draw.Muted)...)
	}
	return append(items, n.boundaryItems()...)
}

// boundary is the error event on a step's edge, from which its abort arrow leaves.
func (n *Node) boundary() draw.Rect {
	if !n.bounded || !n.forks {
		return draw.Rect{}
	}
	return draw.Around(draw.Pt(n.Center.X+boundaryOffset, n.Box().Bottom()), boundarySize, boundarySize)
}

const boundaryOffset = TaskWidth/2 - 22

func (n *Node) boundaryItems() []draw.Item {
	box := n.boundary()
	if box.W == 0 {
		return nil
	}
	return []draw.Item{
		{Shape: draw.Ellipse, Rect: box, Fill: draw.Surface, Stroke: draw.Wire},
		{Shape: draw.Ellipse, Rect: box.Grow(-2.5), Stroke: draw.Wire},
		bolt(box.Center(), 5.2, 1.1),
	}
}

// cross is two strokes at right angles, each reaching as far as arm on both sides.
func cross(at, arm draw.Point, width float64, color draw.Color) []draw.Item {
	stroke := func(arm draw.Point) draw.Item {
		return draw.Item{Shape: draw.Line, Points: []draw.Point{at.Sub(arm), at.Add(arm)}, Stroke: color, Width: width}
	}
	return []draw.Item{stroke(arm), stroke(draw.Pt(-arm.Y, arm.X))}
}

// bolt is BPMN's sign for an error. A wide pen fills it, as an event that throws has it.
func bolt(at draw.Point, size, width float64) draw.Item {
	points := []draw.Point{{X: -1, Y: 1}, {X: -0.4, Y: -0.85}, {X: 0.3, Y: 0.15}, {X: 1, Y: -1}, {X: 0.4, Y: 0.85}, {X: -0.3, Y: -0.15}, {X: -1, Y: 1}}
	for i, p := range points {
		points[i] = at.Add(p.Mul(size))
	}
	return draw.Item{Shape: draw.Line, Points: points, Stroke: draw.Danger, Width: width}
}

// slash marks the default arrow near its start, or where it has left the stem that it shares with other branches.
func slash(path []draw.Point) draw.Item {
	from, to := path[0], path[1]
	if from.X == to.X && len(path) > 2 {
		from, to = path[1], path[2]
	}
	along := to.Sub(from).Unit()
	at, arm := from.Add(along.Mul(min(15, to.Sub(from).Len()/2))), along.Mul(3.5).Add(draw.Pt(along.Y, -along.X).Mul(6))
	return draw.Item{Shape: draw.Line, Points: []draw.Point{at.Sub(arm), at.Add(arm)}, Stroke: draw.Wire, Width: 1.6}
}
