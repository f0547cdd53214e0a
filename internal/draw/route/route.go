// Package route finds right-angled paths that go round boxes and keep off each other.
package route

import (
	"math"

	"millrace/internal/draw"
)

const (
	clearance   = 10.0 // kept between a path and a box
	stub        = 16.0 // the straight run out of and into a port
	lane        = 8.0  // between parallel paths
	bendCost    = 40.0
	overlapCost = 4.0 // for each unit run along another net's path
	crossCost   = 25.0
)

// The directions in which a port can face.
var (
	East  = draw.Pt(1, 0)
	South = draw.Pt(0, 1)
	West  = draw.Pt(-1, 0)
	North = draw.Pt(0, -1)
)

// Port is a point on a shape's border, and the direction away from the shape.
type Port struct{ At, Facing draw.Point }

// Side returns the port in the middle of the side of r that faces the given direction.
func Side(r draw.Rect, facing draw.Point) Port {
	return Port{r.Center().Add(draw.Pt(facing.X*r.W/2, facing.Y*r.H/2)), facing}
}

func (p Port) outside() draw.Point { return p.At.Add(p.Facing.Mul(stub)) }

// Router routes one path after another. The zero value is ready.
type Router struct {
	boxes    draw.Index
	segments draw.Index
	ends     [][2]draw.Point // of the path that each segment belongs to
}

// Avoid adds a box that later paths go round.
func (r *Router) Avoid(box draw.Rect) { r.boxes.Add(box.Grow(clearance - 0.5)) }

// Free reports whether an area is clear of all boxes, without their clearance.
func (r *Router) Free(area draw.Rect) bool {
	free := true
	r.boxes.Visit(area, func(i int) { free = free && !r.boxes.Rect(i).Grow(-clearance).Overlaps(area) })
	return free
}

// Route returns the corners of a path between two ports, and remembers it. Paths that share
// a port may run together. Where there is no way round, the path goes through.
func (r *Router) Route(from, to Port) []draw.Point {
	ends := [2]draw.Point{from.At, to.At}
	path := Direct(from, to)
	if r.pathCost(path, ends) > 0 {
		for _, margin := range [...]float64{60, 240} {
			if found := r.search(from, to, margin); found != nil {
				path = found
				break
			}
		}
	}
	for i := 1; i < len(path); i++ {
		r.segments.Add(draw.Enclose(path[i-1], path[i]))
		r.ends = append(r.ends, ends)
	}
	return path
}

// Direct returns the simplest right-angled path between two ports, whatever lies in its way.
func Direct(from, to Port) []draw.Point {
	a, b := from.outside(), to.outside()
	ahead := func(p Port, q draw.Point) bool { return (q.X-p.At.X)*p.Facing.X+(q.Y-p.At.Y)*p.Facing.Y > 0 }
	level := from.Facing.Y == 0
	if level != (to.Facing.Y == 0) {
		corner := draw.Pt(b.X, a.Y)
		if !level {
			corner = draw.Pt(a.X, b.Y)
		}
		if ahead(from, corner) && ahead(to, corner) {
			return simplify(from.At, corner, to.At)
		}
		return simplify(from.At, a, a.Add(b).Sub(corner), b, to.At)
	}
	mid := a.Lerp(b, 0.5)
	if ahead(from, mid) && ahead(to, mid) {
		a, b = from.At, to.At
		level = !level
	}
	if level {
		return simplify(from.At, a, draw.Pt(a.X, mid.Y), draw.Pt(b.X, mid.Y), b, to.At)
	}
	return simplify(from.At, a, draw.Pt(mid.X, a.Y), draw.Pt(mid.X, b.Y), b, to.At)
}

// pathCost is the penalty of a whole path, leaving out the stubs beside its own boxes.
func (r *Router) pathCost(path []draw.Point, ends [2]draw.Point) float64 {
	total := 0.0
	for i := 1; i < len(path); i++ {
		a, b := path[i-1], path[i]
		d, length := b.Sub(a).Unit(), b.Sub(a).Len()
		if i == 1 {
			a, length = a.Add(d.Mul(clearance)), length-clearance
		}
		if i == len(path)-1 {
			b, length = b.Sub(d.Mul(clearance)), length-clearance
		}
		if length > 0 {
			total += r.cost(a, b, ends)
		}
	}
	return total
}

// cost is the penalty of one straight run: infinite through a box.
func (r *Router) cost(a, b draw.Point, ends [2]draw.Point) float64 {
	run, total := draw.Enclose(a, b), 0.0
	r.boxes.Visit(run, func(int) { total = math.Inf(1) })
	if total > 0 {
		return total
	}
	r.segments.Visit(run.Grow(lane/2), func(i int) {
		other := r.segments.Rect(i)
		switch {
		case r.ends[i][0] == ends[0] || r.ends[i][1] == ends[1]:
		case run.H == 0 && other.H == 0:
			total += overlapCost * max(0, lane+min(run.Right(), other.Right())-max(run.X, other.X))
		case run.W == 0 && other.W == 0:
			total += overlapCost * max(0, lane+min(run.Bottom(), other.Bottom())-max(run.Y, other.Y))
		case run.Overlaps(other):
			total += crossCost
		}
	})
	return total
}

// simplify drops repeated points and those in the middle of a straight run.
func simplify(points ...draw.Point) []draw.Point {
	out := make([]draw.Point, 0, len(points))
	for _, p := range points {
		n := len(out)
		switch {
		case n > 0 && out[n-1] == p:
		case n > 1 && (out[n-2].X == p.X && out[n-1].X == p.X || out[n-2].Y == p.Y && out[n-1].Y == p.Y):
			out[n-1] = p
		default:
			out = append(out, p)
		}
	}
	return out
}
