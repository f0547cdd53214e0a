package metrics

import (
	"context"

	"millrace/internal/compile"
	"millrace/model"
)

// Measure measures a scenario whose stores declare their columns, and returns its diagnostics too.
func Measure(ctx context.Context, scenario *model.Scenario) (*Report, []model.Diagnostic) {
	compiled := compile.Scenario(ctx, scenario, compile.Options{})
	return Of(compiled.Plan).From(scenario, compile.Options{}), compiled.Diagnostics
}
