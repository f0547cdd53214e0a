package architecture

import (
	"math"

	"millrace/internal/archgraph"
	"millrace/internal/draw"
)

// wire shows the edges of one kind between two nodes.
type wire struct {
	from, to int32
	kind     archgraph.Relation
	tags     archgraph.Tags
	points   []draw.Point
}

// bundle is the wires from one module to another.
type bundle struct {
	from, to int32
	wires    []int
}

func (p *Picture) findWires() {
	g, seen := p.Graph, map[archgraph.Edge]int{}
	for _, e := range g.Edges {
		if source := g.Nodes[e.From]; e.Kind == archgraph.Regulator && source.Kind == archgraph.Condition && !source.Collects {
			e.From, e.To = e.To, e.From // both sides of a condition come from the left
		}
		from, to := p.partOf[e.From], p.partOf[e.To]
		if e.Kind == archgraph.PartOf || from == nil || to == nil || from == to && from.rows == 0 {
			continue
		}
		key := archgraph.Edge{From: e.From, To: e.To, Kind: e.Kind}
		if at, ok := seen[key]; ok {
			p.wires[at].tags |= e.Tags
			continue
		}
		if seen[key] = len(p.wires); from.Module == to.Module {
			p.modules[from.Module].wires = append(p.modules[from.Module].wires, len(p.wires))
		}
		p.wires = append(p.wires, wire{from: e.From, to: e.To, kind: e.Kind, tags: e.Tags})
	}
}

func (p *Picture) bundles() (bundles []bundle) {
	index := map[[2]int32]int{}
	for i, w := range p.wires {
		pair := [2]int32{p.Graph.Nodes[w.from].Module, p.Graph.Nodes[w.to].Module}
		if pair[0] == pair[1] {
			continue
		}
		if _, ok := index[pair]; !ok {
			index[pair] = len(bundles)
			bundles = append(bundles, bundle{from: pair[0], to: pair[1]})
		}
		bundles[index[pair]].wires = append(bundles[index[pair]].wires, i)
	}
	return bundles
}

// ends returns where a wire leaves, on the right of a row, and where it arrives, on the left of another.
func (p *Picture) ends(w wire) (from, to draw.Point) {
	a, b := p.partOf[w.from].row(w.from), p.partOf[w.to].row(w.to)
	return draw.Pt(a.Right(), a.Center().Y), draw.Pt(b.X, b.Center().Y)
}

// curve goes right from one point to another, level at both ends and with room for an arrowhead.
func curve(from, to draw.Point) []draw.Point {
	end := draw.Pt(max(from.X, to.X-7), to.Y)
	pull := draw.Pt((end.X-from.X)/2, 0)
	return append(draw.Bezier(from, from.Add(pull), end.Sub(pull), end), to)
}

// heightAt returns the y at which a line first passes x, or else that of its end.
func heightAt(line []draw.Point, x float64) float64 {
	for i := 1; i < len(line); i++ {
		if a, b := line[i-1], line[i]; a.X != b.X && (a.X-x)*(b.X-x) <= 0 {
			return a.Lerp(b, (x-a.X)/(b.X-a.X)).Y
		}
	}
	return line[len(line)-1].Y
}

// loop leads a wire back to the left, round the bottom of an area. Each further lane keeps a little wider.
func loop(from, to draw.Point, around draw.Rect, lane int) []draw.Point {
	r := around.Grow(12 + math.Mod(float64(lane)*3, 24))
	return draw.RoundCorners([]draw.Point{from, {X: r.Right(), Y: from.Y}, {X: r.Right(), Y: r.Bottom()}, {X: r.X, Y: r.Bottom()}, {X: r.X, Y: to.Y}, to}, 8)
}

func (p *Picture) routeInside() {
	for _, m := range p.modules {
		for lane, i := range m.wires {
			if from, to := p.ends(p.wires[i]); from.X < to.X {
				p.wires[i].points = curve(from, to)
			} else {
				p.wires[i].points = loop(from, to, m.frame, lane)
			}
		}
	}
}

// clearBelow widens an area to two sides, and deepens it until a loop round its bottom meets no module.
func (p *Picture) clearBelow(area draw.Rect, left, right float64) draw.Rect {
	area.X, area.W = left, right-left
	for deepened := true; deepened; {
		deepened = false
		for _, m := range p.modules {
			if m.frame.Bottom() > area.Bottom()+1 && m.frame.Overlaps(draw.XYWH(area.X, area.Bottom(), area.W, 24)) {
				area.H, deepened = m.frame.Bottom()-area.Y, true
			}
		}
	}
	return area
}

// routeBetween bends a bundle's wires only between columns of modules. They cross a column as a ribbon.
func (p *Picture) routeBetween(b bundle, c *columns, ribbons []*slot) {
	source, target := p.modules[b.from].frame, p.modules[b.to].frame
	first, last := c.rankOf(source), c.rankOf(target)
	for lane, i := range b.wires {
		w := &p.wires[i]
		from, to := p.ends(*w)
		if first >= last {
			w.points = loop(from, to, p.clearBelow(source.Union(target), c.bounds[last].X, c.bounds[first].Right()), len(b.wires)-1-lane)
			continue
		}
		w.points = []draw.Point{from}
		at := draw.Pt(max(from.X+1, c.bounds[first].Right()), from.Y)
		for n, ribbon := range ribbons {
			rank, y := c.bounds[first+1+n], ribbon.y+ribbon.height*float64(lane)/float64(max(1, len(b.wires)-1))
			w.points = append(w.points, curve(at, draw.Pt(rank.X, y))...)
			at = draw.Pt(rank.Right(), y)
		}
		if w.points = append(w.points, curve(at, draw.Pt(c.bounds[last].X, to.Y))...); to.X > c.bounds[last].X+1 {
			w.points = append(w.points, to)
		} else {
			w.points[len(w.points)-1] = to
		}
	}
}
