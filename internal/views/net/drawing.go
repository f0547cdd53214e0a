// Package net draws a page of the Petri net, and says in words how it stands.
package net

import (
	"context"
	"math"
	"slices"

	"millrace/internal/draw"
	"millrace/internal/draw/layout"
	"millrace/internal/draw/typeset"
	"millrace/simulate"
)

const (
	placeSize       = 44.0
	widestName      = 80.0
	widestText      = 124.0
	narrowestBox    = 72.0
	boxPadX, boxPad = 10.0, 8.0
	nameGap         = 5.0
)

var (
	nameFont  = draw.Font{Size: draw.BodyText, Bold: true}
	smallFont = draw.Font{Size: draw.SmallText}
	caseFont  = draw.Font{Size: draw.SmallText, Bold: true}
)

// Drawing is a page laid out. It never changes; Scene shows a state on it.
type Drawing struct {
	Page simulate.Page

	places      []placeShape
	transitions []transitionShape
	arcs        []arc
	bounds      draw.Rect
}

type placeShape struct {
	circle draw.Rect
	name   []string
}

type transitionShape struct {
	box   draw.Rect
	lines []textLine
}

type textLine struct {
	text  string
	font  draw.Font
	color draw.Color
}

type arcKind uint8

const (
	takes arcKind = iota
	reads
	gives
)

type arc struct {
	kind              arcKind
	place, transition int
	line              []draw.Point
}

// Lay lays a page out with Graphviz. The only error is the context's.
func Lay(ctx context.Context, page simulate.Page) (*Drawing, error) {
	d := &Drawing{Page: page}
	graph := layout.Graph{NodeGap: 16, RankGap: 30}
	for _, place := range page.Places {
		shape, node := measurePlace(place)
		d.places, graph.Nodes = append(d.places, shape), append(graph.Nodes, node)
	}
	for i, t := range page.Transitions {
		shape, node := measureTransition(t)
		d.transitions, graph.Nodes = append(d.transitions, shape), append(graph.Nodes, node)
		for kind, places := range [...][]int{takes: t.Takes, reads: t.Reads, gives: t.Gives} {
			for _, place := range places {
				a := arc{kind: arcKind(kind), place: place, transition: i}
				d.arcs, graph.Edges = append(d.arcs, a), append(graph.Edges, d.edge(a))
			}
		}
	}
	if len(graph.Nodes) == 0 {
		return d, nil
	}
	result, err := layout.Run(ctx, graph)
	if err != nil {
		return nil, err
	}
	for i, room := range result.Nodes {
		d.bounds = d.bounds.Union(room)
		if i < len(d.places) {
			d.places[i].circle = draw.Around(room.Center(), placeSize, placeSize)
		} else {
			d.transitions[i-len(d.places)].box = room
		}
	}
	var obstacles draw.Index
	for _, room := range result.Nodes {
		obstacles.Add(room)
	}
	for i := range d.arcs {
		d.arcs[i].line = d.route(d.arcs[i], graph.Edges[i], result.Edges[i], &obstacles)
	}
	return d, nil
}

// edge keeps the way through the main exits straight.
func (d *Drawing) edge(a arc) layout.Edge {
	edge := layout.Edge{From: a.place, To: len(d.Page.Places) + a.transition}
	if a.kind == gives {
		edge.From, edge.To = edge.To, edge.From
	}
	if a.kind == gives || a.kind == takes && d.Page.Transitions[a.transition].Case == "" {
		edge.Weight = 8
	}
	return edge
}

// measurePlace keeps as much room above the circle as its name takes below, so that arcs run level.
func measurePlace(place simulate.Place) (placeShape, layout.Node) {
	var shape placeShape
	node := layout.Node{W: placeSize, H: placeSize}
	if place.Store != "" {
		shape.name = typeset.Wrap(place.Name, smallFont, widestName, 2)
		node.H += 2 * (nameGap + float64(len(shape.name))*smallFont.LineHeight())
	}
	for _, line := range shape.name {
		node.W = max(node.W, typeset.Width(line, smallFont))
	}
	return shape, node
}

func measureTransition(t simulate.Transition) (transitionShape, layout.Node) {
	var shape transitionShape
	node := layout.Node{W: narrowestBox, H: 2 * boxPad}
	add := func(text string, font draw.Font, color draw.Color, maxLines int) {
		if text == "" {
			return
		}
		for _, line := range typeset.Wrap(text, font, widestText, maxLines) {
			shape.lines = append(shape.lines, textLine{line, font, color})
			node.W, node.H = max(node.W, math.Ceil(typeset.Width(line, font))+2*boxPadX), node.H+font.LineHeight()
		}
	}
	add(t.Name, nameFont, draw.Ink, 2)
	add(t.Case, caseFont, draw.Muted, 1)
	if t.Once {
		add("all rows at once", smallFont, draw.Muted, 1)
	}
	if t.Guard != "" {
		add("["+t.Guard+"]", smallFont, draw.Muted, 4)
	}
	node.H = max(node.H, placeSize)
	return shape, node
}

// route leaves and enters level, which keeps an arc off the names. Where something is in the way, it follows Graphviz.
func (d *Drawing) route(a arc, edge layout.Edge, around []draw.Point, obstacles *draw.Index) []draw.Point {
	circle, box := d.places[a.place].circle, d.transitions[a.transition].box
	centre, reach := circle.Center(), box.H/2-boxPad
	boxY := box.Center().Y + max(-reach, min(reach, (centre.Y-box.Center().Y)/4))
	slant := 0.0 // read arcs use their own part of the rim, since they have a tip there
	if a.kind == reads {
		slant = max(-12, min(12, (boxY-centre.Y)/10))
	}
	across := math.Sqrt(placeSize*placeSize/4 - slant*slant)
	line := draw.Swoop(centre.Add(draw.Pt(across, slant)), draw.Pt(box.X, boxY))
	if a.kind == gives {
		line = draw.Swoop(draw.Pt(box.Right(), boxY), centre.Sub(draw.Pt(across, 0)))
	}
	if len(around) < 2 || !crosses(line, edge, obstacles) {
		return line
	}
	rim := func(towards draw.Point) draw.Point { return centre.Add(towards.Sub(centre).Unit().Mul(placeSize / 2)) }
	if a.kind == gives {
		return append(slices.Clone(around), rim(around[len(around)-1]))
	}
	return append([]draw.Point{rim(around[0])}, around...)
}

func crosses(line []draw.Point, edge layout.Edge, obstacles *draw.Index) (hit bool) {
	steps := int(draw.Length(line)/8) + 1
	for i := 0; i <= steps && !hit; i++ {
		obstacles.Visit(draw.Around(draw.Along(line, float64(i)/float64(steps)), 2, 2), func(node int) {
			hit = hit || node != edge.From && node != edge.To
		})
	}
	return hit
}
