package document

import (
	"context"
	"slices"

	"millrace/internal/compile"
	"millrace/internal/run"
	"millrace/model"
	"millrace/ui/internal/shell"
)

// recompile compiles although the scenario is as it was.
func (d *Document) recompile() {
	d.stale = true
	d.compile()
}

// compile brings the shell's Design and Saved up to date, unless only shapes have moved.
func (d *Document) compile() {
	s := d.shell
	if s.RulesFile() != nil {
		d.publishRules()
		return
	}
	if s.NetFile() != nil {
		d.publishNet()
		return
	}
	scenario, stored, opening, stale := s.Scenario(), s.Stored(), s.Opening(), d.stale
	design, saved, engine := s.Design(), s.Saved(), s.Engine()
	d.compiler.Start(func(ctx context.Context) func() {
		build := func(scenario *model.Scenario) *shell.Design {
			result := compile.Scenario(ctx, scenario, compile.Options{Sources: s.Sources})
			built := &shell.Design{Scenario: scenario, Plan: result.Plan, Diagnostics: result.Diagnostics, Offers: result.Offers, Opening: opening}
			if !built.Faulty() { // an engine judges only a whole plan
				built.Refusals = run.Refusals(result.Plan, run.Options{Engine: engine})
			}
			return built
		}
		newSaved, newDesign := saved, design
		if saved.Scenario != stored || stale {
			newSaved = build(stored)
		}
		// A save changes no meaning, and must not restart what follows the design, such as a simulation.
		changed := !design.Matches(scenario, opening)
		switch {
		case (changed || stale) && scenario == stored:
			newDesign = newSaved
		case changed || stale:
			newDesign = build(scenario)
		case newSaved != saved && newSaved.Matches(scenario, opening) && !slices.Equal(design.Diagnostics, newSaved.Diagnostics):
			newDesign = new(*design)
			newDesign.Diagnostics = newSaved.Diagnostics // their lines have moved
		}
		return func() {
			if d.stale = false; changed {
				s.SetCounts(nil)
			}
			if newDesign != design || newSaved != saved {
				s.PublishBeside(newDesign, newSaved)
			}
		}
	})
}
