package kinds

import (
	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

var input = &Kind{
	Name: "input", Title: "Input data", Help: "Reads the rows of a store.", Group: groupStores, Class: plan.DataInput,
	Settings: []Setting{
		{Key: "store", Label: "Store", Type: StoreName, Required: true, Help: "The store to read."},
		{Key: "line", Label: "Position", Type: NewColumn, Help: "A column to hold the row's position among the store's rows, from 1."},
	},
	Exits:   []Exit{mainExit, {"error", "Error", "Rows that cannot be read, as `line` (from the top of the file), `raw` and `error`. When it is unused, such a row aborts the process."}},
	Example: "{kind: input, store: orders}",
	lower:   lowerInput,
}

func lowerInput(t *Task) {
	store := t.source("store", t.get("store").Text())
	if store == nil {
		return
	}
	position := t.get("line").Text()
	if position != "" && store.Schema.Index(position) >= 0 {
		t.refuse("line", store.ID+" already has a column "+position, "Give the position another name.")
		position = ""
	}
	rows := flow.Of(plan.NewScan(store, store.Schema.Visible(), position, t.isUsed("error")))
	if !t.isUsed("error") {
		t.exit(plan.Main, rows)
		return
	}
	const errorColumns = 3
	outputs := rows.Outputs()
	good, bad := rows.Split(expr.Must("IS NULL", rows.Last()))
	t.exit(plan.Main, good.Project(outputs[:len(outputs)-errorColumns]))
	t.exit("error", bad.Project(outputs[len(outputs)-errorColumns:]))
}
