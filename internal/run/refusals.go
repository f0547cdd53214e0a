package run

import (
	"strings"

	"millrace/internal/plan"
	"millrace/internal/run/pg"
	"millrace/internal/run/portable"
	"millrace/internal/run/spark"
	"millrace/model"
)

// Refusals lists, by task, what the options' engine cannot do with a plan. It connects to nothing and starts nothing.
func Refusals(p *plan.Plan, options Options) (diagnostics []model.Diagnostic) {
	var refusals []portable.Refusal
	switch options.Engine {
	case plan.OnPostgres:
		refusals = pg.Refusals(p)
	case plan.OnSpark:
		refusals = spark.Refusals(p, options.Settings(p))
	case plan.OnDuckDB:
	}
	for _, refusal := range refusals {
		d := model.Diagnostic{Severity: model.Error, Code: "engine-refuses", Message: refusal.Reason}
		if !strings.Contains(refusal.Reason, "; ") { // after which a reason gives its own cure
			d.Suggestion = "Change it, or run on DuckDB."
		}
		if task := refusal.Task; task != nil {
			d.Task, d.Line = task.ID, task.Line
		}
		diagnostics = append(diagnostics, d)
	}
	return diagnostics
}

// Doubts warns of what the options' engine would still need for a run. It connects to nothing.
func Doubts(p *plan.Plan, options Options) []model.Diagnostic {
	if !LacksServer(p, options) {
		return nil
	}
	return []model.Diagnostic{{
		Severity: model.Warning, Code: "engine-lacks-server",
		Message:    "a process has no store on PostgreSQL, and no server is known for it to work on",
		Suggestion: "Run with --server URL, set " + pg.ServerVariable + ", or name a connection under engines: postgres.",
	}}
}

// LacksServer reports whether the options choose PostgreSQL, and some process has no server to work on. It connects to nothing.
func LacksServer(p *plan.Plan, options Options) bool {
	return options.Engine == plan.OnPostgres && pg.New(p, options.Settings(p)).CheckServers() != nil
}
