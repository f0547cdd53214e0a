package inspector

import (
	"slices"
	"strconv"

	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/ui/internal/form"
)

const addColumn = "Add a column"

func (t task) columns(side kinds.Side) form.Options {
	return t.columnsOf(func(*plan.Plan) plan.Schema { return t.shell.Design().Offers[t.id][side] })
}

// names offers the columns that an expression can use, spelt as it needs them.
func (t task) names(side kinds.Side) form.Options {
	return func() []form.Option {
		options := t.columns(kinds.FlowSide)()
		if side != kinds.FlowSide {
			options = append(options, t.columns(side)()...)
		}
		for i, option := range options {
			options[i].Label, options[i].Value = option.Value, expr.QuoteName(option.Value)
		}
		return options
	}
}

// unused leaves out the columns that a list already holds.
func (t task) unused(setting kinds.Setting) form.Options {
	return func() []form.Option {
		used := edit.Texts(t.settings().Get(setting.Key))
		return slices.DeleteFunc(t.columns(setting.Of)(), func(o form.Option) bool { return slices.Contains(used, o.Value) })
	}
}

// editor returns the editor for a type of setting.
func (t task) editor(setting kinds.Setting) form.Editor {
	columns := t.columns(setting.Of)
	column, name := form.Suggest("column", columns), form.Text("name")
	switch setting.Type {
	case kinds.Flow:
		return t.flowPicker(!setting.Required)
	case kinds.Flows:
		return form.List("Add a flow", t.flowPicker(false), t.sources)
	case kinds.StoreName:
		return t.storePicker(setting)
	case kinds.StoreColumn:
		return form.Suggest("store.column", t.storeColumns)
	case kinds.Integer:
		return form.Text("a whole number")
	case kinds.Flag:
		return form.Switch("Yes", kinds.IsOn)
	case kinds.Choice:
		return form.Picker{Options: form.Fixed(setting.Choices...), Default: setting.Choices[0]}.Edit
	case kinds.Predicate:
		return form.Code("a condition, as in SQL", 2, t.names(setting.Of))
	case kinds.Formula:
		return form.Code("an expression, as in SQL", 2, t.names(setting.Of))
	case kinds.Query:
		return form.Code("SELECT …", 8, nil)
	case kinds.Column:
		return column
	case kinds.Columns:
		return form.List(addColumn, column, t.unused(setting))
	case kinds.NewColumn:
		return name
	case kinds.NewColumns:
		return form.List(addColumn, name, nil)
	case kinds.WordList:
		return form.List("Add a word", form.Text(""), nil)
	case kinds.Order:
		return form.List(addColumn, form.Ordering(column), t.unused(setting))
	case kinds.Nested:
		var parts []form.Part
		for _, f := range setting.Fields {
			parts = append(parts, form.Part{Key: f.Key, Label: f.Label, Edit: t.editor(f)})
		}
		return form.Group(parts...)
	default:
		if setting.IsMapping() {
			return t.pairs(setting).Edit
		}
		return form.Text("")
	}
}

// pairs describes the editor of a setting that is a mapping.
func (t task) pairs(setting kinds.Setting) form.Pairs {
	columns, name := t.columns(setting.Of), form.Text("name")
	column := form.Suggest("column", columns)
	switch setting.Type {
	case kinds.NamedFlows:
		return form.Pairs{Add: "Add a table", Key: name, Between: "=", Value: t.flowPicker(false), Options: t.sources,
			Fresh: func(source string) (string, string) { return edit.ParseSource(source).Task, source }}
	case kinds.Formulas:
		return form.Pairs{Add: addColumn, Key: form.Suggest("name", columns), Between: "=", Value: form.Code("an expression", 2, t.names(setting.Of)), Stacked: true}
	case kinds.Cases:
		return form.Pairs{Add: "Add a case", Key: name, Between: "when", Value: form.Code("a condition", 2, t.names(setting.Of)), Stacked: true,
			Fresh: func(string) (string, string) {
				return "case_" + strconv.Itoa(len(t.settings().Get(setting.Key).Entries())+1), ""
			}}
	case kinds.ColumnTypes:
		return form.Pairs{Add: addColumn, Key: column, Between: "→", Value: typeName, ValueWidth: typeWidth, Options: columns}
	case kinds.Renames:
		return form.Pairs{Add: addColumn, Key: column, Between: "→", Value: form.Text("new name"), Options: columns}
	case kinds.ColumnPairs:
		keys := t.columns(setting.KeysOf)
		return form.Pairs{Add: "Add a pair", Key: form.Suggest("column", keys), Between: "=", Value: column, Options: keys,
			Fresh: func(key string) (string, string) { return key, partner(key, columns) }}
	case kinds.Takes:
		return form.Pairs{Add: addColumn, Key: name, Between: "←", Value: column, Options: columns,
			Fresh: func(taken string) (string, string) { return taken, taken }}
	default:
		return form.Pairs{Add: addColumn, Key: name, Between: "=", Value: form.Text("value")}
	}
}
