package kinds

import (
	"regexp"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

var split = &Kind{
	Name: "split", Title: "Split column", Help: "Cuts a text at a separator, into columns or into rows. Empty pieces are kept.", Group: groupColumns, Class: plan.FieldDerivation,
	Settings: []Setting{
		fromSetting,
		{Key: "column", Label: "Column", Type: Column, Required: true, Help: "The text column to cut."},
		{Key: "separator", Label: "Separator", Type: Words, Required: true, Help: "The text between the pieces."},
		{Key: "into", Label: "Into", Type: NewColumns, Help: "A column for each piece. One without a piece is NULL, and the last takes all that is left."},
		{Key: "rows", Label: "A row per piece", Type: Flag, Help: "Gives a row for each piece, which replaces the column."},
	},
	Exits:   []Exit{mainExit},
	Example: `{kind: split, from: read, column: place, separator: "/", into: [country, city]}`,
	lower:   lowerSplit,
}

func lowerSplit(t *Task) {
	if t.Failed() {
		return
	}
	in, separator, toRows := t.in("from"), t.get("separator").Text(), IsOn(t.get("rows"))
	at := t.column("column", t.get("column"), t.get("column").Text(), in.Schema())
	switch {
	case at < 0:
	case in.Schema()[at].Type.Kind != expr.Text && in.Schema()[at].Type.Kind != expr.Untyped:
		t.refuse("column", in.Schema()[at].Name+" is "+in.Schema()[at].Type.String()+", not text", "Convert it to text first.")
	case toRows == t.has("into"):
		t.refuse("into", "a split goes either into columns or into rows", "Name the columns under into, or set rows: true.")
	case toRows:
		if source := in.Ref(at); len(in.Order) > 0 { // the whole text may be a sort key
			in = in.Project(flow.Set(in.Outputs(), source.Name, expr.Must("||", source, text(""))))
		}
		t.exit(plan.Main, flow.Flow{Op: plan.NewUnnest(in.Op, at, separator), Order: in.Order})
	default:
		splitIntoColumns(t, in, in.Ref(at), separator)
	}
}

func splitIntoColumns(t *Task, in flow.Flow, source expr.Expr, separator string) {
	names := Items(t.get("into"))
	var pieces []plan.Output
	for i, name := range names {
		piece := expr.Must("piece", source, text(separator), number(int64(i+1)))
		if i == len(names)-1 {
			piece = expr.Must("regexp_extract", source, text(`(?s)^`+strings.Repeat(`.*?`+regexp.QuoteMeta(separator), i)+`(.*)`), number(1))
		}
		pieces = append(pieces, plan.Output{Name: name.Text(), Expr: piece})
	}
	if t.distinctNames("into", pieces, "Give each piece its own name.") {
		t.exit(plan.Main, in.Project(setAll(in.Outputs(), pieces)))
	}
}

// setAll adds or replaces columns.
func setAll(outputs, changes []plan.Output) []plan.Output {
	for _, change := range changes {
		outputs = flow.Set(outputs, change.Name, change.Expr)
	}
	return outputs
}
