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
	overlapCost = 12.0 // for each unit run along a stranger's path
	squeezeCost = 4.0  // for each unit run within a box's clearance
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

	under *Router // of a draft
	gone  func(draw.Rect) bool
}

// Draft returns a router for one frame of a drag, which sees what r holds and never changes it. It ignores
// the boxes for which gone is true, and the paths for which it is true of an end. Its searches give up sooner.
func (r *Router) Draft(gone func(draw.Rect) bool) *Router { return &Router{under: r, gone: gone} }

// Avoid adds a box that later paths go round.
func (r *Router) Avoid(box draw.Rect) { r.boxes.Add(box) }

// Keep adds a path found earlier, which later paths keep off.
func (r *Router) Keep(path []draw.Point) {
	for i := 1; i < len(path); i++ {
		r.segments.Add(draw.Enclose(path[i-1], path[i]))
		r.ends = append(r.ends, [2]draw.Point{path[0], path[len(path)-1]})
	}
}

func (r *Router) eachBox(area draw.Rect, f func(draw.Rect)) {
	r.boxes.Visit(area, func(i int) { f(r.boxes.Rect(i)) })
	if r.under != nil {
		r.under.eachBox(area, func(box draw.Rect) {
			if !r.gone(box) {
				f(box)
			}
		})
	}
}

func (r *Router) eachSegment(area draw.Rect, f func(segment draw.Rect, ends [2]draw.Point)) {
	r.segments.Visit(area, func(i int) { f(r.segments.Rect(i), r.ends[i]) })
	if r.under != nil {
		r.under.eachSegment(area, func(segment draw.Rect, ends [2]draw.Point) {
			if !r.gone(draw.Enclose(ends[0])) && !r.gone(draw.Enclose(ends[1])) {
				f(segment, ends)
			}
		})
	}
}

// Free reports whether an area is clear of all boxes.
func (r *Router) Free(area draw.Rect) bool {
	free := true
	r.eachBox(area.Grow(-0.5), func(draw.Rect) { free = false })
	return free
}

// Clear reports whether an area is clear of all boxes and all paths.
func (r *Router) Clear(area draw.Rect) bool {
	free := r.Free(area)
	r.eachSegment(area, func(draw.Rect, [2]draw.Point) { free = false })
	return free
}

// Route returns the corners of a path between two ports, and keeps it. Paths that share
// a port may run together. Where there is no way round, the path goes through.
func (r *Router) Route(from, to Port) []draw.Point {
	path := Direct(from, to)
	if r.pathCost(path, [2]draw.Point{from.At, to.At}) > 0 {
		if found := r.detour(from, to); found != nil {
			path = found
		}
	}
	r.Keep(path)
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
	r.eachBox(run.Grow(clearance-0.5), func(box draw.Rect) {
		if total += squeezeCost * shared(run, box.Grow(clearance)); run.Overlaps(box.Grow(2)) {
			total = math.Inf(1)
		}
	})
	if math.IsInf(total, 1) {
		return total
	}
	r.eachSegment(run.Grow(lane-1), func(other draw.Rect, its [2]draw.Point) {
		switch {
		case its[0] == ends[0] || its[1] == ends[1]:
		case (run.H == 0) == (other.H == 0):
			total += overlapCost * shared(run, other.Grow(lane-1))
		case run.Overlaps(other):
			total += crossCost
		}
	})
	return total
}

// shared is the length of a straight run that lies beside or within an area.
func shared(run, area draw.Rect) float64 {
	if run.H == 0 {
		return max(0, min(run.Right(), area.Right())-max(run.X, area.X))
	}
	return max(0, min(run.Bottom(), area.Bottom())-max(run.Y, area.Y))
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
