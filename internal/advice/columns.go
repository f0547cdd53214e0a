package advice

import (
	"slices"
	"strings"

	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/model"
)

// source is a store with the inputs that read it.
type source struct {
	*plan.Store
	inputs  []*task
	used    []bool // by column
	lenient bool   // an input sends its bad rows to an exit
}

func (d *design) sources() (sources []*source) {
	needs, byStore := d.needs(), map[*plan.Store]*source{}
	for _, t := range d.tasks {
		for _, op := range t.ops {
			scan, ok := op.(*plan.Scan)
			if !ok {
				continue
			}
			s := byStore[scan.Store]
			if s == nil {
				s = &source{Store: scan.Store, used: make([]bool, len(scan.Store.Schema))}
				byStore[scan.Store], sources = s, append(sources, s)
			}
			for i, at := range scan.Columns { // a lookup reads only what it names
				s.used[at] = s.used[at] || t.kind != "input" || needs.of(scan)[i]
			}
			if t.kind == "input" && len(t.Exit(plan.Main).Readers) > 0 {
				s.inputs = append(s.inputs, t)
			}
			s.lenient = s.lenient || scan.Lenient
		}
	}
	return sources
}

func (d *design) unusedColumns() (found []Advice) {
	trail := newTrail(d)
	for _, s := range d.sources() {
		for at, column := range s.Schema {
			if s.used[at] {
				continue
			}
			carriers := slices.DeleteFunc(slices.Clone(s.inputs), func(t *task) bool { return t.Exit(plan.Main).Op.Schema().Index(column.Name) < 0 })
			if !s.canUndeclare(at) {
				carriers = slices.DeleteFunc(carriers, func(t *task) bool { return d.dropsAtOnce(t, column.Name) })
			}
			if len(carriers) > 0 {
				found = append(found, d.unusedColumn(s, at, carriers, trail))
			}
		}
	}
	return found
}

// canUndeclare reports whether the store means the same without a column: it is found by name, and decides no row's fate.
func (s *source) canUndeclare(column int) bool {
	byPosition := s.File != nil && (s.File.Format == plan.FixedWidth || s.File.Headerless)
	return s.Declared && len(s.Schema) > 1 && !s.Target && !s.lenient && !byPosition && !slices.Contains(s.Key, column)
}

// dropsAtOnce reports whether a column gets no further than the tasks right after an input.
func (d *design) dropsAtOnce(input *task, name string) bool {
	return !slices.ContainsFunc(input.Exit(plan.Main).Readers, func(reader *plan.Inlet) bool { return len(d.of[reader.Task].onward(reader, name)) > 0 })
}

func (d *design) unusedColumn(s *source, at int, carriers []*task, trail *trail) Advice {
	name := s.Schema[at].Name
	a := Advice{
		Code: UnusedColumn, ID: s.ID + "." + name, Task: carriers[0].ID,
		Message: "The column " + name + " of " + s.Name() + " is carried for nothing",
		Reason:  "It reaches no target, and no condition, match, grouping or order depends on it.",
	}
	if s.canUndeclare(at) {
		a.Action = "Stop reading it"
		a.edit = func(scenario *model.Scenario) *model.Scenario {
			columns := edit.Get(scenario, "stores", s.ID, "columns")
			scenario = edit.FitRows(scenario.Set(columns.With(name, model.Value{}), "stores", s.ID, "columns"), s.ID, columns)
			return d.forget(scenario, carriers, name)
		}
		if isChecked(s.Store, at) {
			a.loosen("A value in it that is no " + s.Schema[at].Type.String() + " will no longer abort the run.")
		}
	} else {
		a.Action = "Drop it after reading"
		a.edit = func(scenario *model.Scenario) *model.Scenario {
			scenario = d.forget(scenario, carriers, name)
			for _, input := range carriers {
				scenario = d.dropAfter(scenario, input, name)
			}
			return scenario
		}
		if slices.ContainsFunc(carriers, func(input *task) bool { return d.selectAfter(input) == nil }) {
			a.Caveat = "The store needs the column, so this adds a task. That pays when several columns have far to go."
		}
		if slices.ContainsFunc(carriers, d.isQualifiedAfter) {
			a.byHand(namedInCondition)
		}
	}
	for _, input := range carriers {
		if obstacle := trail.after(input.Exit(plan.Main), name).obstacle; obstacle != nil {
			a.byHand("Take it out by hand, with an eye on " + obstacle.Name() + ", which names it or counts on it being there.")
		}
	}
	return a
}

// selectAfter returns the one task that reads an input, if that is a select.
func (d *design) selectAfter(input *task) *task {
	if readers := input.Exit(plan.Main).Readers; len(readers) == 1 && d.of[readers[0].Task].kind == "select" {
		return d.of[readers[0].Task]
	}
	return nil
}

func (d *design) dropAfter(s *model.Scenario, input *task, name string) *model.Scenario {
	if next := d.selectAfter(input); next != nil {
		if next.has("keep") { // and it no longer lists the column
			return s
		}
		return s.Set(edit.TextList(append(edit.Texts(next.settings.Get("drop")), name)), next.path("drop")...)
	}
	id := freeID(s, "trim_"+strings.TrimPrefix(input.ID, "read_"))
	settings := settingsOf("kind", "select", "label", "Drop unused columns", "from", input.ID).With("drop", edit.TextList([]string{name}))
	return refeed(addAfter(s, input, id, settings), input.process, input.Exit(plan.Main), id)
}
