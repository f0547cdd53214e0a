package refresh

import (
	"context"

	"millrace/internal/plan"
	"millrace/internal/quality"
	"millrace/internal/run"
)

// watchGoals has the run's events reach the watch that measures its goals.
func watchGoals(ctx context.Context, p *plan.Plan, options *run.Options) *quality.Watch {
	watch, observe := quality.NewWatch(ctx, p), options.Observe
	options.Observe = func(event run.Event) {
		observe(event)
		watch.Observe(event)
	}
	return watch
}
