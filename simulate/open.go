package simulate

import (
	"context"
	"fmt"

	"millrace/internal/compile"
	"millrace/internal/run"
	"millrace/model"
)

// Open derives a scenario's net and reads the rows of its first process. A scenario with a fault is refused.
func Open(ctx context.Context, scenario *model.Scenario, options Options) (*Session, error) {
	compiled := compile.Scenario(ctx, scenario, compile.Options{Params: options.Params, Sources: run.World{}})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, diagnostic := range compiled.Diagnostics {
		if diagnostic.Severity == model.Error {
			return nil, fmt.Errorf("line %d: %s", diagnostic.Line, diagnostic.Message)
		}
	}
	return OpenPlan(ctx, compiled.Plan, run.World{}, options)
}
