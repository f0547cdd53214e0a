package plan

import "slices"

// CopyInto makes an operator of another task again in a gate, fed by the same exits. The asserts are left to the
// task that owns them. copies holds what the gate has already.
func CopyInto(gate *Task, op Op, copies map[Op]Op) Op {
	if copied := copies[op]; copied != nil {
		return copied
	}
	in := make([]Op, len(op.Inputs()))
	for i, input := range op.Inputs() {
		in[i] = CopyInto(gate, input, copies)
	}
	n := node{op.Schema(), in}
	var copied Op
	switch op := op.(type) {
	case *Inlet:
		copied = NewGauge(gate, op.From)
	case *Assert:
		copied = in[0]
	case *Scan:
		copied = &Scan{n, op.Store, op.Columns, op.Position, op.Lenient, op.Mark}
	case *Values:
		copied = &Values{n, op.Rows}
	case *Filter:
		copied = &Filter{n, in[0], op.Where, op.Negated}
	case *Project:
		copied = &Project{n, in[0], op.Exprs}
	case *Union:
		copied = &Union{n}
	case *Unnest:
		copied = &Unnest{n, in[0], op.Column, op.Separator}
	case *Group:
		copied = &Group{n, in[0], op.By, op.Aggregates}
	case *Window:
		copied = &Window{n, in[0], op.By, op.Order, op.Calls}
	case *Join:
		copied = &Join{n, op.JoinSpec, in[0], in[1], op.Stated}
	case *SQL:
		copied = &SQL{n, slices.Clone(op.Tables), op.Text, op.Refusal}
	}
	copies[op] = copied
	return copied
}
