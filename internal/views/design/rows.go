package design

import (
	"math"
	"slices"

	"millrace/internal/draw"
)

// inRows keeps the columns of a layout and straightens the rest. Tasks joined by main arrows form
// a line; each line sits as high as it can, under the lines placed before it in its columns.
// The lines of a group follow one another, and no other task comes into its frame.
func (d *Drawing) inRows(boxes []draw.Rect) map[string]draw.Point {
	column, height := map[string]int{}, map[string]float64{}
	for i, n := range d.Nodes {
		column[n.ID], height[n.ID] = int(math.Round((boxes[i].X-boxes[0].X)/Pitch)), boxes[i].Y
	}
	centres, floor := make(map[string]draw.Point, len(d.Nodes)), map[int]float64{}
	blocks := d.blocks(column)
	runsOn := map[string]int{} // the column up to which a branch's arrow stays in its row
	for _, a := range d.Arrows {
		if a.joins && a.merges {
			runsOn[a.From.Task] = column[a.To]
		}
	}
	for _, line := range d.lines(column, height, blocks) {
		y := origin.Y
		first, last := column[line[0].ID], column[line[len(line)-1].ID]
		if end, ok := runsOn[line[len(line)-1].ID]; ok {
			last = max(last, end)
		}
		for _, n := range line {
			if bottom, ok := floor[column[n.ID]]; ok {
				y = max(y, bottom+2*Grid+n.Center.Y-n.Bounds().Y)
			}
			if b := blocks[n]; b != nil {
				y = max(y, b.clearance(n, floor))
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
			floor[column[n.ID]] = max(floor[column[n.ID]], y+n.Bounds().Bottom()-n.Center.Y)
			if b := blocks[n]; b != nil {
				b.add(n, centres[n.ID], floor)
			}
		}
	}
	return centres
}

// lines splits the tasks into main lines, in the order in which they stack: after each line come
// those that branch from it or feed it, the rightmost first, so that their arrows do not cross.
func (d *Drawing) lines(column map[string]int, height map[string]float64, blocks map[*Node]*block) [][]*Node {
	next, previous, others := map[*Node]*Node{}, map[*Node]*Node{}, map[*Node][]*Node{}
	for _, a := range d.Arrows {
		from, to := d.byID[a.From.Task], d.byID[a.To]
		if a.main && next[from] == nil && mayFollow(from, to, column, blocks) {
			next[from], previous[to] = to, from
		}
		if !a.aborts { // what only an abort leads to goes under all the rest
			others[from], others[to] = append(others[from], to), append(others[to], from)
		}
	}
	var lines [][]*Node
	seen := map[*Node]bool{}
	addLine := func(n *Node) (line []*Node) {
		if seen[n] {
			return nil
		}
		for previous[n] != nil {
			n = previous[n]
		}
		for ; n != nil; n = next[n] {
			line, seen[n] = append(line, n), true
		}
		lines = append(lines, line)
		return line
	}
	var visit func(*Node)
	visit = func(n *Node) {
		added := addLine(n)
		for i, member := range slices.Backward(added) { // from the right, so that lines run on only under finished frames
			if b := blocks[member]; b != nil && (i == 0 || blocks[added[i-1]] != b) {
				for _, other := range b.detach(next, previous, seen, blocks) {
					added = append(added, addLine(other)...)
				}
			}
		}
		for _, member := range slices.Backward(added) {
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
