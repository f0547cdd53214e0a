package rename

import (
	"fmt"
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/model"
)

// wiring numbers what a task computes by the places of its inputs' columns, never by their names.
// A name that has come to mean another column then shows as another number.
type wiring struct {
	numbers map[string]int
	ops     map[plan.Op]wires
}

type wires struct {
	rows    int
	columns []int
}

// sameWiring reports whether a task is still sound, and makes the same of the same columns.
func sameWiring(before, now *plan.Task) bool {
	w := &wiring{map[string]int{}, map[plan.Op]wires{}}
	return !now.Broken && slices.EqualFunc(before.Exits, now.Exits, func(a, b *plan.Exit) bool {
		x, y := w.of(a.Op), w.of(b.Op)
		return x.rows == y.rows && slices.Equal(x.columns, y.columns)
	})
}

func (w *wiring) number(what string, parts ...int) int {
	key := fmt.Sprint(what, parts)
	if w.numbers[key] == 0 {
		w.numbers[key] = len(w.numbers) + 1
	}
	return w.numbers[key]
}

// expression leaves constants out, since the messages among them hold names.
func (w *wiring) expression(e expr.Expr, columns []int) int {
	if column, ok := e.(*expr.Column); ok {
		return columns[column.Index]
	}
	var operands []int
	for _, operand := range expr.Operands(e) {
		operands = append(operands, w.expression(operand, columns))
	}
	return w.number("expression", operands...)
}

func (w *wiring) of(op plan.Op) wires {
	if known, ok := w.ops[op]; ok {
		return known
	}
	var in, rows []int
	for _, input := range op.Inputs() {
		in, rows = append(in, w.of(input).columns...), append(rows, w.of(input).rows)
	}
	var out wires
	if project, ok := op.(*plan.Project); ok {
		out.rows = rows[0]
		for _, e := range project.Exprs {
			out.columns = append(out.columns, w.expression(e, in))
		}
	} else {
		out.rows = w.number(fmt.Sprintf("%T", op), append(rows, w.reads(op, in)...)...)
		for i := range op.Schema() {
			out.columns = append(out.columns, w.number("column", out.rows, i))
		}
	}
	w.ops[op] = out
	return out
}

// reads lists the columns that come into an operator, and then what it makes of them.
func (w *wiring) reads(op plan.Op, in []int) []int {
	read := slices.Clone(in)
	add := func(e expr.Expr) { read = append(read, w.expression(e, in)) }
	order := func(keys []plan.SortKey) {
		for _, key := range keys {
			read = append(read, key.Column)
		}
	}
	switch op := op.(type) {
	case *plan.Inlet:
		read = append(read, slices.Index(op.Task.Inlets, op))
	case *plan.Scan:
		read = append(read, op.Columns...)
	case *plan.Filter:
		add(op.Where)
	case *plan.Unnest:
		read = append(read, op.Column)
	case *plan.Join:
		for _, key := range op.Keys {
			read = append(read, key.Left, key.Right)
		}
		if order(op.Order); op.Where != nil {
			add(op.Where)
		}
	case *plan.Group:
		read = append(read, op.By...)
		for _, call := range op.Aggregates {
			add(call)
		}
	case *plan.Window:
		read = append(read, op.By...)
		order(op.Order)
		for _, call := range op.Calls {
			add(call.Call)
		}
	}
	return read
}

// try changes a task if its wiring stays, and reports whether it did.
func (r *renaming) try(task *plan.Task, settings model.Value) bool {
	kept := *r
	r.set(task.ID, settings)
	if now, _ := r.now.Plan.Task(task.ID); now != nil && sameWiring(task, now) {
		return true
	}
	*r = kept
	return false
}
