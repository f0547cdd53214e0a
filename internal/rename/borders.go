package rename

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"millrace/internal/compile"
	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/sqlplan"
	"millrace/model"
)

// pairsByName reports whether the task's rows depend on the name itself: it pairs the column with one that
// keeps the old name or has the new, or turns names into values.
func (r *renaming) pairsByName(task *plan.Task, kind *kinds.Kind, settings model.Value, moved []int) bool {
	switch {
	case len(moved) == 0:
		return false
	case kind.Name == "unpivot":
		return !r.names(settings.Get("columns")).Equal(settings.Get("columns"))
	case kind.Name != "union" && kind.Name != "difference":
		return false
	}
	for i, inlet := range task.Inlets {
		if !slices.Contains(moved, i) && (inlet.Schema().Index(r.from) >= 0 || inlet.Schema().Index(r.to) >= 0) {
			return true
		}
	}
	return false
}

// shield gives the old name back on the arrows into a task.
func (r *renaming) shield(process *plan.Process, task *plan.Task, moved []int) {
	links := edit.Links(task.ID, r.settings(task.ID))
	for _, i := range moved {
		old := task.Inlets[i].Schema()
		next, id := edit.AddTask(r.Scenario, process.ID, kinds.Named("select"))
		if inserted, err := edit.Insert(next, process.ID, id, links[i]); err == nil { // else verify refuses
			r.Scenario = inserted
			r.setRenaming(id, r.settings(id), r.to, old[old.Index(r.from)].Name)
		}
	}
	r.Notes = append(r.Notes, fmt.Sprintf("%s depends on the name %s, so a new task before it gives that name back.", task.Name(), r.from))
}

// removeIdleRenamings takes out the selects that an earlier rename added, once they give a column the name that it has.
func (r *renaming) removeIdleRenamings() {
	for _, id := range slices.Clone(r.Changed) {
		settings := r.settings(id)
		pairs := settings.Get("rename").Entries()
		isIdle := len(pairs) == 1 && pairs[0].Key == r.to && pairs[0].Value.Text() == r.to && !kinds.IsSet(settings.Get("keep")) && !kinds.IsSet(settings.Get("drop"))
		if !isIdle || !strings.HasPrefix(settings.Get("label").Text(), renamingLabel) || kinds.IsSet(settings.Get("note")) {
			continue
		}
		next := edit.DeleteTasks(r.Scenario, edit.ProcessOf(r.Scenario, id), id)
		if compile.Scenario(r.ctx, next, r.options).Errors() == 0 { // a condition may name the task
			r.Notes = append(r.Notes, edit.Name(r.Scenario, id)+" has nothing left to do, and is removed.")
			r.Scenario = next
		}
	}
}

func (r *renaming) followScript(process *plan.Process, task *plan.Task, settings model.Value, moved []int) {
	tables, renamedIn := map[string]plan.Schema{}, []string(nil)
	for i, arrow := range edit.KindOf(settings).Arrows(settings) {
		if tables[arrow.Name] = task.Inlets[i].Schema(); slices.Contains(moved, i) {
			renamedIn = append(renamedIn, arrow.Name)
		}
	}
	env := expr.Env{Params: map[string]string{}, Now: r.options.Now}
	maps.Copy(env.Params, r.before.Plan.LoopParams)
	maps.Copy(env.Params, r.before.Plan.Params)
	sql, ok := sqlplan.RenameInScript(settings.Get("sql").Text(), tables, renamedIn, r.from, r.to, env)
	takenElsewhere := slices.ContainsFunc(task.Inlets, func(in *plan.Inlet) bool { return !r.is(r.to) && in.Schema().Index(r.to) >= 0 })
	if sql != settings.Get("sql").Text() {
		settings = settings.With("sql", model.Text(sql))
	}
	if !ok || takenElsewhere || !r.try(task, settings) {
		r.shield(process, task, moved)
	}
}

// followOutput keeps each flow column going to the store column that it went to. A store that only takes the names of
// this flow, and holds no rows under the old one, takes the new name too.
func (r *renaming) followOutput(task *plan.Task, kind *kinds.Kind, settings model.Value, inFlow bool) {
	if !inFlow {
		return
	}
	store := task.Writes[0].Store
	mapping := r.values(settings.Get("map"))
	edited := r.rewrite(kind.Settings, settings.With("map", model.Value{}), map[kinds.Side]bool{kinds.FlowSide: true}, "")
	isMapped := func(name string) bool {
		return slices.ContainsFunc(mapping.Entries(), func(e model.Entry) bool { return strings.EqualFold(e.Key, name) })
	}
	at := store.Schema.Index(r.from)
	// A store that declares no columns gives a mapped column no second place under its own name.
	byName := at >= 0 && !isMapped(r.from) && !r.isHistoryColumn(settings) && (store.Declared && !r.storeMoved(store.ID) || !store.Declared && mapping.Equal(settings.Get("map")))
	switch {
	case !byName:
	case !store.Declared && store.Schema.Index(r.to) < 0 && len(r.writersOf(store)) == 1 && len(r.twinsOf(store)) == 0 && !r.holdsOldName(store, task.Writes[0].Mode):
		edited = r.rewrite(kind.Settings, edited, map[kinds.Side]bool{kinds.StoreSide: true}, "")
		r.renameKey(store)
		r.Notes = append(r.Notes, fmt.Sprintf("%s takes its names from the flow, so it gets %s too.", store.Name(), r.to))
	default:
		mapping = mapping.With(store.Schema[at].Name, model.Text(r.to))
	}
	r.set(task.ID, withMap(settings, edited, mapping))
}

func (r *renaming) holdsOldName(store *plan.Store, mode plan.WriteMode) bool {
	if r.options.Sources == nil || store.File != nil && mode == plan.Replace {
		return false
	}
	existing, err := r.options.Sources.Describe(r.ctx, store)
	return err != nil || existing != nil
}

// withMap returns an output's edited settings in their first order, with a map that leaves out what pairs by name anyway.
func withMap(original, edited, mapping model.Value) model.Value {
	pairs := slices.DeleteFunc(mapping.Entries(), func(e model.Entry) bool {
		return e.Key == e.Value.Text() && original.Get("map").Get(e.Key).Text() != e.Key
	})
	for _, entry := range edited.Entries() {
		original = original.With(entry.Key, entry.Value)
	}
	if len(pairs) == 0 {
		return original.With("map", model.Value{})
	}
	return original.With("map", model.Map(pairs...))
}
