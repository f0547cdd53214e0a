package kinds

import (
	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
	"millrace/model"
)

var pivot = &Kind{
	Name: "pivot", Title: "Pivot", Help: "Turns the values of a column into columns of their own.", Group: groupSets, Class: plan.Pivoting,
	Settings: []Setting{
		fromSetting,
		bySetting("The columns that make a row of the result."),
		{Key: "column", Label: "Column", Type: Column, Required: true, Help: "The column whose values become columns."},
		{Key: "values", Label: "Values", Type: NamedValues, Required: true, Help: "A new column and the value that it stands for. Rows with other values add to no column."},
		{Key: "aggregate", Label: "Aggregate", Type: Formula, Required: true, Help: "What each cell holds, such as sum(amount)."},
	},
	Exits:   []Exit{mainExit},
	Example: "{kind: pivot, from: read, by: [shop], column: quarter, values: {q1: Q1, q2: Q2}, aggregate: sum(amount)}",
	lower:   lowerPivot,
}

func lowerPivot(t *Task) {
	if t.Failed() {
		return
	}
	in := t.in("from")
	at := t.column("column", t.get("column"), t.get("column").Text(), in.Schema())
	cell := t.aggregateFormula("aggregate", t.get("aggregate"), "", in)
	if !t.Failed() && len(flow.Calls(flow.IsAggregate, cell)) == 0 {
		t.refuse("aggregate", "a cell may stand for many rows, so it needs an aggregate", "Write sum("+cell.String()+") or max("+cell.String()+").")
	}
	if t.Failed() {
		return
	}
	var results []plan.Output
	for _, entry := range t.get("values").Entries() {
		belongs, err := expr.Apply("=", in.Ref(at), text(entry.Value.Text()))
		if entry.Value.Shape() == model.Null {
			belongs, err = expr.Apply("IS NULL", in.Ref(at))
		}
		if err != nil {
			t.FailWith("values", entry.Value, entry.Key, err)
			return
		}
		results = append(results, plan.Output{Name: entry.Key, Expr: onlyWhere(cell, belongs)})
	}
	t.group(in, "values", results)
}

// onlyWhere makes every aggregate in e skip the rows that do not meet a condition.
func onlyWhere(e, condition expr.Expr) expr.Expr {
	return expr.Rewrite(e, func(part expr.Expr) expr.Expr {
		if !flow.IsAggregate(part) {
			return nil
		}
		call := *part.(*expr.Call)
		args := append([]expr.Expr{number(1)}, call.Args[min(1, len(call.Args)):]...)
		copy(args, call.Args)
		args[0] = expr.Must("CASE", condition, args[0], expr.NullOf(args[0].Type()))
		call.Args = args
		return &call
	})
}
