package sqlgen

import (
	"slices"

	"millrace/internal/plan"
)

// leadOf returns the source from which a node's rows come row by row, or nil.
func leadOf(n *node) *node {
	switch op := n.op.(type) {
	case *plan.Scan, *plan.Values:
		return n
	case *plan.Group, *plan.Window, *plan.SQL:
		return nil
	case *plan.Join:
		if op.Type == plan.Full {
			return nil
		}
	case *plan.Union:
		if slices.ContainsFunc(n.inputs, func(in *node) bool { return in.lead != n.inputs[0].lead }) {
			return nil
		}
	}
	return n.inputs[0].lead
}

// keepOrder has ordinals carried from the lead to a node.
func keepOrder(n *node) {
	if n.ordered {
		return
	}
	n.ordered = true
	if n.twin != nil {
		n.twin.ordered = true
	}
	for _, in := range n.flow() {
		keepOrder(in)
	}
}

// flow lists the inputs whose ordinals a node passes on.
func (n *node) flow() []*node {
	if _, ok := n.op.(*plan.Join); ok {
		return n.inputs[:1]
	}
	return n.inputs
}

// soleLead returns the scan that leads a result, if its rows go nowhere but along the flow to that result.
func soleLead(result *node) *plan.Scan {
	if !result.inputs[0].ordered || len(result.result.Order) > 0 {
		return nil
	}
	var whole func(n *node) bool // whether a node's rows are needed all together on the way to the result
	seen := map[*node]bool{}
	whole = func(n *node) bool {
		if seen[n] {
			return false
		}
		seen[n] = true
		return n.twin != nil && whole(n.twin) || slices.ContainsFunc(n.readers, func(reader *node) bool {
			return reader.lead != n.lead || slices.Contains(reader.inputs[len(reader.flow()):], n) || whole(reader)
		})
	}
	if scan, ok := result.lead.op.(*plan.Scan); ok && !whole(result.lead) {
		return scan
	}
	return nil
}
