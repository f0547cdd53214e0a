package pg

import (
	"millrace/internal/plan"
	"millrace/internal/run/engine"
)

// origin returns the earliest node that is sure to have as many rows as this one.
func (a *attempt) origin(node plan.Op) plan.Op {
	for {
		_, isFilter := node.(*plan.Filter)
		if _, isWindow := node.(*plan.Window); isFilter || !isWindow && !a.streams(node) {
			return node
		}
		node = node.Inputs()[0]
	}
}

// count returns a node's rows, if they are known or follow from those that are.
func (a *attempt) count(node plan.Op) (rows int64, ok bool) {
	node = a.origin(node)
	if rows, ok := a.known[node]; ok {
		return rows, true
	}
	switch node := node.(type) {
	case *plan.Union:
		for _, in := range node.Inputs() {
			part, ok := a.count(in)
			if !ok {
				return 0, false
			}
			rows += part
		}
		return rows, true
	case *plan.Filter:
		for other, taken := range a.known {
			if twin, ok := other.(*plan.Filter); ok && twin.In == node.In && twin.Where == node.Where && twin.Negated != node.Negated {
				all, ok := a.count(node.In)
				return all - taken, ok
			}
		}
	}
	return 0, false
}

func (a *attempt) counts() engine.Counts {
	counts := engine.Counts{}
	for op, node := range a.lowered {
		counts[op], _ = a.count(node)
	}
	for scan, s := range a.sources {
		if s.table != "" {
			a.host.Progress(counts[scan], 0, counts[scan])
		}
	}
	return counts
}
