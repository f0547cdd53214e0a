package archgraph

import "slices"

// Level is how much detail a graph has.
type Level uint8

// The levels, from the coarsest.
const (
	ActivityLevel Level = iota
	SchemaLevel
	AttributeLevel
)

// LevelNames holds the name of each Level.
var LevelNames = []string{"activity", "schema", "attribute"}

func (l Level) String() string { return LevelNames[l] }

// At zooms out to a level. Asked for its own level or a finer one, a graph returns itself.
func (g *Graph) At(level Level) *Graph {
	switch {
	case level >= g.Level:
		return g
	case g.Level == AttributeLevel:
		return g.absorb(SchemaLevel, Store, Activity, Schema, Function).At(level)
	}
	return g.absorb(ActivityLevel, Store, Activity)
}

// absorb keeps the nodes of some kinds. Each takes over the edges of its parts that lead outside it, once each.
func (g *Graph) absorb(level Level, kept ...Kind) *Graph {
	zoomed := &Graph{Program: g.Program, Level: level}
	keeper := make([]int32, len(g.Nodes)) // the new node that is, or holds, each old one
	for i, node := range g.Nodes {
		if node.Parent != None {
			keeper[i] = keeper[node.Parent]
		}
		if slices.Contains(kept, node.Kind) {
			if node.Parent != None {
				node.Parent = keeper[i]
				zoomed.Edges = append(zoomed.Edges, Edge{node.Parent, int32(len(zoomed.Nodes)), None, PartOf, 0})
			}
			keeper[i] = int32(len(zoomed.Nodes))
			zoomed.Nodes = append(zoomed.Nodes, node)
		}
	}
	for _, e := range g.Edges {
		if g.Nodes[e.From].Collects {
			keeper[e.From] = keeper[e.To]
		}
	}
	isLost := func(node int32) bool { // conditions and constants have no place at a coarser level
		return g.Nodes[node].Kind == Constant || g.Nodes[node].Kind == Condition && !g.Nodes[node].Collects
	}
	seen := map[Edge]int{}
	for _, e := range g.Edges {
		if e.Kind == PartOf || level == ActivityLevel && e.Kind != Provider || isLost(e.From) || isLost(e.To) {
			continue
		}
		e.From, e.To = keeper[e.From], keeper[e.To]
		key := Edge{From: e.From, To: e.To, Kind: e.Kind}
		if at, ok := seen[key]; ok {
			zoomed.Edges[at].Tags |= e.Tags
		} else if e.From != e.To {
			seen[key] = len(zoomed.Edges)
			zoomed.Edges = append(zoomed.Edges, e)
		}
	}
	return zoomed
}
