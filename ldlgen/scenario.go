package ldlgen

import (
	"context"

	"millrace/internal/compile"
	"millrace/model"
)

// Text returns the LDL++ program of a scenario whose stores declare their columns, and its diagnostics.
func Text(ctx context.Context, scenario *model.Scenario) (string, []model.Diagnostic) {
	compiled := compile.Scenario(ctx, scenario, compile.Options{})
	return Rules(compiled.Plan).String(), compiled.Diagnostics
}
