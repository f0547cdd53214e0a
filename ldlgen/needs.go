package ldlgen

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// needs says which columns of each operator the rules depend on. Asserts and the order of a file's rows
// depend on none, so the hidden columns that only serve them drop out.
type needs map[plan.Op][]bool

func findNeeds(process *plan.Process) needs {
	n := needs{}
	for _, task := range slices.Backward(process.Tasks) {
		for _, exit := range shownExits(task) {
			n.want(exit.Op, n.atExit(exit)...)
		}
		for _, write := range task.Writes {
			n.wantFirst(write.In, len(write.Columns))
		}
		for _, op := range slices.Backward(task.Ops()) {
			if n[op] != nil {
				n.handDown(op)
			}
		}
	}
	return n
}

// atExit lists the columns of an exit's schema: the visible ones, and the hidden ones that a later task needs.
func (n needs) atExit(exit *plan.Exit) []int {
	schema := exit.Op.Schema()
	return positions(len(schema), func(i int) bool {
		return !schema[i].Hidden || slices.ContainsFunc(exit.Readers, func(inlet *plan.Inlet) bool { return n[inlet] != nil && n[inlet][i] })
	})
}

func (n needs) want(op plan.Op, columns ...int) {
	need := n[op]
	if need == nil {
		need = make([]bool, len(op.Schema()))
		n[op] = need
	}
	for _, column := range columns {
		need[column] = true
	}
}

func (n needs) wantFirst(op plan.Op, count int) {
	n.want(op)
	for i := range n[op][:count] {
		n[op][i] = true
	}
}

// pass wants of an input the columns that it gives to a row, starting at an offset.
func (n needs) pass(in plan.Op, need []bool, offset int) {
	n.want(in)
	given := n[in]
	for i := range given {
		given[i] = given[i] || offset+i < len(need) && need[offset+i]
	}
}

func (n needs) handDown(op plan.Op) {
	need := n[op]
	switch op := op.(type) {
	case *plan.Project:
		read := make([]int, 0, len(op.Exprs))
		for i, e := range op.Exprs {
			if column, ok := e.(*expr.Column); ok && need[i] {
				read = append(read, column.Index)
			} else if need[i] {
				read = append(read, expr.Columns(e)...)
			}
		}
		n.want(op.In, read...)
	case *plan.Filter:
		n.pass(op.In, need, 0)
		n.want(op.In, expr.Columns(op.Where)...)
	case *plan.Unnest:
		n.pass(op.In, need, 0)
		n.want(op.In, op.Column)
	case *plan.Join:
		n.handDownJoin(op, slices.Clone(need))
	case *plan.Group:
		n.want(op.In, op.By...)
		for i, call := range op.Aggregates {
			if need[len(op.By)+i] {
				n.want(op.In, expr.Columns(call)...)
			}
		}
	case *plan.Window:
		n.handDownWindow(op)
	case *plan.SQL:
		for _, in := range op.Inputs() {
			n.want(in, in.Schema().Visible()...)
		}
	default:
		for _, in := range op.Inputs() {
			n.pass(in, need, 0)
		}
	}
}

func (n needs) handDownJoin(join *plan.Join, need []bool) {
	left, right := len(join.Left.Schema()), len(join.Right.Schema())
	need = append(need, make([]bool, right)...)
	for _, key := range join.Keys {
		need[key.Left], need[left+key.Right] = true, true
	}
	if join.Where != nil {
		for _, column := range expr.Columns(join.Where) {
			need[column] = true
		}
	}
	n.pass(join.Left, need, 0)
	n.pass(join.Right, need, left)
	if join.Matches == plan.FirstMatch {
		n.wantFirst(join.Right, right)
	}
}

func (n needs) handDownWindow(window *plan.Window) {
	n.pass(window.In, n[window], 0)
	for i, call := range window.Calls {
		if !n[window][len(window.In.Schema())+i] {
			continue
		}
		n.want(window.In, slices.Concat(window.By, expr.Columns(call.Call))...)
		for _, key := range window.OrderFor(call) {
			n.want(window.In, key.Column)
		}
	}
}
