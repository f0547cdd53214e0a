package rename

import (
	"strings"

	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/sqlplan"
	"millrace/model"
)

// rewrite renames the column in each setting that, by its declaration, names columns of a side on which it has moved.
// reference is what a condition calls the reference side.
func (r *renaming) rewrite(declared []kinds.Setting, settings model.Value, moved map[kinds.Side]bool, reference string) model.Value {
	inFlow := moved[kinds.FlowSide]
	// What an aggregate or a pivot computes is a new column even under an old name; elsewhere it replaces that one.
	kind := kinds.Named(settings.Get("kind").Text())
	replaces := inFlow && kind != nil && kind.Name != "aggregate" && kind.Class != plan.Pivoting
	inExpression := func(v model.Value) model.Value {
		return r.expression(v, func(qualifier string) bool {
			if qualifier == "" {
				return inFlow || moved[kinds.ReferenceSide]
			}
			return strings.EqualFold(qualifier, reference) && moved[kinds.ReferenceSide] || !strings.EqualFold(qualifier, reference) && inFlow
		})
	}
	for _, setting := range declared {
		value := settings.Get(setting.Key)
		when := func(condition bool, change func(model.Value) model.Value) {
			if condition {
				value = change(value)
			}
		}
		switch setting.Type {
		case kinds.Column, kinds.Columns:
			when(moved[setting.Of], r.names)
		case kinds.NewColumn, kinds.NewColumns:
			when(replaces, r.names)
		case kinds.Order:
			when(moved[setting.Of], r.order)
		case kinds.Predicate, kinds.Formula:
			value = inExpression(value)
		case kinds.Formulas, kinds.Cases:
			value = eachValue(value, inExpression)
			when(replaces && setting.Type == kinds.Formulas, r.keys)
		case kinds.ColumnTypes, kinds.Renames:
			when(inFlow, r.keys)
		case kinds.ColumnPairs, kinds.Takes:
			when(moved[setting.KeysOf], r.keys)
			when(moved[setting.Of], r.values)
		case kinds.StoreColumn:
			if store, column, _ := strings.Cut(value.Text(), "."); r.is(column) && r.storeMoved(store) {
				value = model.Text(store + "." + r.to)
			}
		case kinds.Nested:
			value = r.rewrite(setting.Fields, value, moved, "")
		}
		if !value.Equal(settings.Get(setting.Key)) {
			settings = settings.With(setting.Key, value)
		}
	}
	return settings
}

func referenceName(task *plan.Task, settings model.Value) string {
	if len(task.Inlets) > 1 {
		return task.Inlets[1].From.Task.ID
	}
	return settings.Get("store").Text()
}

func (r *renaming) expression(v model.Value, means func(qualifier string) bool) model.Value {
	if text := sqlplan.RenameInExpression(v.Text(), r.from, r.to, means); text != v.Text() {
		return model.Text(text)
	}
	return v
}

func (r *renaming) names(v model.Value) model.Value {
	return eachItem(v, func(item model.Value) model.Value {
		if r.is(item.Text()) {
			return model.Text(r.to)
		}
		return item
	})
}

func (r *renaming) order(v model.Value) model.Value {
	return eachItem(v, func(item model.Value) model.Value {
		column, _ := kinds.ParseOrder(item.Text(), plan.Schema{{Name: r.from}})
		if !r.is(column) {
			return item
		}
		_, direction, _ := strings.Cut(item.Text(), column)
		return model.Text(r.to + strings.TrimPrefix(direction, `"`))
	})
}

func (r *renaming) values(v model.Value) model.Value { return eachValue(v, r.names) }

func (r *renaming) keys(v model.Value) model.Value {
	return eachEntry(v, func(entry *model.Entry) {
		if r.is(entry.Key) {
			entry.Key = r.to
		}
	})
}

func eachItem(v model.Value, change func(model.Value) model.Value) model.Value {
	if v.Shape() != model.Sequence {
		return change(v)
	}
	items := v.Items()
	for i := range items {
		items[i] = change(items[i])
	}
	return model.List(items...)
}

func eachValue(v model.Value, change func(model.Value) model.Value) model.Value {
	return eachEntry(v, func(entry *model.Entry) { entry.Value = change(entry.Value) })
}

func eachEntry(v model.Value, change func(*model.Entry)) model.Value {
	if v.Shape() != model.Mapping {
		return v
	}
	entries := v.Entries()
	for i := range entries {
		change(&entries[i])
	}
	return model.Map(entries...)
}
