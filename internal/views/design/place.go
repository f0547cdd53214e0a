package design

import (
	"context"
	"math"
	"slices"

	"millrace/internal/draw"
	"millrace/internal/draw/layout"
)

// Pitch is the distance between the centres of tasks in a row.
const Pitch = 170.0

// origin is where automatic layout puts the first task, so that a longer annotation moves nothing else.
var origin = draw.Pt(100, 160)

// Snap returns the nearest point of the grid.
func Snap(p draw.Point) draw.Point {
	return draw.Pt(math.Round(p.X/Grid)*Grid, math.Round(p.Y/Grid)*Grid)
}

// Place gives a centre to each task that the scenario does not place: the one in known, if it
// has them all, so that nothing jumps during editing; else one from automatic layout.
func (d *Drawing) Place(ctx context.Context, known map[string]draw.Point) error {
	lost := slices.ContainsFunc(d.Nodes, func(n *Node) bool {
		_, ok := known[n.ID]
		return !n.pinned && !ok
	})
	if lost {
		var err error
		if known, err = d.Arrange(ctx); err != nil {
			return err
		}
	}
	var taken draw.Index
	for _, n := range d.Nodes {
		if n.pinned {
			taken.Add(n.Box())
		}
	}
	for _, n := range d.Nodes {
		if n.pinned {
			continue
		}
		for n.Center = known[n.ID]; lost && overlaps(&taken, n.Box()); {
			n.Center.Y += 4 * Grid
		}
		taken.Add(n.Box())
	}
	return nil
}

func overlaps(taken *draw.Index, area draw.Rect) bool {
	found := false
	taken.Visit(area, func(int) { found = true })
	return found
}

// FreeSpot returns the wanted centre, or the first place under it where a new task covers nothing.
func (d *Drawing) FreeSpot(want draw.Point) draw.Point {
	for at := Snap(want); ; at.Y += 2 * Grid {
		room := draw.Around(at.Sub(draw.Pt(0, 20)), TaskWidth+2*Grid, TaskHeight+60)
		if !slices.ContainsFunc(d.Nodes, func(n *Node) bool { return n.Bounds().Overlaps(room) }) {
			return at
		}
	}
}

// Arrange returns the centres that automatic layout gives all the tasks. It changes nothing.
func (d *Drawing) Arrange(ctx context.Context) (map[string]draw.Point, error) {
	graph, number := layout.Graph{NodeGap: 2 * Grid, RankGap: Pitch - TaskWidth}, map[string]int{}
	for i, n := range d.Nodes {
		number[n.ID] = i
		graph.Nodes = append(graph.Nodes, layout.Node{W: TaskWidth, H: TaskHeight + 2*Grid})
	}
	for _, a := range d.Arrows {
		edge := layout.Edge{From: number[a.From.Task], To: number[a.To]}
		if d.straight(a) {
			edge.Weight = 20
		}
		graph.Edges = append(graph.Edges, edge)
	}
	result, err := layout.Run(ctx, graph)
	if err != nil || len(d.Nodes) == 0 {
		return nil, err
	}
	return d.inRows(result.Nodes), nil
}

// straight reports whether an arrow carries on the main line of a flow.
func (d *Drawing) straight(a *Arrow) bool {
	return a.Key == "from" && a.Index == 0 && d.byID[a.From.Task].exitIndex(a.From.Port) == 0
}

// inRows keeps the columns of a layout and straightens the rest. Tasks joined by main arrows form
// a line; each line sits as high as it can, under the lines placed before it in its columns.
func (d *Drawing) inRows(boxes []draw.Rect) map[string]draw.Point {
	column, height := map[string]int{}, map[string]float64{}
	for i, n := range d.Nodes {
		column[n.ID], height[n.ID] = int(math.Round((boxes[i].X-boxes[0].X)/Pitch)), boxes[i].Y
	}
	centres, floor := make(map[string]draw.Point, len(d.Nodes)), map[int]float64{}
	for _, line := range d.lines(column, height) {
		y := origin.Y
		first, last := column[line[0].ID], column[line[len(line)-1].ID]
		for _, n := range line {
			if bottom, ok := floor[column[n.ID]]; ok {
				y = max(y, bottom+2*Grid+n.Center.Y-n.Bounds().Y)
			}
		}
		for c := first - 1; c <= last; c++ { // its arrows need a clear run too
			if bottom, ok := floor[c]; ok {
				y = max(y, bottom+3*Grid)
			}
		}
		y = math.Ceil(y/Grid) * Grid
		for c := first; c <= last; c++ {
			floor[c] = y
		}
		for _, n := range line {
			centres[n.ID] = draw.Pt(origin.X+Pitch*float64(column[n.ID]), y)
			floor[column[n.ID]] = y + n.Bounds().Bottom() - n.Center.Y
		}
	}
	return centres
}

// lines splits the tasks into main lines, in the order in which they stack: after each line come
// those that branch from it or feed it, the rightmost first, so that their arrows do not cross.
func (d *Drawing) lines(column map[string]int, height map[string]float64) [][]*Node {
	next, previous, others := map[*Node]*Node{}, map[*Node]*Node{}, map[*Node][]*Node{}
	for _, a := range d.Arrows {
		from, to := d.byID[a.From.Task], d.byID[a.To]
		if d.straight(a) && next[from] == nil && column[from.ID] < column[to.ID] {
			next[from], previous[to] = to, from
		} else {
			others[from], others[to] = append(others[from], to), append(others[to], from)
		}
	}
	var lines [][]*Node
	seen := map[*Node]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		if seen[n] {
			return
		}
		for previous[n] != nil {
			n = previous[n]
		}
		var line []*Node
		for ; n != nil; n = next[n] {
			line, seen[n] = append(line, n), true
		}
		lines = append(lines, line)
		for _, member := range slices.Backward(line) {
			// Of two neighbours, the one that Graphviz put nearer comes first.
			away := func(o *Node) float64 { return math.Abs(height[o.ID] - height[member.ID]) }
			slices.SortStableFunc(others[member], func(a, b *Node) int { return int(away(a) - away(b)) })
			for _, other := range others[member] {
				visit(other)
			}
		}
	}
	for _, n := range d.Nodes {
		visit(n)
	}
	return lines
}
