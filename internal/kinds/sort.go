package kinds

import "millrace/internal/plan"

var sort = &Kind{
	Name: "sort", Title: "Sort", Help: "Orders the rows for the files and the order-sensitive tasks after it. NULLs come last, and text goes by code point.", Group: groupRows, Class: plan.Sorting,
	Settings: []Setting{
		fromSetting,
		{Key: "order", Label: "Order", Type: Order, Required: true, Help: "Columns, each followed by desc for descending. Ties break on the remaining columns."},
		{Key: "limit", Label: "Limit", Type: Integer, Help: "Keeps only so many of the first rows."},
	},
	Exits:   []Exit{mainExit},
	Example: "{kind: sort, from: totals, order: [revenue desc, shop], limit: 10}",
	lower: func(t *Task) {
		in := t.in("from").Unordered()
		keys, limit := t.order(in), t.integer("limit", 0)
		if limit < 0 {
			t.refuse("limit", "limit cannot be negative", "Give the number of rows to keep.")
		}
		if t.has("limit") {
			t.exit(plan.Main, in.Slice(keys, 0, limit))
		} else {
			t.exit(plan.Main, in.Sort(keys))
		}
	},
}
