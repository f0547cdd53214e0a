package design

import (
	"cmp"
	"context"
	"maps"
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

// NeedsLayout reports whether Place would have to wait for automatic layout.
func (d *Drawing) NeedsLayout() bool {
	return slices.ContainsFunc(d.Nodes, func(n *Node) bool {
		if n.pinned {
			return false
		}
		_, ok := d.known[n.ID]
		return !ok
	})
}

// Place gives a centre to each shape that the scenario does not place: the one in known, or else the one that
// it had in earlier drawings, so that nothing jumps during editing. If one has neither, all come from automatic layout.
func (d *Drawing) Place(ctx context.Context, known map[string]draw.Point) error {
	if known != nil {
		d.known = known
	}
	if !d.NeedsLayout() {
		for _, n := range d.Nodes {
			if !n.pinned {
				n.Center = d.known[n.ID]
			}
		}
		return nil
	}
	arranged, err := d.Arrange(ctx)
	if err != nil {
		return err
	}
	// What was known first stays, so that undoing a move puts the shape back.
	known = map[string]draw.Point{}
	maps.Copy(known, d.known)
	d.known = known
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
		for n.Center = arranged[n.ID]; overlaps(&taken, n.Box()); {
			n.Center.Y += 4 * Grid
		}
		known[n.ID] = n.Center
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
	want = Snap(want)
	return want.Add(d.Clearing(draw.Around(want.Sub(draw.Pt(0, 20)), TaskWidth+2*Grid, TaskHeight+60)))
}

// Clearing returns how far down an area must go to cover no shape.
func (d *Drawing) Clearing(area draw.Rect) draw.Point {
	var column []draw.Rect
	for _, n := range d.Nodes {
		if b := n.Bounds(); b.X <= area.Right() && b.Right() >= area.X {
			column = append(column, b)
		}
	}
	slices.SortFunc(column, func(a, b draw.Rect) int { return cmp.Compare(a.Y, b.Y) })
	var by draw.Point
	for _, b := range column {
		if b.Overlaps(area.Move(by)) {
			by.Y = math.Ceil((b.Bottom()-area.Y)/Grid+1) * Grid
		}
	}
	return by
}

// Arrange returns the centres that automatic layout gives all the shapes. It changes nothing.
func (d *Drawing) Arrange(ctx context.Context) (map[string]draw.Point, error) {
	centres, err := d.only(func(n *Node) bool { return !n.IsNote }).arrangeTasks(ctx)
	if err == nil {
		d.arrangeNotes(centres)
	}
	return centres, err
}

// ArrangeSome is Arrange for some shapes of a placed drawing. They keep their top left corner, or go down to the first free room.
func (d *Drawing) ArrangeSome(ctx context.Context, ids map[string]bool) (map[string]draw.Point, error) {
	part := d.only(func(n *Node) bool { return ids[n.ID] })
	centres, err := part.Arrange(ctx)
	if err != nil {
		return nil, err
	}
	var before, after []draw.Point
	for _, n := range part.Nodes {
		before, after = append(before, n.Center), append(after, centres[n.ID])
	}
	by := Snap(draw.Enclose(before...).Min().Sub(draw.Enclose(after...).Min()))
	var taken draw.Index
	for _, n := range d.Nodes {
		if !ids[n.ID] {
			taken.Add(n.Bounds())
		}
	}
	for slices.ContainsFunc(part.Nodes, func(n *Node) bool { return overlaps(&taken, n.Bounds().Move(centres[n.ID].Add(by).Sub(n.Center))) }) {
		by.Y += 4 * Grid
	}
	for id, at := range centres {
		centres[id] = at.Add(by)
	}
	return centres, nil
}

// only returns the part of the drawing made of some nodes, for layout.
func (d *Drawing) only(keep func(*Node) bool) *Drawing {
	part := &Drawing{notation: d.notation, byID: d.byID, Groups: d.Groups}
	part.Nodes = slices.DeleteFunc(slices.Clone(d.Nodes), func(n *Node) bool { return !keep(n) })
	part.Arrows = slices.DeleteFunc(slices.Clone(d.Arrows), func(a *Arrow) bool { return !keep(d.byID[a.From.Task]) || !keep(d.byID[a.To]) })
	return part
}

func (d *Drawing) arrangeTasks(ctx context.Context) (map[string]draw.Point, error) {
	if len(d.Nodes) == 0 {
		return map[string]draw.Point{}, nil
	}
	graph, number := layout.Graph{NodeGap: 2 * Grid, RankGap: Pitch - TaskWidth}, map[string]int{}
	for i, n := range d.Nodes {
		number[n.ID] = i
		graph.Nodes = append(graph.Nodes, layout.Node{W: TaskWidth, H: TaskHeight + 2*Grid})
	}
	for _, a := range d.Arrows {
		edge := layout.Edge{From: number[a.From.Task], To: number[a.To]}
		if a.main {
			edge.Weight = 20
		}
		graph.Edges = append(graph.Edges, edge)
	}
	result, err := layout.Run(ctx, graph)
	if err != nil {
		return nil, err
	}
	return d.notation.arrange(d, result.Nodes), nil
}

// PlaceInRow is Place without automatic layout: the unplaced shapes stand in a row, under any others.
func (d *Drawing) PlaceInRow() {
	at := origin
	for _, n := range d.Nodes {
		if n.pinned {
			at.Y = max(at.Y, n.Center.Y+Pitch)
		}
	}
	for _, n := range d.Nodes {
		if !n.pinned {
			n.Center, at.X = at, at.X+Pitch
		}
	}
}
