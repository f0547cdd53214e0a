package kinds

import (
	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
	"millrace/model"
)

var aggregate = &Kind{
	Name: "aggregate", Title: "Aggregate", Help: "Gives one row for each group, with its totals.", Group: groupSets, Class: plan.Aggregation,
	Settings: []Setting{
		fromSetting,
		bySetting("The columns that make a group. Without them there is one row for all, even for none."),
		{Key: "set", Label: "Compute", Type: Formulas, Help: "A column and an expression over aggregates, such as sum(amount) or count(*)."},
	},
	Exits:   []Exit{mainExit},
	Example: "{kind: aggregate, from: read, by: [shop], set: {lines: count(*), total: sum(amount)}}",
	lower: func(t *Task) {
		in := t.in("from")
		if !t.has("by") && !t.has("set") && !t.Failed() {
			t.Fail("set", t.get("set"), "missing-setting", "an aggregate needs something to compute", "Add a column such as total = sum(amount).")
		}
		if t.Failed() {
			return
		}
		var results []plan.Output
		for _, entry := range t.get("set").Entries() {
			results = append(results, plan.Output{Name: entry.Key, Expr: t.aggregateFormula("set", entry.Value, entry.Key, in)})
		}
		t.group(in, "set", results)
	},
}

// aggregateFormula reads an expression that may hold aggregates, but no window functions.
func (t *Task) aggregateFormula(key string, at model.Value, about string, in flow.Flow) expr.Expr {
	scope := in.Scope(t.Env)
	scope.ManyRows = true
	e := t.formula(key, at, about, scope)
	for _, call := range flow.Calls(flow.IsOverRows, e) {
		if !flow.IsAggregate(call) {
			t.Fail(key, at, expr.CodeType, call.Func.Name+" over a window gives a value for each row, not for each group", "Use a window task.")
			return unknown(about)
		}
	}
	return e
}

// group gives the task a main exit with the `by` columns, and then results, which the setting `key` holds.
func (t *Task) group(in flow.Flow, key string, results []plan.Output) {
	by := t.columns("by", in.Schema())
	if t.Faulty("by") {
		return
	}
	grouped, err := in.Group(refs(in, by), results)
	if err != nil {
		t.FailWith(key, t.Settings.Get(key), "", err)
		return
	}
	outputs := grouped.Outputs()[:len(by)]
	for _, result := range results {
		if result.Expr.Type().Kind != expr.Untyped {
			if result.Expr, err = grouped.Lift(result.Expr); err != nil {
				t.FailWith(key, t.Settings.Get(key).Get(result.Name), result.Name, err)
			}
		}
		outputs = append(outputs, result)
	}
	if t.distinctNames(key, outputs, "Give the result another name.") {
		t.exit(plan.Main, grouped.Compute(outputs))
	}
}
