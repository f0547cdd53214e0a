package rename

import (
	"errors"
	"fmt"
	"slices"

	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/sqlplan"
	"millrace/internal/words"
	"millrace/model"
)

// start goes upstream to where the name is given, and changes it there.
func (r *renaming) start(id string) error {
	if store := r.before.Plan.Store(id); store != nil {
		return r.startAtStore(store)
	}
	task, _ := r.before.Plan.Task(id)
	if task == nil {
		return fmt.Errorf("there is no store or task %s", id)
	}
	var schemas []plan.Schema
	for _, exit := range task.Exits {
		schemas = append(schemas, exit.Op.Schema())
	}
	if len(schemas) == 0 {
		schemas = append(schemas, task.Inlets[0].Schema())
	}
	if err := r.checkNames(id, slices.Concat(schemas...)); err != nil {
		return err
	}
	return r.startAtTask(task)
}

func (r *renaming) checkNames(id string, schema plan.Schema) error {
	switch {
	case schema.Index(r.from) < 0:
		return fmt.Errorf("%s has no column %s. %s", id, r.from, words.Suggest(r.from, schema.Names()))
	case r.clashes(schema):
		return fmt.Errorf("%s already has a column %s", id, r.to)
	}
	return nil
}

func (r *renaming) startAtStore(store *plan.Store) error {
	if err := r.checkNames(store.ID, store.Schema); err != nil {
		return err
	}
	writers := r.writersOf(store)
	if !store.Declared && len(writers) == 0 {
		return fmt.Errorf("%s takes its names from its source; declare its columns first", store.ID)
	}
	if store.Declared {
		settings := r.settings(store.ID)
		r.set(store.ID, settings.With("columns", r.keys(settings.Get("columns"))))
		if column := settings.Get("columns").Get(store.Schema[store.Schema.Index(r.from)].Name); !store.Inline && column.Get("path").Text() == "" && column.Get("width").Text() == "" {
			r.Notes = append(r.Notes, fmt.Sprintf("%s now looks for %s in its data, which is not changed. To leave the data's name alone, rename the column at the task that reads it.", store.Name(), r.to))
		}
	}
	r.renameKey(store)
	for _, writer := range writers {
		settings := r.settings(writer.ID)
		mapping := r.keys(settings.Get("map"))
		if flow := writer.Inlets[0].Schema(); mapping.Equal(settings.Get("map")) && flow.Index(r.from) >= 0 && !r.isHistoryColumn(settings) {
			mapping = mapping.With(r.to, model.Text(flow[flow.Index(r.from)].Name))
		}
		settings = r.rewrite(edit.KindOf(settings).Settings, settings.With("map", model.Value{}), map[kinds.Side]bool{kinds.StoreSide: true}, "")
		r.set(writer.ID, withMap(r.settings(writer.ID), settings, mapping))
	}
	return nil
}

func (r *renaming) isHistoryColumn(output model.Value) bool {
	return slices.ContainsFunc(output.Get("history").Entries(), func(e model.Entry) bool { return e.Key != "effective" && r.is(e.Value.Text()) })
}

func (r *renaming) renameKey(store *plan.Store) {
	settings := r.settings(store.ID)
	r.set(store.ID, settings.With("key", r.names(settings.Get("key"))))
}

func (r *renaming) writersOf(store *plan.Store) (writers []*plan.Task) {
	for _, process := range r.before.Plan.Processes {
		for _, write := range process.Writes {
			if write.Store == store && !slices.Contains(writers, write.Task) {
				writers = append(writers, write.Task)
			}
		}
	}
	return writers
}

func (r *renaming) startAtTask(task *plan.Task) error {
	settings := r.settings(task.ID)
	kind := edit.KindOf(settings)
	if kind.Class == plan.Scripting {
		if sql, ok := sqlplan.RenameResult(settings.Get("sql").Text(), r.from, r.to); ok {
			r.set(task.ID, settings.With("sql", model.Text(sql)))
			return nil
		}
	}
	carriers := slices.DeleteFunc(slices.Clone(task.Inlets), func(in *plan.Inlet) bool { return in.Schema().Index(r.from) < 0 })
	// A task that replaces a column in place only carries its name on.
	replaces := len(carriers) > 0 && carriers[0] == task.Inlets[0] && (kind.Name != "aggregate" && kind.Class != plan.Pivoting && kind.Name != "select")
	if defined := r.define(kind.Settings, settings); !replaces && !defined.Equal(settings) {
		r.set(task.ID, defined)
		return nil
	}
	if len(carriers) > 0 {
		return r.startAtTask(carriers[0].From.Task)
	}
	if store := r.before.Plan.Store(settings.Get("store").Text()); store != nil && store.Schema.Index(r.from) >= 0 {
		if task.Class == plan.DataInput && r.dataHasOldName(store) {
			r.renameAfter(task)
			return nil
		}
		return r.startAtStore(store)
	}
	return errors.New(task.ID + " gives " + r.from + " its name in a way that cannot be edited; rename it in a select task after it")
}

func (r *renaming) dataHasOldName(store *plan.Store) bool {
	if r.options.Sources == nil || store.Inline {
		return false
	}
	found, _ := r.options.Sources.Describe(r.ctx, store) // data that cannot be read has no names
	return found.Index(r.from) >= 0 && (r.is(r.to) || found.Index(r.to) < 0)
}

// renameAfter gives the new name in a new task between an input and its readers.
func (r *renaming) renameAfter(input *plan.Task) {
	process, source := edit.ProcessOf(r.Scenario, input.ID), edit.ParseSource(input.ID)
	readers := edit.Tasks(r.Scenario, process).Entries()
	next, id := edit.AddTask(r.Scenario, process, kinds.Named("select"))
	for _, reader := range readers {
		for _, link := range edit.Links(reader.Key, reader.Value) {
			if link.From == source {
				next, _ = edit.Refeed(next, process, link, edit.ParseSource(id)) // a new task closes no cycle
			}
		}
	}
	r.Scenario = next
	r.setRenaming(id, r.settings(id).With("from", model.Text(input.ID)), r.from, r.to)
	r.Notes = append(r.Notes, fmt.Sprintf("The data keeps the name %s, so a new task after %s renames it.", r.from, input.Name()))
}

func (r *renaming) setRenaming(id string, selection model.Value, from, to string) {
	r.set(id, selection.With("label", model.Text("Name it "+to)).With("rename", model.Map().With(from, model.Text(to))))
}

// define renames a column in the settings that bring it into being.
func (r *renaming) define(declared []kinds.Setting, settings model.Value) model.Value {
	for _, setting := range declared {
		value := settings.Get(setting.Key)
		switch setting.Type {
		case kinds.Formulas:
			value = r.defineFormula(value, settings.Get("kind").Text() == "derive")
		case kinds.Takes, kinds.NamedValues:
			value = r.keys(value)
		case kinds.NewColumn, kinds.NewColumns:
			value = r.names(value)
		case kinds.Renames:
			if renamed := r.values(value); !renamed.Equal(value) { // keep may have it by its new name
				value, settings = renamed, settings.With("keep", r.names(settings.Get("keep")))
			}
		}
		settings = settings.With(setting.Key, value)
	}
	return settings
}

// defineFormula renames an entry and, where later entries see it, their uses of it.
func (r *renaming) defineFormula(set model.Value, inTurn bool) model.Value {
	entries, seen := set.Entries(), false
	for i, entry := range entries {
		if seen && inTurn {
			entries[i].Value = r.expression(entry.Value, func(string) bool { return true })
		}
		seen = seen || r.is(entry.Key)
	}
	if !seen {
		return set
	}
	return r.keys(model.Map(entries...))
}
