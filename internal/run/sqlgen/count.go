package sqlgen

import (
	"maps"

	"millrace/internal/plan"
)

func (g *graph) count(n *node) Count {
	if n.count == nil {
		n.count = g.deriveCount(n)
	}
	return n.count
}

// deriveCount works a node's rows out from those before it where it can, and else gives the node a tally.
func (g *graph) deriveCount(n *node) Count {
	switch op := n.op.(type) {
	case *plan.Project, *plan.Assert, *plan.Window:
		return g.count(n.inputs[0])
	case *plan.Values, *plan.SQL:
		return Count{g.hookOf(n): 1}
	case *plan.Scan:
		if g.Sources[op].Table == nil {
			return Count{g.hookOf(n): 1}
		}
	case *plan.Union:
		sum := Count{}
		for _, in := range n.inputs {
			for hook, factor := range g.count(in) {
				sum[hook] += factor
			}
		}
		return sum
	case *plan.Filter:
		if n.aside {
			return Count{g.hookOf(n.twin): 1}
		}
		rest := maps.Clone(g.count(n.inputs[0]))
		rest[g.hookOf(n)]--
		return rest
	case *plan.Join:
		if op.Matches != plan.AllMatches {
			return g.count(n.inputs[0])
		}
	}
	n.tally = g.newHook(n, Tally)
	return Count{n.tally: 1}
}

// hookOf returns the hook that feeds a source, or that takes the rows which a filter or a join drops.
func (g *graph) hookOf(n *node) *Hook {
	if n.hook == nil {
		kind := Tally
		switch n.op.(type) {
		case *plan.Scan, *plan.Values, *plan.SQL:
			kind = Read
		case *plan.Filter:
			if n.twin != nil && n.twin.live {
				kind = Divert
			}
		}
		n.hook = g.newHook(n, kind)
	}
	return n.hook
}

func (g *graph) newHook(n *node, kind HookKind) *Hook {
	g.hooks++
	return &Hook{ID: g.FirstHook + g.hooks - 1, Kind: kind, Root: Root{n.task, n.op}}
}
