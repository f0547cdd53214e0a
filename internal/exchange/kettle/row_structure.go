package kettle

import (
	"cmp"

	"millrace/internal/expr"
)

// structureParts lists what Metadata structure can tell of a field, by the word in its options' names.
var structureParts = []struct {
	include, nameOption, name string
	of                        expr.Type
	value                     func(position int, c column) any
}{
	{"Position", "position", "Position", expr.IntType, func(position int, _ column) any { return position }},
	{"Fieldname", "field", "Fieldname", expr.TextType, func(_ int, c column) any { return c.name }},
	{"Comments", "comments", "Comments", expr.TextType, func(int, column) any { return nil }},
	{"Type", "type", "Type", expr.TextType, func(_ int, c column) any { return c.kettleName() }},
	{"Length", "length", "Length", expr.IntType, func(_ int, c column) any { return c.length }},
	{"Precision", "precision", "Precision", expr.IntType, func(_ int, c column) any { return c.precision }},
	{"Mask", "mask", "FormatMask", expr.TextType, func(_ int, c column) any { return cellOrNull(c.mask) }},
	{"Origin", "origin", "Origin", expr.TextType, func(_ int, c column) any { return cellOrNull(c.origin) }},
}

func cellOrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func metaStructure(s *step) {
	in := s.in()
	if in.flow.Open() {
		s.refuse("not all the fields of its rows are known")
	}
	var columns pairs
	rows := make([][]any, len(in.columns))
	for _, part := range structureParts {
		name := cmp.Or(s.text(part.nameOption+"Fieldname"), part.name)
		if !s.flagOr("include"+part.include+"Field", part.include != "Mask") {
			continue
		}
		columns = append(columns, [2]string{name, part.of.String()})
		for i, c := range in.columns {
			rows[i] = append(rows[i], part.value(i+1, c))
		}
	}
	s.differs("it lists the fields as the file declared them when it was imported, and does not follow later changes")
	out := s.read(s.store(s.name+" fields", set("columns", columns), set("rows", rows)))
	if counter := s.text("rowcountField"); s.flag("outputRowcount") {
		count := s.task("aggregate", in, set("set", pairs{{counter, "count(*)"}}))
		out = s.task("join", out, set("with", count.ref), set("type", "cross"))
	}
	s.give(out)
}
