package kinds

import "millrace/internal/plan"

var filter = &Kind{
	Name: "filter", Title: "Filter", Help: "Passes the rows that meet a condition.", Group: groupRows, Class: plan.Filtering, Gateway: true,
	Settings: []Setting{
		fromSetting,
		{Key: "where", Label: "Where", Type: Predicate, Required: true, Help: "A condition, such as quantity > 0."},
	},
	Exits:   []Exit{{Port: plan.Main, Label: "Yes"}, {"rejected", "No", "Rows for which the condition is false or NULL."}},
	Example: "{kind: filter, from: read, where: quantity > 0}",
	lower: func(t *Task) {
		in := t.in("from")
		passed, rejected := in.Split(t.condition("where", t.get("where"), "", in.Scope(t.Env)))
		t.exit(plan.Main, passed)
		t.exit("rejected", rejected)
	},
}
