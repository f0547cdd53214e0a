// Package drift compares the stores that a scenario declares with the real files and tables, and offers repairs.
package drift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/compile"
	"millrace/internal/expr"
	"millrace/internal/lineage"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/files"
	"millrace/internal/words"
	"millrace/model"
)

// sampled is how many records of a file are tried against its declared types.
const sampled = 100_000

// Finding is one difference between a store and its data.
type Finding struct {
	Code    string   `json:"code"` // missing-source, unreadable, lost-column, changed-type or new-column
	Store   string   `json:"store"`
	Column  string   `json:"column,omitempty"`
	Message string   `json:"message"`
	Repairs []Repair `json:"repairs"`
}

// Breaks reports whether a run can fail because of the finding. A new column is harmless.
func (f Finding) Breaks() bool { return f.Code != "new-column" }

type search struct {
	ctx      context.Context
	scenario *model.Scenario
	options  compile.Options
	plan     *plan.Plan
	graph    *lineage.Graph // made when the first repair needs it
	findings []Finding
}

// Find reads the data of each declared store through options.Sources, and writes nothing.
func Find(ctx context.Context, scenario *model.Scenario, options compile.Options) ([]Finding, error) {
	compiled := compile.Scenario(ctx, scenario, options)
	s := &search{ctx: ctx, scenario: scenario, options: options, plan: compiled.Plan, findings: []Finding{}}
	for _, store := range compiled.Plan.Stores {
		if store.Declared && !store.Inline && !compiled.IsFaulty(store.ID) && !s.isYetToCome(store) && ctx.Err() == nil {
			s.compare(store)
		}
	}
	return s.findings, ctx.Err()
}

// isYetToCome reports whether a store's data is not there, and need not be until the control flow finds or makes it.
func (s *search) isYetToCome(store *plan.Store) bool {
	expected := store.PerRound || slices.ContainsFunc(s.plan.Control.All(), func(step *plan.Step) bool {
		awaited := step.Kind == plan.WaitStep && store.File != nil && (files.IsMatch(step.File, store.File.Path) || files.IsMatch(store.File.Path, step.File))
		return awaited || step.Process == nil && slices.Contains(step.Writes, store)
	})
	if !expected {
		return false
	}
	if store.File != nil {
		if _, err := files.Expand(store.File); err != nil {
			return true
		}
	}
	bare := *store
	bare.Schema, bare.Formats, bare.Declared = nil, nil, false
	found, err := s.options.Sources.Describe(s.ctx, &bare)
	return found == nil && err == nil
}

func (s *search) note(code string, store *plan.Store, column, message string, repairs ...Repair) {
	s.findings = append(s.findings, Finding{code, store.ID, column, message, append([]Repair{}, repairs...)})
}

func (s *search) compare(store *plan.Store) {
	if store.Event {
		s.compareSamples(store)
		return
	}
	file := store.File
	if file != nil && (file.Format == plan.FixedWidth || file.Headerless) { // its columns have no names
		s.tryRecords(store, store.Schema.Visible(), nil)
		return
	}
	bare := *store
	bare.Schema, bare.Formats, bare.Declared = nil, nil, false
	found, err := s.options.Sources.Describe(s.ctx, &bare)
	switch {
	case err != nil:
		s.note("unreadable", store, "", err.Error())
		return
	case found == nil && !store.Target:
		s.note("missing-source", store, "", "its file or table does not exist")
		return
	case found == nil:
		return
	}
	added := slices.DeleteFunc(slices.Clone(found), func(c plan.Column) bool { return store.Schema.Index(c.Name) >= 0 || hasPaths(store) })
	var present []int
	for i, column := range store.Schema {
		if found.Index(column.Name) >= 0 || store.Format(i).Path != "" {
			present = append(present, i)
		} else {
			s.note("lost-column", store, column.Name, "its data has no column "+column.Name, s.repairLost(store, column, added)...)
		}
	}
	if file != nil && file.Format != plan.Parquet {
		s.tryRecords(store, present, found)
	} else {
		s.compareTypes(store, present, found)
	}
	for _, column := range added {
		s.note("new-column", store, column.Name, fmt.Sprintf("its data also has %s (%s)", column.Name, column.Type), s.declare(store, column))
	}
}

// hasPaths reports whether the store's names are its own, so that they say nothing of the data's.
func hasPaths(store *plan.Store) bool {
	return slices.ContainsFunc(store.Formats, func(f plan.ColumnFormat) bool { return f.Path != "" })
}

// compareTypes is for data that states its types.
func (s *search) compareTypes(store *plan.Store, present []int, found plan.Schema) {
	for _, declared := range store.Schema.Pick(present) {
		actual := found[found.Index(declared.Name)].Type
		holder := declared.Type // it must hold the other's values
		if store.Target {
			holder = actual
		}
		if wider, _ := expr.Widen(declared.Type, actual); wider != holder && holder.Kind != expr.Text {
			s.note("changed-type", store, declared.Name, fmt.Sprintf("%s is declared %s, but is %s in its data", declared.Name, declared.Type, actual), s.retype(store, declared.Name, actual))
		}
	}
}

// tryRecords is for data that is only text: a type has drifted when values no longer fit it.
func (s *search) tryRecords(store *plan.Store, present []int, found plan.Schema) {
	if len(present) == 0 {
		return
	}
	narrowed := *store // without the lost columns, for which the whole file is refused
	narrowed.Schema, narrowed.Formats = store.Schema.Pick(present), plan.Pick(store.Formats, present)
	records, err := run.World{}.ReadFirst(s.ctx, &narrowed, narrowed.Schema.Visible(), sampled)
	if err != nil {
		s.note("unreadable", store, "", err.Error())
		return
	}
	for _, declared := range store.Schema.Pick(present) {
		misfits := slices.DeleteFunc(slices.Clone(records), func(r plan.Record) bool { return !strings.HasPrefix(r.Error, declared.Name+": ") })
		if len(misfits) == 0 {
			continue
		}
		actual := expr.TextType
		if at := found.Index(declared.Name); at >= 0 && found[at].Type != declared.Type {
			actual = found[at].Type
		}
		message := fmt.Sprintf("%s on line %d (%s of %s tried)", misfits[0].Error, misfits[0].Line, words.Number(int64(len(misfits))), words.Count(len(records), "row"))
		s.note("changed-type", store, declared.Name, message, s.retype(store, declared.Name, actual))
	}
}
