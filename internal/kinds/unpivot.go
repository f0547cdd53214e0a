package kinds

import (
	"fmt"
	"slices"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

var unpivot = &Kind{
	Name: "unpivot", Title: "Unpivot", Help: "Turns columns into rows of a name and a value. NULLs are kept.", Group: groupSets, Class: plan.Pivoting,
	Settings: []Setting{
		fromSetting,
		{Key: "columns", Label: "Columns", Type: Columns, Required: true, Help: "The columns that each become a row."},
		{Key: "name", Label: "Name in", Type: NewColumn, Required: true, Help: "The column to hold the old column's name."},
		{Key: "value", Label: "Value in", Type: NewColumn, Required: true, Help: "The column to hold its value."},
	},
	Exits:   []Exit{mainExit},
	Example: "{kind: unpivot, from: read, columns: [q1, q2], name: quarter, value: amount}",
	lower:   lowerUnpivot,
}

func lowerUnpivot(t *Task) {
	in := t.in("from")
	folded := t.columns("columns", in.Schema())
	var common expr.Type
	for _, column := range in.Schema().Pick(folded) {
		wider, ok := expr.Widen(common, column.Type)
		if !ok {
			t.Fail("columns", t.get("columns"), expr.CodeType, fmt.Sprintf("%s is %s, but the columns before it are %s", column.Name, column.Type, common), "Convert them to one type first.")
			return
		}
		common = wider
	}
	if t.Failed() {
		return
	}
	staying := slices.DeleteFunc(in.Outputs(), func(o plan.Output) bool { return slices.Contains(folded, o.Expr.(*expr.Column).Index) })
	for _, key := range in.Order { // the same hidden sort keys in every part, so that the parts line up
		if in.Schema()[key.Column].Hidden || slices.Contains(folded, key.Column) {
			staying = append(staying, plan.Output{Name: in.Schema()[key.Column].Name, Expr: in.Ref(key.Column), Hidden: true})
		}
	}
	var parts []flow.Flow
	for _, at := range folded {
		outputs := append(slices.Clone(staying),
			plan.Output{Name: t.get("name").Text(), Expr: text(in.Schema()[at].Name)},
			plan.Output{Name: t.get("value").Text(), Expr: fit(in.Ref(at), common)})
		if !t.distinctNames("name", outputs, "Choose names that no other column has.") {
			return
		}
		parts = append(parts, in.Compute(outputs))
	}
	t.exit(plan.Main, flow.Flow{Op: flow.Union(parts).Op, Order: parts[0].Order})
}
