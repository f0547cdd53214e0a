package route

import (
	"container/heap"
	"math"
	"slices"

	"millrace/internal/draw"
)

// effort bounds one search, so that a crowded drawing still routes quickly.
type effort struct {
	margin float64 // how far beyond its ends a path may stray
	haste  float64 // above 1, a search heads for its goal and may miss the best path
	steps  int
}

var (
	thorough = []effort{{60, 1.05, 3000}, {240, 2, 4000}, {240, 8, 8000}}
	hasty    = []effort{{60, 1.05, 400}, {160, 4, 800}}
)

var headings = [4]draw.Point{East, South, West, North}

// state is a crossing of the grid and the heading on which it was reached.
type state struct{ x, y, heading int }

type step struct {
	state
	cost, estimate float64
	straight       float64 // the length since the last bend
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

// detour returns a way round whatever lies between two ports, or nil.
func (r *Router) detour(from, to Port) []draw.Point {
	if !r.Free(draw.Around(from.outside(), 5, 5)) || !r.Free(draw.Around(to.outside(), 5, 5)) {
		return nil
	}
	efforts := thorough
	if r.under != nil {
		efforts = hasty
	}
	for _, e := range efforts {
		if path := r.search(from, to, e); path != nil {
			return path
		}
	}
	return nil
}

// grid returns the lines worth travelling on: beside each box and each earlier path nearby.
func (r *Router) grid(a, b draw.Point, margin float64) (xs, ys []float64) {
	mid, area := a.Lerp(b, 0.5), draw.Enclose(a, b).Grow(margin)
	r.eachBox(area, func(box draw.Rect) {
		box = box.Grow(stub)
		xs, ys = append(xs, box.X, box.Right()), append(ys, box.Y, box.Bottom())
	})
	r.eachSegment(area, func(s draw.Rect, _ [2]draw.Point) {
		if s.W == 0 {
			xs = append(xs, s.X-lane, s.X+lane)
		} else {
			ys = append(ys, s.Y-lane, s.Y+lane)
		}
	})
	return lines(xs, a.X, b.X, mid.X), lines(ys, a.Y, b.Y, mid.Y)
}

// lines sorts the wanted lines, drops those that crowd another, and adds the needed ones.
func lines(wanted []float64, needed ...float64) []float64 {
	slices.Sort(wanted)
	kept := wanted[:0]
	for _, v := range wanted {
		if len(kept) == 0 || v-kept[len(kept)-1] >= lane/2 {
			kept = append(kept, v)
		}
	}
	kept = append(kept, needed...)
	slices.Sort(kept)
	return slices.Compact(kept)
}

// remaining is the least that a path can still cost.
func remaining(at, heading, goal draw.Point) float64 {
	d := goal.Sub(at)
	least := math.Abs(d.X) + math.Abs(d.Y)
	if d.X*heading.X+d.Y*heading.Y < least {
		least += bendCost
	}
	return least
}

// bend is the cost of turning after a straight run. Too short a run looks like a kink.
func bend(after float64) float64 {
	if after < lane {
		return 5 * bendCost
	}
	return bendCost
}

// search is A* over the grid. It returns nil if it finds no way.
func (r *Router) search(from, to Port, e effort) []draw.Point {
	a, b, ends := from.outside(), to.outside(), [2]draw.Point{from.At, to.At}
	xs, ys := r.grid(a, b, e.margin)
	arrival := slices.Index(headings[:], to.Facing) ^ 2
	open := queue{{state: state{slices.Index(xs, a.X), slices.Index(ys, a.Y), slices.Index(headings[:], from.Facing)}, straight: stub}}
	done := map[state]bool{}
	for len(open) > 0 && len(done) < e.steps {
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
			straight := s.straight
			if h != s.heading {
				cost, straight = cost+bend(straight), 0
			}
			if straight += there.Sub(here).Len(); there == b && h != arrival {
				cost += bend(straight)
			}
			heap.Push(&open, &step{next, cost, cost + e.haste*remaining(there, d, b), straight, s})
		}
	}
	return nil
}
