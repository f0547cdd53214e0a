package net

import (
	"math"
	"slices"

	"millrace/internal/draw"
)

// route leaves and enters level, which keeps an arc off the names. Where something is in the way it
// goes around, as Graphviz has it. Every arc but one that gives starts at its place.
func (d *Drawing) route(a arc, around []draw.Point, obstacles *draw.Index) []draw.Point {
	circle, box := d.places[a.place].circle, d.transitions[a.transition].box
	centre, reach := circle.Center(), box.H/2-boxPad
	if box.X < centre.X && centre.X < box.Right() {
		return d.routeUpright(a, obstacles)
	}
	boxY := box.Center().Y + max(-reach, min(reach, (centre.Y-box.Center().Y)/4))
	line := draw.Swoop(draw.Pt(circle.Right(), centre.Y), draw.Pt(box.X, boxY))
	if a.kind == gives {
		line = draw.Swoop(draw.Pt(box.Right(), boxY), draw.Pt(circle.X, centre.Y))
	}
	switch {
	case len(around) < 2 || !d.crosses(a, line, obstacles):
		return line
	case a.kind == gives:
		return append(slices.Clone(around), rim(circle, around[len(around)-1]))
	}
	return append([]draw.Point{rim(circle, around[0])}, around...)
}

// routeUpright joins a table to a transition in its own column: straight, or else by a bow on the right.
func (d *Drawing) routeUpright(a arc, obstacles *draw.Index) []draw.Point {
	oval, box := d.places[a.place].circle, d.transitions[a.transition].box
	x, nearSide, inwards := oval.Center().X, box.Y, boxPad
	if oval.Y > box.Y {
		nearSide, inwards = box.Bottom(), -boxPad
	}
	line := []draw.Point{rim(oval, draw.Pt(x, nearSide)), draw.Pt(x, nearSide)}
	if !d.crosses(a, line, obstacles) {
		return line
	}
	from, to := draw.Pt(oval.Right(), oval.Center().Y), draw.Pt(box.Right(), nearSide+inwards)
	bow := max(from.X, to.X) + 36
	return draw.Bezier(from, draw.Pt(bow, from.Y), draw.Pt(bow, to.Y), to)
}

// rim is the point of an ellipse that faces another.
func rim(ellipse draw.Rect, towards draw.Point) draw.Point {
	way := towards.Sub(ellipse.Center())
	return ellipse.Center().Add(way.Mul(0.5 / max(1e-9, math.Hypot(way.X/ellipse.W, way.Y/ellipse.H))))
}

func (d *Drawing) crosses(a arc, line []draw.Point, obstacles *draw.Index) (hit bool) {
	steps := int(draw.Length(line)/8) + 1
	for i := 0; i <= steps && !hit; i++ {
		obstacles.Visit(draw.Around(draw.Along(line, float64(i)/float64(steps)), 2, 2), func(node int) {
			hit = hit || node != a.place && node != len(d.places)+a.transition
		})
	}
	return hit
}
