package portable

import (
	"strconv"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/sqlgen"
)

// Readable is a process as queries for people to keep: it stores nothing and counts nothing.
type Readable struct{ *layout }

// Readably writes a process for a script. Each query gives what a run would, as long as no write has been made.
func Readably(request Request) Readable { return Readable{newLayout(request)} }

// Rows returns the SELECT of a write, with the columns named as given.
func (r Readable) Rows(w *plan.Write, names []string) string {
	d := r.writer(w.Task)
	d.shares = true
	return d.query(d.blockOf(w.In), names, nil)
}

// Faults returns a SELECT of the columns place and fault, with a message for each row that would abort the process.
// The least place is the earliest in the flow. It returns "" when no row could.
func (r Readable) Faults() string {
	var faults []plan.Op
	add := func(op, rows plan.Op, message expr.Expr) {
		outputs := []plan.Output{{Name: "place", Expr: integer(int64(len(faults) + 1))}, {Name: "fault", Expr: message}}
		faults = append(faults, plan.NewProject(rows, outputs))
		r.owners[faults[len(faults)-1]], r.owners[rows] = r.owners[op], r.owners[op]
	}
	for _, op := range r.order {
		if assert, ok := op.(*plan.Assert); ok {
			add(op, failing(assert), r.message(assert))
		}
		if sqlgen.CanOverflow(op) { // the engine raises by itself, if it is made to compute the sum
			var never []expr.Expr
			for i, c := range op.Schema() {
				if c.Type.IsNumber() {
					never = append(never, expr.Must("=", asText(op.Schema().Ref(i)), text("")))
				}
			}
			add(op, plan.NewFilter(op, expr.Or(never...)), text(expr.ErrSumTooLarge.Error()))
		}
	}
	if faults == nil {
		return ""
	}
	d := r.writer(&plan.Task{ID: "faults"})
	d.shares = true
	return d.query(d.blockOf(plan.NewUnion(faults...)), []string{"place", "fault"}, nil)
}

// message words an abort as a run does, with the first few columns of the row.
func (r Readable) message(assert *plan.Assert) expr.Expr {
	const mostShown = 6
	abort := plan.Abort{Task: r.owners[assert].ID}
	parts, shown := []expr.Expr{text(abort.Error()), assert.Failure}, assert.Shown
	if scan := r.scans[assert]; scan != nil {
		return expr.Must("concat", append(parts, text(" (in "+strconv.Quote(scan.Store.ID)+")"))...)
	}
	lead := " (row: "
	for _, i := range shown[:min(len(shown), mostShown)] {
		parts, lead = append(parts, text(lead+assert.Schema()[i].Name+" = "), expr.Must("coalesce", asText(assert.Schema().Ref(i)), text("NULL"))), ", "
	}
	if len(shown) > 0 {
		parts = append(parts, text(")"))
	}
	return expr.Must("concat", parts...)
}

func text(s string) expr.Expr { return expr.Const(expr.TextValue(s)) }

func asText(e expr.Expr) expr.Expr {
	cast, _ := expr.Cast(e, expr.TextType) // every type has a text
	return cast
}
