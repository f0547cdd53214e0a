package document

import (
	"context"

	"millrace/internal/compile"
	"millrace/internal/run"
	"millrace/model"
	"millrace/ui/internal/shell"
)

// compile brings the shell's Design and Saved up to date, unless only shapes have moved.
func (d *Document) compile() {
	s := d.shell
	scenario, stored, opening := s.Scenario(), s.Stored(), s.Opening()
	design, saved := s.Design(), s.Saved()
	d.compiler.Start(func(ctx context.Context) func() {
		newSaved, newDesign := saved, design
		if saved.Scenario != stored {
			newSaved = build(ctx, stored, opening)
		}
		changed := !design.Matches(scenario, opening)
		if scenario == stored && (changed || newSaved != saved) {
			newDesign = newSaved
		} else if changed {
			newDesign = build(ctx, scenario, opening)
		}
		return func() {
			if changed {
				s.SetCounts(nil)
			}
			if newSaved != saved {
				s.Publish(newSaved, true)
			}
			if newDesign != s.Design() {
				s.Publish(newDesign, false)
			}
		}
	})
}

func build(ctx context.Context, scenario *model.Scenario, opening int) *shell.Design {
	result := compile.Scenario(ctx, scenario, compile.Options{Sources: run.World{}})
	return &shell.Design{Scenario: scenario, Plan: result.Plan, Diagnostics: result.Diagnostics, Offers: result.Offers, Opening: opening}
}
