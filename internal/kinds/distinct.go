package kinds

import (
	"millrace/internal/expr"
	"millrace/internal/plan"
)

var distinct = &Kind{
	Name: "distinct", Title: "Remove duplicates", Help: "Keeps the first of each set of equal rows. NULLs are equal.", Group: groupRows, Class: plan.Aggregation,
	Settings: []Setting{
		fromSetting,
		{Key: "by", Label: "Equal on", Type: Columns, Help: "The columns to compare. Without them, all."},
		orderSetting("The order that decides which row is first."),
	},
	Exits:   []Exit{mainExit, {"duplicates", "Duplicates", "The other rows."}},
	Example: "{kind: distinct, from: read, by: [customer], order: [changed desc]}",
	lower: func(t *Task) {
		in := t.in("from")
		by := in.Schema().Visible()
		if t.has("by") {
			by = t.columns("by", in.Schema())
		}
		numbered := in.Number(by, t.order(in))
		first, others := numbered.Split(expr.Must("=", numbered.Last(), number(1)))
		t.exit(plan.Main, first)
		t.exit("duplicates", others)
	},
}
