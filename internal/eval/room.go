package eval

import (
	"millrace/internal/expr"
	"millrace/internal/plan"
)

// room is memory that an operator uses again each time it is computed. A nil room allocates afresh.
type room struct {
	rows   []plan.Row
	values []expr.Value
}

// list returns an empty list for the operator's rows, and gives up those that it had.
func (r *room) list(capacity int) []plan.Row {
	if r == nil {
		return make([]plan.Row, 0, capacity)
	}
	if r.rows == nil {
		r.rows = make([]plan.Row, 0, 4)
	}
	r.values = r.values[:0]
	return r.rows
}

// row returns an empty row with space for some values.
func (r *room) row(width int) plan.Row {
	if r == nil {
		return make(plan.Row, 0, width)
	}
	if cap(r.values)-len(r.values) < width {
		r.values = make([]expr.Value, 0, 2*cap(r.values)+width)
	}
	start := len(r.values)
	r.values = r.values[:start+width]
	return r.values[start : start : start+width]
}

func (r *room) concat(left, right, flags plan.Row) plan.Row {
	return append(append(append(r.row(len(left)+len(right)+len(flags)), left...), right...), flags...)
}
