package architecture

import (
	"math"
	"slices"

	"millrace/internal/archgraph"
	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/ldl"
)

const (
	framePadding = 12
	frameTitle   = 32
	partGap      = 10
	// mostAvoided bounds the search for free places, which grows with shapes times wires.
	mostAvoided = 20000
)

// module is a store, or an activity with its parts.
type module struct {
	node   int32
	level  archgraph.Level
	framed bool // an activity that shows its parts
	frame  draw.Rect
	parts  []*part
	wires  []int // those inside it
}

// arrange sizes the module and places its parts, with its corner at the origin.
func (m *module) arrange(p *Picture) {
	if !m.framed {
		m.frame = m.parts[0].rect
		for _, extra := range m.parts[1:] { // what the rule that fills a store computes
			extra.rect.Y = m.frame.Bottom() + partGap
			m.frame = m.frame.Union(extra.rect)
		}
		return
	}
	layers, gap := m.layers(p), 34.0
	if m.level == archgraph.AttributeLevel {
		gap = math.Max(26, 114/float64(len(layers)))
	} else if slices.ContainsFunc(m.wires, func(i int) bool { return p.wires[i].tags&archgraph.Negates != 0 }) {
		gap = 54 // room for the tag
	}
	x := float64(framePadding)
	for _, layer := range layers {
		width, y := 0.0, float64(frameTitle)
		for _, shape := range layer {
			width = max(width, shape.width)
		}
		for _, shape := range layer {
			if shape.rect.X = x + (width-shape.width)/2; shape.isTable() {
				shape.rect.X, shape.rect.Y, shape.rect.W = x, y, width
				y += shape.rect.H + partGap
			}
		}
		x += width + gap
	}
	for _, layer := range layers {
		for _, shape := range layer {
			if !shape.isTable() {
				m.findRoom(p, shape, layer)
			}
		}
	}
	title := min(220, typeset.Width(p.Graph.Nodes[m.node].Label, titleFont)) + 2*framePadding + 1
	m.frame = draw.XYWH(0, 0, max(x-gap+framePadding, title), frameTitle)
	for _, shape := range m.parts {
		m.frame.H = max(m.frame.H, shape.rect.Bottom()+framePadding)
	}
}

// layers sets the inputs first, the outputs last, and every other part after those that lead to it.
func (m *module) layers(p *Picture) (layers [][]*part) {
	for _, shape := range m.parts {
		if shape.Role != ldl.Input {
			shape.layer = 1
		}
	}
	last := 1
	for pass, moved := 0, true; moved && pass <= len(m.parts); pass++ {
		moved = false
		for _, i := range m.wires {
			from, to := p.partOf[p.wires[i].from], p.partOf[p.wires[i].to]
			if to.Role == ldl.Intermediate && to.layer <= from.layer {
				to.layer, moved = from.layer+1, true
			}
		}
	}
	for _, shape := range m.parts {
		if shape.Role == ldl.Intermediate {
			last = max(last, shape.layer+1)
		}
	}
	byLayer := make([][]*part, last+1)
	for _, shape := range m.parts {
		if shape.Role == ldl.Output {
			shape.layer = last
		}
		byLayer[shape.layer] = append(byLayer[shape.layer], shape)
	}
	for _, layer := range byLayer {
		if layer != nil {
			layers = append(layers, layer)
		}
	}
	return layers
}

// isPlaced tells the parts that have their place from those still at the top, where the title is.
func (p *part) isPlaced() bool { return p.rect.Y > 0 }

// findRoom puts a small shape near the rows that it is tied to, off its neighbours and, if it can, off all wires.
func (m *module) findRoom(p *Picture, shape *part, neighbours []*part) {
	var ties, passing []float64 // heights
	bottom := float64(frameTitle)
	for _, other := range m.parts {
		bottom = max(bottom, other.rect.Bottom())
	}
	for _, i := range m.wires {
		w := p.wires[i]
		from, to := p.partOf[w.from], p.partOf[w.to]
		a, b := p.ends(w)
		switch {
		case from == shape && to.isPlaced():
			ties = append(ties, b.Y)
		case to == shape && from.isPlaced():
			ties = append(ties, a.Y)
		case from.isPlaced() && to.isPlaced() && from.layer < shape.layer && shape.layer < to.layer && len(m.parts)*len(m.wires) < mostAvoided:
			line := curve(a, b)
			for _, x := range []float64{shape.rect.X, shape.rect.X + shape.width/2, shape.rect.X + shape.width} {
				passing = append(passing, heightAt(line, x))
			}
		}
	}
	best, least := bottom+partGap, math.Inf(1)
	top := float64(frameTitle + 2)
	if m.level == archgraph.AttributeLevel { // beside the rows, not their headings
		top += headerHeight - 4
	}
	for y := top; y <= bottom+partGap+4; y += 4 {
		area, cost := draw.XYWH(shape.rect.X, y, shape.width, shape.rect.H), y/100
		for _, height := range ties {
			cost += math.Pow(area.Center().Y-height, 2) / float64(60*len(ties))
		}
		for _, height := range passing {
			if height > y-5 && height < area.Bottom()+5 {
				cost += 300
			}
		}
		for _, other := range neighbours {
			if other != shape && other.isPlaced() && y < other.rect.Bottom()+6 && area.Bottom() > other.rect.Y-6 {
				cost = math.Inf(1)
			}
		}
		if cost < least {
			best, least = y, cost
		}
	}
	shape.rect.Y = best
}

func (m *module) moveTo(corner draw.Point) {
	by := draw.Pt(math.Round(corner.X), math.Round(corner.Y)).Sub(m.frame.Min())
	m.frame = m.frame.Move(by)
	for _, shape := range m.parts {
		shape.rect = shape.rect.Move(by)
	}
}
