// Package advice finds ways to make a design simpler, and applies them as edits of the scenario.
// Finding takes time in proportion to the design's size, and compiles nothing.
package advice

import (
	"context"
	"errors"
	"iter"
	"slices"

	"millrace/internal/compile"
	"millrace/internal/plan"
	"millrace/model"
)

// The codes, in the order in which advice is listed.
const (
	UnreachableTask = "unreachable-task"
	MergeFilters    = "merge-filters"
	NeedlessSort    = "needless-sort"
	JoinIsLookup    = "join-is-lookup"
	FilterEarlier   = "filter-earlier"
	UnusedColumn    = "unused-column"
	DroppedRows     = "dropped-rows"
)

// Codes lists them all.
var Codes = []string{UnreachableTask, MergeFilters, NeedlessSort, JoinIsLookup, FilterEarlier, UnusedColumn, DroppedRows}

// Advice is one finding. Applying it never changes what a run that commits leaves in the design's targets.
type Advice struct {
	Code string `json:"code"`
	// ID is a task, an exit as TASK.PORT, or a source's STORE.COLUMN.
	ID      string `json:"id"`
	Task    string `json:"task"` // where to look in the drawing
	Message string `json:"message"`
	Reason  string `json:"reason"`
	// Action says what applying does. It is empty when the edit has to be made by hand.
	Action string `json:"action,omitempty"`
	// Caveat is what the designer should weigh first. Advice without one is a plain gain.
	Caveat string `json:"caveat,omitempty"`
	// Loosens is set when a run that aborts today may commit afterwards. The Caveat says so.
	Loosens bool `json:"-"`

	edit change
}

type change func(*model.Scenario) *model.Scenario

// For lists the advice on a scenario, given its plan. There is none while a task is broken, since what it needs is unknown.
func For(s *model.Scenario, p *plan.Plan) []Advice { return slices.Collect(find(s, p)) }

// find looks for each sort of advice only once that before it has been taken.
func find(s *model.Scenario, p *plan.Plan) iter.Seq[Advice] {
	return func(yield func(Advice) bool) {
		d, sound := survey(s, p)
		if !sound {
			return
		}
		byTask := func(rule func(*task) *Advice) func() []Advice { return func() []Advice { return d.each(rule) } }
		for _, finder := range []func() []Advice{
			byTask(d.unreachable), byTask(d.mergeFilters), d.needlessSorts, byTask(d.joinAsLookup), byTask(d.filterEarlier), d.unusedColumns, d.droppedRows,
		} {
			for _, a := range finder() {
				if !yield(a) {
					return
				}
			}
		}
	}
}

// Applies reports whether the advice comes with an edit.
func (a Advice) Applies() bool { return a.edit != nil }

// Apply makes the edit in the scenario that the advice was given on, or in one that differs from it only in its layout.
// It returns the result compiled too, and refuses one that has an error.
func (a Advice) Apply(ctx context.Context, s *model.Scenario, options compile.Options) (*model.Scenario, *plan.Plan, error) {
	if a.edit == nil {
		return nil, nil, errors.New("this change has to be made by hand")
	}
	next := a.edit(s)
	compiled := compile.Scenario(ctx, next, options)
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	for _, d := range compiled.Diagnostics {
		if d.Severity == model.Error {
			return nil, nil, errors.New("the design would have an error: " + d.Message)
		}
	}
	return next, compiled.Plan, nil
}

func (a *Advice) loosen(caveat string) { a.Loosens, a.Caveat = true, caveat }

// byHand withdraws the edit, and says why.
func (a *Advice) byHand(why string) {
	a.edit, a.Action, a.Caveat, a.Loosens = nil, "", why, false
}
