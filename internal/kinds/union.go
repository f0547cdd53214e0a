package kinds

import (
	"fmt"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

var union = &Kind{
	Name: "union", Title: "Union", Help: "Adds flows together. Columns are paired by name, and one that a flow lacks is NULL. Int widens to decimal, and decimal to float.", Group: groupCombine, Class: plan.Uniting,
	Settings: []Setting{
		{Key: "from", Label: "From", Type: Flows, Required: true, Help: "The tasks whose rows come in."},
		{Key: "distinct", Label: "Distinct", Type: Flag, Help: "Keeps one of each set of equal rows."},
	},
	Exits:   []Exit{mainExit},
	Example: "{kind: union, from: [by_name, by_code]}",
	lower:   lowerUnion,
}

func lowerUnion(t *Task) {
	schema := commonSchema(t, t.Inputs)
	if t.Faulty("from") {
		return
	}
	flows := make([]flow.Flow, len(t.Inputs))
	for i, in := range t.Inputs {
		flows[i] = conform(in.Flow, schema)
	}
	all := flow.Union(flows)
	if IsOn(t.get("distinct")) {
		all = all.Distinct()
	}
	t.exit(plan.Main, all)
}

// commonSchema has every column of the inputs, in a type that holds them all.
func commonSchema(t *Task, inputs []Input) plan.Schema {
	var schema plan.Schema
	var firstIn []string
	for _, in := range inputs {
		for _, column := range in.Flow.Schema().Pick(in.Flow.Schema().Visible()) {
			at := schema.Index(column.Name)
			if at < 0 {
				schema, firstIn = append(schema, column), append(firstIn, in.Task)
			} else if wider, ok := expr.Widen(schema[at].Type, column.Type); ok {
				schema[at].Type = wider
			} else {
				t.Fail(in.Key, t.Settings.Get(in.Key), expr.CodeType, fmt.Sprintf("%s is %s in %s, but %s in %s", column.Name, schema[at].Type, firstIn[at], column.Type, in.Task),
					"Convert or rename one of them first.")
			}
		}
	}
	return schema
}

// conform gives a flow exactly the columns of a schema.
func conform(f flow.Flow, schema plan.Schema) flow.Flow {
	outputs := make([]plan.Output, len(schema))
	for i, column := range schema {
		outputs[i] = plan.Output{Name: column.Name, Expr: expr.NullOf(column.Type)}
		if at := f.Schema().Index(column.Name); at >= 0 {
			outputs[i].Expr = fit(f.Ref(at), column.Type)
		}
	}
	return flow.Of(f.Op).Compute(outputs)
}
