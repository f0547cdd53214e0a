package kinds

import (
	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

var window = &Kind{
	Name: "window", Title: "Window", Help: "Adds to each row values that are computed over its group.", Group: groupSets, Class: plan.Aggregation,
	Settings: []Setting{
		fromSetting,
		bySetting("The columns that make a group. Without them all rows are one."),
		orderSetting("The order of the rows in a group."),
		{Key: "set", Label: "Compute", Type: Formulas, Required: true, Help: "A column and an expression over row_number(), rank(), lag(x), lead(x) and the like. An aggregate is over the whole group; running_sum(x), running_max(x) and so on go up to the row."},
	},
	Exits:   []Exit{mainExit},
	Example: "{kind: window, from: read, by: [shop], order: [day], set: {nth: row_number(), so_far: running_sum(amount)}}",
	lower:   lowerWindow,
}

func lowerWindow(t *Task) {
	in := t.in("from")
	by, order := t.columns("by", in.Schema()), t.order(in)
	scope := in.Scope(t.Env)
	scope.ManyRows = true
	var results []plan.Output
	for _, entry := range t.get("set").Entries() {
		results = append(results, plan.Output{Name: entry.Key, Expr: t.formula("set", entry.Value, entry.Key, scope)})
	}
	calls := flow.Calls(flow.IsOverRows, flow.Exprs(results)...)
	for _, call := range calls {
		if call.Window != nil && !call.Window.Running {
			t.Fail("set", t.Settings.Get("set"), expr.CodeSyntax, "OVER is not needed after "+call.Func.Name, "The task's by and order are its window.")
		}
	}
	rows, results, err := in.Window(by, order, calls, results)
	if err != nil {
		t.FailWith("set", t.Settings.Get("set"), "", err)
	} else if len(results) > 0 {
		t.exit(plan.Main, rows.Compute(setAll(in.Outputs(), results)))
	}
}
