package layout

import (
	"cmp"
	"math"
	"slices"

	"millrace/internal/draw"
)

// Layered is a plain layout that takes little time at any size. It ignores groups.
func Layered(g Graph) Result {
	nodeGap, rankGap := g.gaps()
	parents := make([][]int, len(g.Nodes))
	for _, e := range g.Edges {
		if !e.Loose && e.From != e.To {
			parents[e.To] = append(parents[e.To], e.From)
		}
	}
	// size gives a node's extent along and across the flow.
	size := func(n int) (float64, float64) {
		if g.Down {
			return g.Nodes[n].H, g.Nodes[n].W
		}
		return g.Nodes[n].W, g.Nodes[n].H
	}
	result := Result{Nodes: make([]draw.Rect, len(g.Nodes))}
	across, start := make([]float64, len(g.Nodes)), 0.0
	for _, layer := range layers(parents) {
		depth := 0.0
		for _, n := range layer {
			for _, p := range parents[n] {
				across[n] += across[p] / float64(len(parents[n]))
			}
			long, _ := size(n)
			depth = max(depth, long)
		}
		slices.SortStableFunc(layer, func(a, b int) int { return cmp.Compare(across[a], across[b]) })
		free := math.Inf(-1)
		for _, n := range layer {
			_, wide := size(n)
			across[n] = max(across[n], free+wide/2)
			free = across[n] + wide/2 + nodeGap
			center := draw.Pt(start+depth/2, across[n])
			if g.Down {
				center = draw.Pt(center.Y, center.X)
			}
			result.Nodes[n] = draw.Around(center, g.Nodes[n].W, g.Nodes[n].H)
		}
		start += depth + rankGap
	}
	result.joinDirectly(g)
	return result
}

// layers puts each node one layer after its latest parent. An edge that closes a cycle is ignored.
func layers(parents [][]int) [][]int {
	const visiting = -1
	rank := make([]int, len(parents)) // from 1; 0 is not yet seen
	var visit func(n int) int
	visit = func(n int) int {
		if rank[n] == 0 {
			rank[n] = visiting
			latest := 0
			for _, p := range parents[n] {
				latest = max(latest, visit(p))
			}
			rank[n] = latest + 1
		}
		return rank[n]
	}
	var all [][]int
	for n := range parents {
		for visit(n) > len(all) {
			all = append(all, nil)
		}
		all[rank[n]-1] = append(all[rank[n]-1], n)
	}
	return all
}

// joinDirectly gives every edge a straight line between its nodes' borders.
func (r *Result) joinDirectly(g Graph) {
	border := func(n int, towards draw.Point) draw.Point {
		box := r.Nodes[n]
		d := towards.Sub(box.Center())
		u, v := math.Abs(d.X)/max(1, box.W/2), math.Abs(d.Y)/max(1, box.H/2)
		reach := max(u, v)
		if g.Nodes[n].Round {
			reach = math.Hypot(u, v)
		}
		return box.Center().Add(d.Mul(1 / max(1, reach)))
	}
	r.Edges, r.Labels = make([][]draw.Point, len(g.Edges)), make([]draw.Point, len(g.Edges))
	for i, e := range g.Edges {
		from, to := border(e.From, r.Nodes[e.To].Center()), border(e.To, r.Nodes[e.From].Center())
		r.Edges[i], r.Labels[i] = []draw.Point{from, to}, from.Lerp(to, 0.5)
	}
}
