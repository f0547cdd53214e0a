package kinds

import (
	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

var difference = &Kind{
	Name: "difference", Title: "Difference", Help: "Takes away one equal row for each row of a second flow, as EXCEPT ALL does. Rows are compared on the first flow's columns, and NULLs are equal.", Group: groupCombine, Class: plan.Joining,
	Settings: []Setting{fromSetting, withSetting},
	Exits:    []Exit{mainExit},
	Example:  "{kind: difference, from: today, with: yesterday}",
	lower:    lowerDifference,
}

func lowerDifference(t *Task) {
	left, right := t.in("from").Unordered(), t.in("with")
	compared := commonSchema(t, t.Inputs)[:len(left.Schema())]
	for _, column := range compared {
		if right.Schema().Index(column.Name) < 0 {
			t.Fail("with", t.Settings.Get("with"), expr.CodeUnknownColumn, t.Inputs[1].Task+" has no column "+column.Name, "Give both flows the same columns, or use an anti join.")
		}
	}
	if t.Failed() {
		t.exit(plan.Main, left)
		return
	}
	t.exit(plan.Main, flow.Subtract(conform(left, compared), conform(right, compared), false))
}
