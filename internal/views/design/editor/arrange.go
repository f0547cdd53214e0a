package editor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/views/design"
	"millrace/model"
)

// shifted returns the scenario with the selection moved.
func (e *Editor) shifted(by draw.Point) *model.Scenario {
	if by == (draw.Point{}) {
		return e.host.Scenario()
	}
	centres := map[string]draw.Point{}
	for _, n := range e.Picked() {
		centres[n.ID] = e.centre(n).Add(by)
	}
	return e.placed(e.host.Scenario(), centres)
}

// Axis is a direction in which shapes are aligned or spread.
type Axis bool

// The axes.
const (
	Across Axis = false
	Down   Axis = true
)

// span returns where a shape starts on the axis, and how long it is.
func (e *Editor) span(n *design.Node, axis Axis) (start, length float64) {
	box := n.Box().Move(e.centre(n).Sub(n.Center))
	if axis == Down {
		return box.Y, box.H
	}
	return box.X, box.W
}

// slide moves shapes along an axis so that each starts where it is told to.
func (e *Editor) slide(nodes []*design.Node, axis Axis, start func(length float64) float64) {
	centres := map[string]draw.Point{}
	for _, n := range nodes {
		old, length := e.span(n, axis)
		by := draw.Pt(start(length)-old, 0)
		if axis == Down {
			by = draw.Pt(0, by.X)
		}
		if by.Len() >= 0.5 {
			centres[n.ID] = e.centre(n).Add(by)
		}
	}
	e.apply(e.placed(e.host.Scenario(), centres))
}

func (e *Editor) extent(nodes []*design.Node, axis Axis) (low, high, filled float64) {
	for i, n := range nodes {
		start, length := e.span(n, axis)
		if i == 0 {
			low, high = start, start
		}
		low, high, filled = min(low, start), max(high, start+length), filled+length
	}
	return low, high, filled
}

// Align lines up the selection on an axis: 0 is by the left or top edges, 0.5 by the middles, 1 by the far edges.
func (e *Editor) Align(axis Axis, edge float64) {
	e.Cancel()
	nodes := e.Picked()
	if len(nodes) < 2 {
		e.host.Refuse(errors.New("select two or more shapes to align them"))
		return
	}
	low, high, _ := e.extent(nodes, axis)
	line := low + edge*(high-low)
	if edge == 0.5 {
		line = design.Snap(draw.Pt(line, 0)).X
	}
	e.slide(nodes, axis, func(length float64) float64 { return line - edge*length })
}

// Distribute makes the gaps between the selected shapes equal. The outer two stay.
func (e *Editor) Distribute(axis Axis) {
	e.Cancel()
	nodes := e.Picked()
	if len(nodes) < 3 {
		e.host.Refuse(errors.New("select three or more shapes to space them evenly"))
		return
	}
	middle := func(n *design.Node) float64 { start, length := e.span(n, axis); return start + length/2 }
	slices.SortStableFunc(nodes, func(a, b *design.Node) int { return cmp.Compare(middle(a), middle(b)) })
	next, high, filled := e.extent(nodes, axis)
	gap := (high - next - filled) / float64(len(nodes)-1)
	e.slide(nodes, axis, func(length float64) float64 {
		start := next
		next += length + gap
		return start
	})
}

// Layout prepares the automatic layout of the selection, if some is set, or else of everything. The
// job may run on any goroutine. It returns the scenario as it was at this call, with the shapes placed.
func (e *Editor) Layout(some bool) func(context.Context) (*model.Scenario, error) {
	e.Cancel()
	s, drawing, ids := e.host.Scenario(), e.drawing, maps.Clone(e.picked)
	return func(ctx context.Context) (*model.Scenario, error) {
		drawing := drawing.Next(s, drawing.Process, drawing.Annotated())
		if err := drawing.Place(ctx, nil); err != nil {
			return nil, err
		}
		if some {
			centres, err := drawing.ArrangeSome(ctx, ids)
			return edit.Place(s, centres), err
		}
		centres, err := drawing.Arrange(ctx)
		return edit.Place(s, centres), err
	}
}
