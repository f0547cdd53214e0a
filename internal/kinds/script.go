package kinds

import (
	"millrace/internal/plan"
	"millrace/internal/sqlplan"
)

var script = &Kind{
	Name: "script", Title: "SQL script", Help: "Runs one SELECT over its incoming flows, and can read nothing else.", Group: groupSets, Class: plan.Scripting,
	Settings: []Setting{
		{Key: "from", Label: "Tables", Type: NamedFlows, Required: true, Help: "A table name for the SQL, and the task whose rows it holds."},
		{Key: "sql", Label: "SQL", Type: Query, Required: true, Help: "One SELECT in PostgreSQL's syntax."},
	},
	Exits:   []Exit{mainExit},
	Example: `{kind: script, from: {o: read}, sql: "SELECT shop FROM o GROUP BY shop HAVING count(*) > 1"}`,
	lower:   lowerScript,
}

func lowerScript(t *Task) {
	if t.Failed() {
		return
	}
	sql := t.get("sql")
	tables := make([]sqlplan.Table, len(t.Inputs))
	for i, in := range t.Inputs {
		tables[i] = sqlplan.Table{Name: in.Name, Rows: in.Flow.Unordered()}
	}
	result, err := sqlplan.Lower(sql.Text(), tables, t.Env, t.Around)
	if len(result.Actions) > 0 {
		t.Plan.Actions = result.Actions
	}
	if err != nil {
		t.FailWith("sql", sql, "", err)
		return
	}
	if result.Opaque != "" {
		t.Warn("sql", "unknown-lineage", "the lineage of this script is unknown: "+result.Opaque, "It still runs, as one step and with DuckDB's meaning.")
	}
	if t.distinctNames("sql", result.Rows.Outputs(), "Name each with AS.") {
		t.Plan.Checks = result.Checks
		t.exit(plan.Main, result.Rows)
	}
}
