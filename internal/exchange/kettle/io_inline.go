package kettle

import (
	"fmt"
	"slices"
	"strconv"

	"millrace/internal/expr"
)

// mostListed is the most equal rows that are written out one by one.
const mostListed = 10

func typesOf(columns []column) pairs {
	var types pairs
	for _, c := range columns {
		types = append(types, pairs{{c.name, c.typ.String()}}...)
	}
	return types
}

// cellOf is a value as a cell of inline rows.
func cellOf(value expr.Value) any {
	if value.IsNull() {
		return nil
	}
	return value.String()
}

func (s *step) inline(columns []column, rows [][]any) string {
	return s.store(s.name+" rows", set("columns", typesOf(columns)), set("rows", rows))
}

// blankRows gives rows that have no fields.
func (s *step) blankRows(count int) stream {
	return s.read(s.inline([]column{{name: filler, typ: expr.TextType}}, slices.Repeat([][]any{{nil}}, count)))
}

// distinctNames renames a second id to id_1, as Kettle does.
func distinctNames(columns []column) []column {
	for i := range columns {
		columns[i].name = freshName(stream{columns: columns[:i]}, columns[i].name)
	}
	return columns
}

func dataGrid(s *step) {
	fields, columns := s.each("fields/field"), distinctNames(declaredFields(s))
	lines := s.each("data/line")
	if len(columns) == 0 {
		s.ignore("data")
		s.give(s.blankRows(len(lines)))
		return
	}
	rows := make([][]any, len(lines))
	for r := range rows {
		rows[r] = make([]any, len(columns))
	}
	for i, c := range columns {
		empty, nullIf := fields[i].flag("set_empty_string"), fields[i].raw("field_null_if")
		for r, line := range lines {
			text := ""
			if items := line.each("item"); i < len(items) {
				text = items[i].own()
			}
			if empty && c.typ.Kind == expr.Text {
				rows[r][i] = ""
			} else if !empty && text != nullIf {
				rows[r][i] = cellOf(s.value(text, c))
			}
		}
	}
	s.ignore("data") // cells beyond the last field
	s.give(s.read(s.inline(columns, rows)).styled(columns...))
}

func rowGenerator(s *step) {
	s.ignore("interval_in_ms", "row_time_field", "last_time_field")
	if s.flag("never_ending") {
		s.refuse("it never stops generating rows")
		return
	}
	columns := distinctNames(declaredFields(s))
	var row []any
	for i, o := range s.each("fields/field") {
		text := o.raw("nullif")
		if o.flag("set_empty_string") && columns[i].typ.Kind == expr.Text {
			row = append(row, "")
		} else {
			row = append(row, cellOf(s.value(text, columns[i])))
		}
	}
	stored := columns
	if len(columns) == 0 {
		stored, row = []column{{name: filler, typ: expr.TextType}}, []any{nil}
	}
	limit := s.text("limit")
	count, err := strconv.Atoi(limit)
	switch {
	case err != nil && !hasVariable(limit):
		s.refuse("its limit %q is no number", limit)
	case err == nil && count*s.copies <= mostListed:
		s.give(s.read(s.inline(stored, slices.Repeat([][]any{row}, max(count, 0)*s.copies))).styled(columns...))
	default:
		times := strconv.Itoa(count * s.copies)
		if err != nil {
			times = fmt.Sprintf("%s * %d", castTo(s.textExpr(limit), expr.IntType), s.copies)
		}
		one := s.task("input", stream{}, set("store", s.inline(stored, [][]any{row})))
		s.give(s.repeated(one, times, err != nil || count > mostAtOnce).styled(columns...))
	}
}

// mostAtOnce is the most rows that are cut from one text.
const mostAtOnce = 100_000

// repeated gives a row many times, by splitting a text of that many pieces; for very many, in two rounds.
func (s *step) repeated(one stream, times string, many bool) stream {
	piece := s.spare(one, "copy")
	multiply := func(in stream, times string) stream {
		in = s.derive(in, pairs{{piece, fmt.Sprintf("repeat(',', %s - 1)", times)}})
		return s.task("split", in, set("column", piece), set("separator", ","), set("rows", true))
	}
	spares := []string{piece}
	if many {
		batch := s.spare(one, "batch")
		one = multiply(s.filter(one, times+" > 0"), fmt.Sprintf("div(%s + %d, %d)", times, mostAtOnce-1, mostAtOnce))
		one = s.task("sequence", one, set("column", batch), set("order", []string{piece}), set("start", 0))
		times = fmt.Sprintf("least(%d, %s - %s * %[1]d)", mostAtOnce, times, quote(batch))
		spares = append(spares, batch)
	}
	rows := multiply(one, times)
	if s.needsOrder() {
		position := s.spare(rows, "position")
		rows = s.orderBy(s.task("sequence", rows, set("column", position), set("order", []string{piece})), position)
		spares = append(spares, position)
	}
	return s.drop(rows, spares...)
}
