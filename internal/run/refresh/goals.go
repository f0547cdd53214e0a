package refresh

import (
	"context"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/history"
	"millrace/model"
)

// watchGoals is called before a run, and what it returns once the run is recorded.
func watchGoals(*model.Scenario, *plan.Plan, *run.Options) func(context.Context, *run.Report, int64) []history.Factor {
	return func(context.Context, *run.Report, int64) []history.Factor { return nil }
}
