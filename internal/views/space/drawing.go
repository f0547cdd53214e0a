// Package space draws the reachability graph of a Petri net.
package space

import (
	"context"
	"math"
	"slices"
	"strconv"

	"millrace/internal/draw"
	"millrace/internal/draw/layout"
	"millrace/internal/draw/typeset"
)

const (
	markingSize = 36.0
	widestLabel = 132.0
	labelLines  = 3
	labelPad    = 3.0
	// mostSpaced is how many labels get room of their own. More would stretch the graph until nothing could be read.
	mostSpaced = 48
)

var (
	numberFont = draw.Font{Size: draw.BodyText, Bold: true}
	labelFont  = draw.Font{Size: draw.SmallText}
)

// Graph is a state space, or the explored part of one. Markings are known by their positions,
// and shown with numbers that start at 1. The first is the initial one.
type Graph struct {
	Markings []Marking
	Arcs     []Arc
}

// Marking says what is notable about a node of the graph.
type Marking struct {
	Dead, Home bool
	Unexplored bool // the search ended before it, so it may have more arcs
	Faulty     bool // it is dead, and that is a finding
}

// Arc is a firing.
type Arc struct {
	From, To int
	Label    string
}

// Drawing is a graph laid out. It never changes; Scene shows a choice on it.
type Drawing struct {
	markings []Marking
	before   []int
	circles  []draw.Rect
	bundles  []bundle
	bounds   draw.Rect
	// legibleZoom is where the labels come in.
	legibleZoom float64
}

// bundle is all the arcs from one marking to another.
type bundle struct {
	from, to int
	labels   []string
	line     []draw.Point
	plate    draw.Rect // behind the labels
	crowded  bool      // the labels found no free place, and show only while they are lit
}

// Lay lays a graph out in layers, by the firings that lead to each marking. The only error is the context's.
func Lay(ctx context.Context, graph Graph) (*Drawing, error) {
	d := &Drawing{markings: graph.Markings, bundles: bundlesOf(graph.Arcs)}
	if len(graph.Markings) == 0 {
		return d, nil
	}
	var depth []int
	d.before, depth = shortestWays(graph)
	wanted := layout.Graph{NodeGap: 14, RankGap: 22}
	for i := range graph.Markings {
		width := max(markingSize, math.Ceil(typeset.Width(strconv.Itoa(i+1), numberFont))+16)
		wanted.Nodes = append(wanted.Nodes, layout.Node{W: width, H: markingSize, Round: true})
	}
	for _, b := range d.bundles {
		wanted.Edges = append(wanted.Edges, layout.Edge{From: b.from, To: b.to, LabelW: b.plate.W, LabelH: b.plate.H, Loose: depth[b.to] <= depth[b.from]})
	}
	isDense := len(d.bundles) > mostSpaced && !isChain(wanted)
	if isDense {
		pack(&wanted, depth)
	}
	result, err := place(ctx, wanted)
	if err != nil {
		return nil, err
	}
	d.circles = result.Nodes
	d.bounds = d.entry()
	for _, circle := range d.circles {
		d.bounds = d.bounds.Union(circle)
	}
	for i := range d.bundles {
		b := &d.bundles[i]
		b.line, b.plate = result.Edges[i], draw.Around(result.Labels[i], b.plate.W, b.plate.H)
	}
	if d.legibleZoom = 0.45; isDense {
		d.legibleZoom = 0.8
		d.squeezeLabels()
	}
	for _, b := range d.bundles {
		d.bounds = d.bounds.Union(b.plate).Union(draw.Enclose(b.line...))
	}
	return d, nil
}

func place(ctx context.Context, graph layout.Graph) (layout.Result, error) {
	if isChain(graph) {
		return wind(graph), ctx.Err()
	}
	return layout.Run(ctx, graph)
}

// Box returns where a marking is.
func (d *Drawing) Box(marking int) draw.Rect { return d.circles[marking] }

// entry is the room for the arrow that points at the initial marking.
func (d *Drawing) entry() draw.Rect {
	const length = 30
	first := d.circles[0]
	return draw.XYWH(first.X-length, first.Y, length, first.H)
}

func bundlesOf(arcs []Arc) []bundle {
	var bundles []bundle
	positions := map[[2]int]int{}
	for _, arc := range arcs {
		at, ok := positions[[2]int{arc.From, arc.To}]
		if !ok {
			at = len(bundles)
			positions[[2]int{arc.From, arc.To}], bundles = at, append(bundles, bundle{from: arc.From, to: arc.To})
		}
		if b := &bundles[at]; !slices.Contains(b.labels, arc.Label) {
			b.labels = append(b.labels, arc.Label)
		}
	}
	for i := range bundles {
		bundles[i].measure()
	}
	return bundles
}

func (b *bundle) measure() {
	switch more := len(b.labels) - labelLines + 1; {
	case len(b.labels) == 1:
		b.labels = typeset.Wrap(b.labels[0], labelFont, widestLabel, 2)
	case more > 1:
		b.labels = append(b.labels[:labelLines-1], "and "+strconv.Itoa(more)+" more")
	}
	for i, label := range b.labels {
		b.labels[i] = typeset.Elide(label, labelFont, widestLabel)
		b.plate.W = max(b.plate.W, math.Ceil(typeset.Width(b.labels[i], labelFont))+2*labelPad)
	}
	b.plate.H = float64(len(b.labels)) * labelFont.LineHeight()
}
