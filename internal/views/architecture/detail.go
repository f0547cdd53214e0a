package architecture

import "millrace/internal/archgraph"

// Beyond so many nodes an attribute level is too slow to lay out and too large to read, and only a part is drawn.
const (
	mostNodes  = 2000
	mostClosed = 30
)

// Detail is how much of a graph the window shows.
type Detail struct {
	Level  archgraph.Level
	Inside archgraph.Inside
	Open   string // the id of a module that shows its attributes at any level
	Centre string // the id of the module around which a large attribute level is drawn
}

// Of zooms a graph to the detail.
func (d Detail) Of(g *archgraph.Graph) *archgraph.Graph {
	g = g.Whole()
	if d.Level == archgraph.AttributeLevel {
		return g.Zoom(g.Around(int32(max(0, ModuleIndex(g.Program, d.Centre))), mostNodes, mostClosed), d.Inside)
	}
	levels := g.AllAt(d.Level)
	if open := ModuleIndex(g.Program, d.Open); open >= 0 {
		levels[open] = archgraph.AttributeLevel
	}
	return g.Zoom(levels, d.Inside)
}
