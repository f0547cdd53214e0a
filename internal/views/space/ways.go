package space

import (
	"math"
	"slices"

	"millrace/internal/draw"
)

// shortestWays returns for each marking the one before it on a shortest way, or -1, and the length of that way.
func shortestWays(graph Graph) (before, depth []int) {
	next := make([][]int, len(graph.Markings))
	for _, arc := range graph.Arcs {
		next[arc.From] = append(next[arc.From], arc.To)
	}
	before, depth = slices.Repeat([]int{-1}, len(next)), make([]int, len(next))
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, to := range next[from] {
			if to != 0 && before[to] < 0 {
				before[to], depth[to], queue = from, depth[from]+1, append(queue, to)
			}
		}
	}
	return before, depth
}

// PathTo returns the markings along a shortest way from the initial one to another. For -1 it is empty.
func (d *Drawing) PathTo(marking int) []int {
	var path []int
	for ; marking >= 0; marking = d.before[marking] {
		path = append(path, marking)
	}
	slices.Reverse(path)
	return path
}

// Next returns the nearest marking in a direction, or the same one if there is none.
func (d *Drawing) Next(from int, way draw.Point) int {
	const sidewaysCost = 3
	best, least := from, math.Inf(1)
	for i, circle := range d.circles {
		offset := circle.Center().Sub(d.circles[from].Center())
		ahead, aside := offset.X*way.X+offset.Y*way.Y, math.Abs(offset.X*way.Y-offset.Y*way.X)
		if cost := ahead + sidewaysCost*aside; ahead > markingSize/2 && cost < least {
			best, least = i, cost
		}
	}
	return best
}
