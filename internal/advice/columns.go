package advice

import (
	"math"
	"slices"
	"strings"

	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/internal/words"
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
			if s.lenient = s.lenient || scan.Lenient; scan.Mark != nil {
				s.used[scan.Mark.Column] = true
			}
		}
	}
	for _, m := range d.mentions {
		if s := byStore[d.plan.Store(m.Store)]; s != nil {
			for at, column := range s.Schema {
				s.used[at] = s.used[at] || m.Reads(column.Name) || m.Names(column.Name)
			}
		}
	}
	return sources
}

// burden is a column that nothing needs, with the inputs that bring it in.
type burden struct {
	at       int
	name     string
	carriers []*task
	outlook
}

func (d *design) unusedColumns() (found []Advice) {
	trail := newTrail(d)
	for _, s := range d.sources() {
		burdens := d.burdens(s, trail)
		for _, b := range burdens {
			a := Advice{
				Code: UnusedColumn, ID: s.ID + "." + b.name, Task: b.carriers[0].ID,
				Message: "The column " + b.name + " of " + s.Name() + " is carried for nothing",
				Reason:  "From " + b.carriers[0].Name() + " on it reaches no target, and no condition, match, grouping or order depends on it.",
			}
			switch {
			case b.obstacle != nil:
				a.byHand("Take it out by hand, with an eye on " + b.obstacle.Name() + ", which names it or counts on it being there.")
			case s.canUndeclare(b.at):
				d.undeclare(&a, s, b)
			default:
				d.dropEarly(&a, b.carriers, s.companions(b, burdens))
			}
			found = append(found, a)
		}
	}
	return found
}

func (d *design) burdens(s *source, trail *trail) (burdens []burden) {
	for at, column := range s.Schema {
		if s.used[at] {
			continue
		}
		b := burden{at: at, name: column.Name, outlook: outlook{narrowest: math.MaxInt}}
		for _, input := range s.inputs {
			exit := input.Exit(plan.Main)
			if exit.Op.Schema().Index(b.name) >= 0 && (s.canUndeclare(at) || !d.dropsAtOnce(input, b.name)) {
				b.carriers, b.outlook = append(b.carriers, input), b.and(trail.after(exit, b.name))
			}
		}
		if b.carriers != nil {
			burdens = append(burdens, b)
		}
	}
	return burdens
}

// companions names the columns to drop together with one, itself included, since a new task seldom pays for a single column.
func (s *source) companions(b burden, burdens []burden) (names []string) {
	all := b.outlook
	for _, other := range burdens {
		if other.obstacle == nil && !s.canUndeclare(other.at) && slices.Equal(other.carriers, b.carriers) {
			names, all = append(names, other.name), all.and(other.outlook)
		}
	}
	if len(names) >= all.narrowest { // some flow might be left with no column
		return []string{b.name}
	}
	return names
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

func (d *design) undeclare(a *Advice, s *source, b burden) {
	a.Action = "Stop reading it"
	a.edit = func(scenario *model.Scenario) *model.Scenario {
		columns := edit.Get(scenario, "stores", s.ID, "columns")
		scenario = edit.FitRows(scenario.Set(columns.With(b.name, model.Value{}), "stores", s.ID, "columns"), s.ID, columns)
		return d.forget(scenario, b.carriers, b.name)
	}
	if isChecked(s.Store, b.at) {
		a.loosen("A value in it that is not a valid " + s.Schema[b.at].Type.String() + " will no longer abort the run.")
	}
}

func (d *design) dropEarly(a *Advice, inputs []*task, names []string) {
	if a.Action = "Drop it after reading"; len(names) > 1 {
		a.Action = "Drop " + words.Count(len(names), "unused column")
	}
	a.edit = func(s *model.Scenario) *model.Scenario {
		for _, input := range inputs {
			s = d.dropAfter(s, input, names)
		}
		for _, name := range names {
			s = d.forget(s, inputs, name)
		}
		return s
	}
	if slices.ContainsFunc(inputs, func(input *task) bool { return d.selectAfter(input) == nil }) {
		a.Caveat = "The store has to keep the column, so this adds a task. That pays only when the columns have far to go."
	}
	if slices.ContainsFunc(inputs, d.isQualifiedAfter) {
		a.byHand(namedInCondition)
	}
}

// selectAfter returns the one task that reads an input, if that is a select.
func (d *design) selectAfter(input *task) *task {
	if readers := input.Exit(plan.Main).Readers; len(readers) == 1 && d.of[readers[0].Task].kind == "select" {
		return d.of[readers[0].Task]
	}
	return nil
}

func (d *design) dropAfter(s *model.Scenario, input *task, names []string) *model.Scenario {
	if next := d.selectAfter(input); next != nil {
		if next.has("keep") { // it is enough that the list forgets them
			return s
		}
		return s.Set(edit.TextList(append(edit.Texts(next.settings.Get("drop")), names...)), next.path("drop")...)
	}
	id := freeID(s, "trim_"+strings.TrimPrefix(input.ID, "read_"))
	settings := settingsOf("kind", "select", "label", "Drop unused columns", "from", input.ID).With("drop", edit.TextList(names))
	return refeed(addAfter(s, input, id, settings), input.process, input.Exit(plan.Main), id)
}
