package advice

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// needs marks, for each operator, the columns that have a say in what a run writes or in whether it aborts.
type needs map[plan.Op][]bool

func (d *design) needs() needs {
	n := needs{}
	for _, t := range slices.Backward(d.tasks) {
		for _, write := range t.Writes {
			n.markAll(write.In)
		}
		for _, exit := range t.Exits {
			if len(exit.Judges) > 0 { // an answer carries the whole row
				n.markAll(exit.Op)
			}
		}
		for _, op := range slices.Backward(t.ops) {
			n.handBack(op)
		}
	}
	return n
}

func (n needs) of(op plan.Op) []bool {
	if n[op] == nil {
		n[op] = make([]bool, len(op.Schema()))
	}
	return n[op]
}

func (n needs) markAll(op plan.Op) {
	for i := range n.of(op) {
		n[op][i] = true
	}
}

// handBack marks what an operator needs of its inputs, once all that is needed of it is known.
func (n needs) handBack(op plan.Op) {
	wanted := n.of(op)
	switch op := op.(type) {
	case *plan.Inlet:
		include(n.of(op.From.Op), wanted)
	case *plan.Project:
		in := n.of(op.In)
		for i, e := range op.Exprs {
			if wanted[i] {
				markRead(in, e)
			}
		}
	case *plan.Filter:
		markRead(include(n.of(op.In), wanted), op.Where)
	case *plan.Assert:
		markRead(include(n.of(op.In), wanted), op.Failure)
	case *plan.Unnest:
		include(n.of(op.In), wanted)[op.Column] = true
	case *plan.Union:
		for _, in := range op.Inputs() {
			include(n.of(in), wanted)
		}
	case *plan.Group:
		in := n.of(op.In)
		for _, at := range op.By {
			in[at] = true
		}
		for _, call := range op.Aggregates {
			markRead(in, call)
		}
	case *plan.Window:
		include(n.of(op.In), windowNeeds(op, wanted))
	case *plan.Join:
		both := joinNeeds(op, wanted)
		include(n.of(op.Left), both)
		include(n.of(op.Right), both[len(op.Left.Schema()):])
	default:
		for _, in := range op.Inputs() {
			n.markAll(in)
		}
	}
}

func windowNeeds(w *plan.Window, wanted []bool) []bool {
	in := include(make([]bool, len(w.In.Schema())), wanted)
	for _, call := range w.Calls {
		markRead(in, call.Call)
	}
	if slices.ContainsFunc(w.Calls, func(c plan.WindowCall) bool { return c.Call.Ordering(c.Frame) == expr.ByRows }) {
		markTieBreaks(in, w.In.Schema().TotalOrder(w.Order), w.By)
	}
	for _, at := range w.By {
		in[at] = true
	}
	for _, key := range w.Order {
		in[key.Column] = true
	}
	return in
}

func joinNeeds(j *plan.Join, wanted []bool) []bool {
	width := len(j.Left.Schema())
	both := include(make([]bool, width+len(j.Right.Schema())), wanted)
	if j.Where != nil {
		markRead(both, j.Where)
	}
	var equal []int
	for _, key := range j.Keys {
		both[key.Left], both[width+key.Right], equal = true, true, append(equal, key.Right)
	}
	if j.Matches == plan.FirstMatch {
		markTieBreaks(both[width:], j.Order, equal)
	}
	return both
}

// markTieBreaks marks the keys of a total order that come before the last needed one, since they decide
// which of its values is first. Those after it only choose between rows that nothing can tell apart,
// and the columns in equal are the same in all the rows that are compared.
func markTieBreaks(needed []bool, order []plan.SortKey, equal []int) {
	decides := false
	for _, key := range slices.Backward(order) {
		decides = decides || needed[key.Column] && !slices.Contains(equal, key.Column)
		needed[key.Column] = needed[key.Column] || decides
	}
}

// include marks in needed what is marked at the same position of more, and returns it.
func include(needed, more []bool) []bool {
	for i := range min(len(needed), len(more)) {
		needed[i] = needed[i] || more[i]
	}
	return needed
}

func markRead(needed []bool, e expr.Expr) {
	if column, ok := e.(*expr.Column); ok {
		needed[column.Index] = true
	}
	for _, operand := range expr.Operands(e) {
		markRead(needed, operand)
	}
}
