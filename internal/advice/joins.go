package advice

import (
	"slices"

	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/model"
)

func (d *design) joinAsLookup(join *task) *Advice {
	if join.kind != "join" || d.isCounted(join) || d.isCounted(d.of[join.Inlets[1].From.Task]) {
		return nil
	}
	missing, fits := map[string]string{"inner": "drop", "left": "keep"}[join.choice("type")]
	right, schema := d.of[join.Inlets[1].From.Task], join.Inlets[1].Schema()
	var matched []int
	for _, pair := range join.settings.Get("match").Entries() {
		matched = append(matched, schema.Index(pair.Value.Text()))
	}
	key := right.uniqueOn()
	if !fits || join.Inlets[1].From.Port != plan.Main || len(key) == 0 || slices.ContainsFunc(key, func(at int) bool { return !slices.Contains(matched, at) }) {
		return nil
	}
	take := join.settings.Get("take")
	if take.Shape() != model.Mapping {
		take = model.Value{}
		for _, at := range schema.Visible() {
			if !slices.Contains(matched, at) {
				take = take.With(schema[at].Name, model.Text(schema[at].Name))
			}
		}
	}
	// No run enforces a store's key, so several matches must go on giving several rows.
	lookup := join.settings.With("kind", model.Text("lookup")).With("type", model.Value{}).With("take", take).
		With("duplicates", model.Text("all")).With("missing", model.Text(missing))
	a := &Advice{
		Code: JoinIsLookup, ID: join.ID, Task: join.ID,
		Message: "The join " + join.Name() + " is a lookup",
		Reason:  "It matches the whole key of " + right.Name() + ". A lookup says so, and has an exit for the rows without a match.",
		Action:  "Make it a lookup",
		edit:    func(s *model.Scenario) *model.Scenario { return s.Set(lookup, join.path()...) },
	}
	if right.kind != "input" || right.readers() > 1 || right.has("line") || join.qualifies(right.ID) || join.qualifies(right.text("store")) {
		return a
	}
	a.Reason += " It reads the store itself, and only the columns that it needs."
	a.edit = func(s *model.Scenario) *model.Scenario {
		direct := lookup.With("with", model.Value{}).With("store", right.settings.Get("store"))
		return edit.DeleteTasks(s.Set(direct, join.path()...), right.process, right.ID)
	}
	for _, pair := range take.Entries() {
		matched = append(matched, schema.Index(pair.Value.Text()))
	}
	store := right.scan().Store
	for at := range store.Schema {
		if !slices.Contains(matched, at) && isChecked(store, at) {
			a.loosen("A bad value in a column of " + store.Name() + " that it does not use will no longer abort the run.")
		}
	}
	return a
}

// uniqueOn returns columns on which no two rows of the task's main exit are meant to be equal.
func (t *task) uniqueOn() (columns []int) {
	switch t.kind {
	case "input":
		return t.scan().Store.Key
	case "aggregate", "distinct":
		for _, name := range edit.Texts(t.settings.Get("by")) {
			columns = append(columns, t.Exit(plan.Main).Op.Schema().Index(name))
		}
	}
	return columns
}

// scan returns what an input reads.
func (t *task) scan() *plan.Scan { return t.ops[0].(*plan.Scan) }

// isChecked reports whether reading a column can find a bad value in it.
func isChecked(store *plan.Store, column int) bool {
	return !store.Inline && store.Schema[column].Type.Kind != expr.Text
}
