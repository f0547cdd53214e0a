package archgraph

import (
	"slices"

	"millrace/internal/ldl"
)

// Level is how much detail a graph, or one of its modules, has.
type Level int8

// The levels, from the coarsest.
const (
	Omitted Level = iota - 1 // for a module that is left out
	ActivityLevel
	SchemaLevel
	AttributeLevel
)

// LevelNames holds the name of each Level from ActivityLevel on.
var LevelNames = []string{"activity", "schema", "attribute"}

func (l Level) String() string { return LevelNames[l] }

// Inside is how the schema level shows the program of an activity.
type Inside uint8

// The ways to show a program.
const (
	AsSchemata Inside = iota // its intermediate schemata and functions
	AsRules                  // its rules, between the schemata that each reads and fills
	AsNode                   // one node between the inputs and the outputs
)

// InsideNames holds the name of each Inside.
var InsideNames = []string{"schemata", "rules", "node"}

// At zooms all modules to one level.
func (g *Graph) At(level Level) *Graph { return g.Zoom(g.AllAt(level), AsSchemata) }

// AllAt returns the same level for each module of the whole graph.
func (g *Graph) AllAt(level Level) []Level {
	return slices.Repeat([]Level{level}, len(g.Whole().Program.Modules))
}

// Whole returns the graph at the attribute level that this one was zoomed out of, or else itself.
func (g *Graph) Whole() *Graph {
	if g.whole != nil {
		return g.whole
	}
	return g
}

// LevelOf returns the level of one module.
func (g *Graph) LevelOf(module int32) Level {
	if g.whole == nil {
		return g.Level
	}
	return g.levels[module]
}

// Keeper returns the node that is, or has absorbed, a node of the whole graph, or None if its module is omitted.
func (g *Graph) Keeper(node int32) int32 {
	if g.whole == nil {
		return node
	}
	return g.keeper[node]
}

// Origin returns a node's position in the whole graph.
func (g *Graph) Origin(node int32) int32 {
	if g.whole == nil {
		return node
	}
	return g.origin[node]
}

// Zoom gives each module of the whole graph a level of its own. A node that is kept takes over the edges of its parts
// that lead outside it, once each. The result's Level is the finest of them.
func (g *Graph) Zoom(levels []Level, inside Inside) *Graph {
	if g = g.Whole(); !slices.ContainsFunc(levels, func(l Level) bool { return l != AttributeLevel }) && len(levels) > 0 {
		return g
	}
	program := *g.Program
	program.Modules = nil
	z := &zoomer{Graph: &Graph{Program: &program, whole: g, keeper: make([]int32, len(g.Nodes))}, asked: levels, inside: inside, seen: map[Edge]int{}}
	z.findMoves()
	z.keepNodes()
	for _, e := range g.Edges {
		if z.levelAt(e.From) != Omitted && z.levelAt(e.To) != Omitted {
			z.keepEdge(e)
		}
	}
	return z.Graph
}

type zoomer struct {
	*Graph
	asked  []Level
	inside Inside
	moves  map[int32]int32 // nodes that are absorbed by another than their parent
	seen   map[Edge]int
}

func (z *zoomer) levelAt(node int32) Level { return z.asked[z.whole.Nodes[node].Module] }

// isFolded reports whether a node is in an activity that shows its rules or its program, and not what is in them.
func (z *zoomer) isFolded(node int32) bool {
	return z.inside != AsSchemata && z.levelAt(node) == SchemaLevel && !z.whole.Module(node).IsStore()
}

func (z *zoomer) findMoves() {
	z.moves = map[int32]int32{}
	nodes, links := z.whole.Nodes, map[int32]int32{} // the nodes of inter-activity rules, by rule
	for _, e := range z.whole.Edges {
		switch {
		case z.levelAt(e.To) != SchemaLevel:
		case nodes[e.From].Collects && e.Kind == Regulator && !z.isFolded(e.To):
			z.moves[e.From] = nodes[e.To].Parent
		case !z.isFolded(e.To):
		case z.inside == AsNode && nodes[e.From].Kind == Activity && nodes[e.To].Kind == Schema && nodes[e.To].Role == ldl.Intermediate:
			z.moves[e.To] = e.From + 1 // the program
		case z.inside == AsRules && e.Kind == Alias:
			z.moves[e.To] = e.From
		case nodes[e.To].Kind == Rule && z.whole.Program.Rules[e.Rule].IsLink():
			links[e.Rule] = e.To
		case e.Kind == Provider && nodes[e.To].Role == ldl.Input:
			if rule, ok := links[e.Rule]; ok {
				z.moves[rule] = nodes[e.To].Parent
			}
		}
	}
}

func (z *zoomer) keeps(node int32) bool {
	switch kind := z.whole.Nodes[node].Kind; {
	case kind == Store || kind == Activity || z.levelAt(node) == AttributeLevel:
		return true
	case z.levelAt(node) == ActivityLevel:
		return false
	case z.isFolded(node):
		return kind == Schema || kind == Rule && z.inside == AsRules || kind == Program && z.inside == AsNode
	default:
		return kind == Schema || kind == Function
	}
}

func (z *zoomer) keepNodes() {
	for i, node := range z.whole.Nodes {
		at := int32(i)
		if z.keeper[i] = None; z.levelAt(at) == Omitted {
			continue
		}
		if to, moved := z.moves[at]; moved { // always to an earlier node
			z.keeper[i] = z.keeper[to]
			continue
		}
		if node.Parent != None {
			z.keeper[i] = z.keeper[node.Parent]
		}
		if !z.keeps(at) {
			continue
		}
		if node.Parent == None {
			z.Program.Modules, z.levels = append(z.Program.Modules, z.whole.Module(at)), append(z.levels, z.levelAt(at))
			node.Module, z.Level = int32(len(z.levels)-1), max(z.Level, z.levelAt(at))
		} else if node.Parent, node.Module = z.keeper[i], z.Nodes[z.keeper[i]].Module; z.levelAt(at) != AttributeLevel {
			z.Edges = append(z.Edges, Edge{node.Parent, int32(len(z.Nodes)), None, PartOf, 0})
		}
		z.keeper[i] = int32(len(z.Nodes))
		z.Nodes, z.origin = append(z.Nodes, node), append(z.origin, at)
	}
}

// isLost reports whether a node is a condition or a constant at the schema level, where these have no place.
func (z *zoomer) isLost(node int32) bool {
	n := &z.whole.Nodes[node]
	return z.levelAt(node) == SchemaLevel && (n.Kind == Constant || n.Kind == Condition && !n.Collects)
}

func (z *zoomer) keepEdge(e Edge) {
	from, to := &z.whole.Nodes[e.From], &z.whole.Nodes[e.To]
	switch within := from.Module == to.Module; {
	case within && z.levelAt(e.From) == AttributeLevel:
		e.From, e.To = z.keeper[e.From], z.keeper[e.To]
		z.Edges = append(z.Edges, e)
		return
	case e.Kind == PartOf && from.Kind == Rule && to.Kind == Schema && z.isFolded(e.From):
		if e.Kind = Provider; e.Tags != Head {
			e.From, e.To = e.To, e.From
		} else if e.Tags = 0; slices.ContainsFunc(z.whole.Program.Rules[e.Rule].Head.Args, ldl.IsBag) {
			e.Tags = Groups
		}
	case e.Kind == PartOf, within && z.isFolded(e.From), z.isLost(e.From), z.isLost(e.To):
		return
	case !within && (z.levelAt(e.From) == ActivityLevel && z.levelAt(e.To) == ActivityLevel || z.isFolded(e.To)):
		// A module provides for another even if its values only reach a function or a condition there.
		if e.Kind = Provider; from.Kind == Condition {
			e.From, e.To = e.To, e.From
		}
	}
	e.From, e.To = z.keeper[e.From], z.keeper[e.To]
	key := Edge{From: e.From, To: e.To, Kind: e.Kind}
	if at, ok := z.seen[key]; ok {
		z.Edges[at].Tags |= e.Tags
	} else if e.From != e.To {
		z.seen[key] = len(z.Edges)
		z.Edges = append(z.Edges, e)
	}
}
