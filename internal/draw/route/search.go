package route

import (
	"container/heap"
	"math"
	"slices"

	"millrace/internal/draw"
)

// mostSteps bounds one search, so that a crowded drawing still routes quickly.
const mostSteps = 4000

var headings = [4]draw.Point{East, South, West, North}

// state is a crossing of the grid and the heading on which it was reached.
type state struct{ x, y, heading int }

type step struct {
	state
	cost, estimate float64
	previous       *step
}

type queue []*step

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].estimate < q[j].estimate }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(s any)        { *q = append(*q, s.(*step)) }
func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// grid returns the lines worth travelling on: beside each box and each earlier path nearby.
func (r *Router) grid(a, b draw.Point, margin float64) (xs, ys []float64) {
	mid, area := a.Lerp(b, 0.5), draw.Enclose(a, b).Grow(margin)
	xs, ys = []float64{a.X, b.X, mid.X}, []float64{a.Y, b.Y, mid.Y}
	r.boxes.Visit(area, func(i int) {
		box := r.boxes.Rect(i).Grow(stub - clearance + 0.5)
		xs, ys = append(xs, box.X, box.Right()), append(ys, box.Y, box.Bottom())
	})
	r.segments.Visit(area, func(i int) {
		if s := r.segments.Rect(i); s.W == 0 {
			xs = append(xs, s.X-lane, s.X+lane)
		} else {
			ys = append(ys, s.Y-lane, s.Y+lane)
		}
	})
	slices.Sort(xs)
	slices.Sort(ys)
	return slices.Compact(xs), slices.Compact(ys)
}

// search is A* over the grid. It returns nil if it finds no way.
func (r *Router) search(from, to Port, margin float64) []draw.Point {
	a, b, ends := from.outside(), to.outside(), [2]draw.Point{from.At, to.At}
	xs, ys := r.grid(a, b, margin)
	arrival := slices.Index(headings[:], to.Facing) ^ 2
	open := queue{{state: state{slices.Index(xs, a.X), slices.Index(ys, a.Y), slices.Index(headings[:], from.Facing)}}}
	done := map[state]bool{}
	for len(open) > 0 && len(done) < mostSteps {
		s := heap.Pop(&open).(*step)
		if done[s.state] {
			continue
		}
		done[s.state] = true
		here := draw.Pt(xs[s.x], ys[s.y])
		if here == b {
			path := []draw.Point{to.At}
			for ; s != nil; s = s.previous {
				path = append(path, draw.Pt(xs[s.x], ys[s.y]))
			}
			path = append(path, from.At)
			slices.Reverse(path)
			return simplify(path...)
		}
		for h, d := range headings {
			next := state{s.x + int(d.X), s.y + int(d.Y), h}
			if h == s.heading^2 || next.x < 0 || next.y < 0 || next.x >= len(xs) || next.y >= len(ys) || done[next] {
				continue
			}
			there := draw.Pt(xs[next.x], ys[next.y])
			cost := s.cost + there.Sub(here).Len() + r.cost(here, there, ends)
			if math.IsInf(cost, 1) || there == b && h == arrival^2 {
				continue
			}
			if h != s.heading {
				cost += bendCost
			}
			if there == b && h != arrival {
				cost += bendCost
			}
			heap.Push(&open, &step{next, cost, cost + math.Abs(b.X-there.X) + math.Abs(b.Y-there.Y), s})
		}
	}
	return nil
}
