package kinds

import (
	"math"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

var sequence = &Kind{
	Name: "sequence", Title: "Number rows", Help: "Numbers the rows, as for a surrogate key.", Group: groupColumns, Class: plan.FieldGeneration,
	Settings: []Setting{
		fromSetting,
		{Key: "column", Label: "Column", Type: NewColumn, Required: true, Help: "The int column to hold the number."},
		orderSetting("The order in which rows are numbered."),
		{Key: "start", Label: "Start", Type: Integer, Help: "The first number; 1 without it. With after, the first number when that store is empty."},
		{Key: "after", Label: "After", Type: StoreColumn, Help: "STORE.COLUMN: go on from its largest value."},
	},
	Exits:   []Exit{mainExit},
	Example: "{kind: sequence, from: fresh, column: city_key, order: [city], after: dim_city.city_key}",
	lower:   lowerSequence,
}

func lowerSequence(t *Task) {
	in, name := t.in("from"), t.get("column").Text()
	if name == "" {
		return
	}
	rows, start := in.Number(nil, t.order(in)), max(t.integer("start", 1), math.MinInt64+1)
	place := rows.Last()
	var key expr.Expr = place
	if largest, ok := largestKey(t); ok {
		rows, key = numberAfter(rows, place, largest, start)
	} else if start != 1 {
		key = expr.Must("+", place, number(start-1))
	}
	t.exit(plan.Main, rows.Compute(flow.Set(in.Outputs(), name, key)))
}

// largestKey is one row with the largest value of the column that `after` names.
func largestKey(t *Task) (largest flow.Flow, ok bool) {
	if !t.has("after") {
		return largest, false
	}
	id, name, found := strings.Cut(t.get("after").Text(), ".")
	if !found {
		t.refuse("after", "after names a store and its column", "Write it as STORE.COLUMN.")
		return largest, false
	}
	store := t.store("after", id)
	if store == nil || t.isUnmade(store) || t.source("after", id) == nil {
		return largest, false
	}
	at := t.column("after", t.get("after"), name, store.Schema)
	if at >= 0 && store.Schema[at].Type.Kind != expr.Int {
		t.refuse("after", t.get("after").Text()+" is "+store.Schema[at].Type.String()+", not int", "Declare it as int.")
	}
	if t.Faulty("after") {
		return largest, false
	}
	return flow.Of(plan.NewScan(store, []int{at}, "", false)).Fold("max", 0), true
}

// numberAfter turns each row's place into a number after the one value of largest, or from start when that is NULL.
func numberAfter(rows flow.Flow, place expr.Expr, largest flow.Flow, start int64) (flow.Flow, expr.Expr) {
	paired := flow.Pair(rows, largest, flow.Pairing{Type: plan.Inner})
	return paired.Flow, expr.Must("+", expr.Must("coalesce", paired.Right(0), number(start-1)), place)
}
