package kinds

import (
	"millrace/internal/expr"
	"millrace/internal/plan"
)

var convert = &Kind{
	Name: "convert", Title: "Convert column", Help: "Changes the types of columns. Text is never rounded, and no fraction becomes an int.", Group: groupColumns, Class: plan.FieldDerivation,
	Settings: []Setting{
		fromSetting,
		{Key: "to", Label: "Convert", Type: ColumnTypes, Required: true, Help: "A column and its new type."},
		{Key: "format", Label: "Format", Type: Words, Help: "The strftime format of dates that are read from or written as text or ints, such as %d/%m/%Y or %Y%m%d."},
	},
	Exits:   []Exit{mainExit, errorExit},
	Example: `{kind: convert, from: read, to: {ordered_on: date}, format: "%d/%m/%Y"}`,
	lower:   lowerConvert,
}

func lowerConvert(t *Task) {
	in := t.in("from")
	d := newDerivation(in)
	for _, entry := range t.get("to").Entries() {
		at := t.column("to", entry.Value, entry.Key, in.Schema())
		if at < 0 {
			return
		}
		converted, err := conversion(in.Ref(at), entry.Value.Text(), t.get("format").Text())
		if err != nil {
			t.FailWith("to", entry.Value, entry.Key, err)
			converted = unknown(entry.Key)
		}
		d.set(in.Schema()[at].Name, converted)
	}
	if len(d.pending) > 0 {
		d.finish(t)
	}
}

func conversion(column expr.Expr, typeName, format string) (expr.Expr, error) {
	to, err := expr.ParseType(typeName)
	switch from := column.Type(); {
	case err != nil:
		return nil, err
	case format != "" && to.IsTime() && (from.Kind == expr.Text || from.Kind == expr.Int):
		return expr.Apply("to_"+to.String(), fit(column, expr.TextType), text(format))
	case format != "" && from.IsTime() && (to.Kind == expr.Text || to.Kind == expr.Int):
		if column, err = expr.Apply("to_char", column, text(format)); err != nil {
			return nil, err
		}
	}
	return expr.Convert(column, to)
}
