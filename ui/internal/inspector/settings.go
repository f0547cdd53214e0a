package inspector

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/assist"
	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/ui/internal/form"
)

func allFunctions() []form.Option { return assist.Functions(true, true) }

const addColumn = "Add a column"

func (t task) columns(side kinds.Side) form.Options {
	return t.columnsOf(func(*plan.Plan) plan.Schema { return t.shell.Design().Offers[t.id][side] })
}

// code edits an expression over the flow, and over the other side if the setting sees that.
func (t task) code(setting kinds.Setting, hint string) form.Editor {
	kind := edit.KindOf(t.settings())
	functions := assist.Functions(kind.Class == plan.Aggregation || kind.Class == plan.Pivoting, kind.Name == "window")
	return form.Code(hint, form.ExpressionRows, func() []form.Option {
		offer := t.shell.Design().Offers[t.id]
		return append(assist.Quoted(offer[kinds.FlowSide], offer[setting.Of]), t.parameters()...)
	}, func() []form.Option { return functions })
}

func (t task) parameters() []form.Option {
	return assist.Parameters(t.shell.Scenario(), edit.Runners(t.shell.Scenario(), t.process)...)
}

// tables offers a script's tables and the columns of them all.
func (t task) tables() (options []form.Option) {
	var schemas []plan.Schema
	for _, table := range t.settings().Get("from").Entries() {
		options = append(options, form.Option{Value: expr.QuoteName(table.Key), Label: table.Key, Detail: "table"})
		schemas = append(schemas, exitSchema(t.shell.Design().Plan, edit.ParseSource(table.Value.Text())))
	}
	return slices.Concat(options, assist.Quoted(schemas...), t.parameters())
}

// choiceLabels words the choices whose spelling in the file does not speak for itself.
var choiceLabels = map[string]string{
	"mode append": "Append", "mode replace": "Replace all rows", "mode upsert": "Update or insert", "mode update": "Update", "mode delete": "Delete",
	"mode scd2": "Keep history (type 2)", "duplicates fail": "Fail the run", "duplicates first": "Take the first", "duplicates all": "A row for each",
	"missing fail": "Fail the run", "missing keep": "Keep the row, with NULLs", "missing drop": "Drop the row",
	"type inner": "Inner: pairs only", "type left": "Left: all of the first flow", "type right": "Right: all of the second", "type full": "Full: all of both",
	"type semi": "Semi: rows with a match", "type anti": "Anti: rows without one", "type cross": "Cross: every pair",
	"format auto": "By the file's name", "format csv": "Separated text", "format fixed-width": "Fixed-width text", "format xlsx": "Excel workbook",
	"scope etlet": "This ETLet", "scope flow": "The event's whole flow", "outcome success": "Success", "outcome failure": "Failure", "outcome complete": "Either",
	"format xml": "XML", "format json": "JSON", "format jsonl": "JSON Lines", "format parquet": "Parquet", "header true": "Yes", "header false": "No",
}

func choice(setting kinds.Setting) form.Editor {
	options := form.Fixed(setting.Choices...)()
	for i, option := range options {
		options[i].Label = choiceLabels[setting.Key+" "+option.Value]
	}
	return form.Picker{Options: func() []form.Option { return options }, Default: setting.Choices[0]}.Edit
}

// unused leaves out the columns that a list already holds.
func (t task) unused(setting kinds.Setting) form.Options {
	return func() []form.Option {
		value := t.settings().Get(setting.Key)
		used := edit.Keys(value)
		for _, item := range edit.Texts(value) {
			used = append(used, item, strings.TrimSuffix(item, " desc"))
		}
		return slices.DeleteFunc(t.columns(setting.Of)(), func(o form.Option) bool { return slices.Contains(used, o.Value) })
	}
}

// editor returns the editor for a type of setting.
func (t task) editor(setting kinds.Setting) form.Editor {
	columns := t.columns(setting.Of)
	column, name := form.Suggest("column", columns), form.Text("a name for the new column")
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
		return form.Switch
	case kinds.Choice:
		return choice(setting)
	case kinds.Predicate:
		return t.code(setting, "a condition, as in SQL")
	case kinds.Formula:
		return t.code(setting, "an expression, as in SQL")
	case kinds.Query:
		return form.Code("SELECT …", 6, t.tables, allFunctions)
	case kinds.Column:
		return column
	case kinds.Columns:
		return form.List(addColumn, column, t.unused(setting))
	case kinds.NewColumn:
		return name
	case kinds.NewColumns:
		return form.List(addColumn, name, nil)
	case kinds.Kept:
		return keptText(setting)
	case kinds.ExitNames:
		return form.List("Add an exit", name, nil)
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
			pairs := t.pairs(setting)
			pairs.Note = t.note(setting.Key)
			return pairs.Edit
		}
		if setting.Key == "format" {
			return form.DateFormat
		}
		return form.Text("")
	}
}

// keptText shows what an import has kept of a step: a sentence, or the lines of its settings.
func keptText(setting kinds.Setting) form.Editor {
	if setting.Key == "reason" {
		return form.Prose("")
	}
	return form.Code("", 10, form.Fixed(), form.Fixed())
}

// pairs describes the editor of a setting that is a mapping.
func (t task) pairs(setting kinds.Setting) form.Pairs {
	columns, name := t.columns(setting.Of), form.Text("name")
	column := form.Suggest("column", columns)
	switch setting.Type {
	case kinds.NamedFlows:
		return form.Pairs{Add: "Add a table", Key: name, Between: "=", Value: t.flowPicker(false), Options: t.sources,
			Fresh: func(source string) (string, string) {
				return edit.FreeName(edit.ParseSource(source).Task, t.settings().Get(setting.Key).Entries()), source
			}}
	case kinds.Formulas:
		return form.Pairs{Add: addColumn, Key: form.Suggest("name", columns), Between: "=", Value: t.code(setting, "an expression"), Stacked: true}
	case kinds.Cases:
		return form.Pairs{Add: "Add a case", Key: name, Between: "when", Value: t.code(setting, "a condition"), Stacked: true,
			Fresh: func(string) (string, string) {
				cases := t.settings().Get(setting.Key).Entries()
				return edit.FreeName("case_"+strconv.Itoa(len(cases)+1), cases), ""
			}}
	case kinds.ColumnTypes:
		return form.Pairs{Add: addColumn, Key: column, Between: "→", Value: form.TypeName, ValueWidth: form.TypeWidth, Options: t.unused(setting)}
	case kinds.Renames:
		return form.Pairs{Add: addColumn, Key: column, Between: "→", Value: form.Text("new name"), Options: t.unused(setting)}
	case kinds.ColumnPairs:
		between := "="
		if setting.KeysOf == kinds.StoreSide {
			between = "←"
		}
		return form.Pairs{Add: "Add a pair", Key: form.Suggest("column", t.columns(setting.KeysOf)), Between: between, Value: column, Options: t.unpaired(setting),
			Fresh: func(key string) (string, string) { return key, assist.Partner(key, t.pairing(setting).Values) }}
	case kinds.Takes:
		return form.Pairs{Add: addColumn, Key: form.Suggest("name", t.columns(kinds.FlowSide)), Between: "←", Value: column, Options: t.unpaired(setting), All: true,
			Fresh: func(taken string) (string, string) {
				return cmp.Or(assist.Partner(taken, t.shell.Design().Offers[t.id][kinds.FlowSide].Names()), taken), taken
			}}
	default:
		return form.Pairs{Add: addColumn, Key: name, Between: "=", Value: form.Text("value")}
	}
}
