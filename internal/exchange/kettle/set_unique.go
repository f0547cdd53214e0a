package kettle

import "strings"

func uniqueRows(s *step) {
	in := s.in()
	var named []column
	for _, o := range s.each("fields/field") {
		c := s.column(in, o.text("name"))
		c.caseless = o.flag("case_insensitive")
		named = append(named, c)
	}
	keys := named
	if len(keys) == 0 {
		keys = in.columns
	}
	w := s.working(in)
	w.styles = append(w.styles, named...)
	by := w.groups(keys)
	if counts, name := s.flag("count_rows"), s.text("count_field"); counts && name != "" {
		w.window(by, pairs{{w.result(column{name: name}), "count(*)"}})
	}
	w.keepFirst(in, by, named, "UNR001")
}

func uniqueByHashSet(s *step) {
	s.needsOneCopy()
	in := s.in()
	if !s.flag("store_values") {
		s.differs("rows are compared by their values, where the step takes rows with the same hash code for equal")
	}
	named := s.namedColumns(in, "fields/field", "name")
	s.working(in).keepFirst(in, namesOfColumns(named), named, "UNRH001")
}

// keepFirst gives the first row of each group, and sends the others, as they came in, down the error hop.
func (w *setWork) keepFirst(in stream, by []string, named []column, code string) {
	s := w.s
	if len(named) > 0 && len(named) < len(in.columns) {
		s.goesByArrival(in)
	}
	w.task("distinct", groupedBy(by)...)
	rejects, description := s.flag("reject_duplicate_row"), s.raw("error_description")
	if hop, has := s.errorHop(); has {
		others := s.exit(w.rows, "duplicates")
		if len(others.columns) > len(in.columns) {
			others = s.keep(others, in.names()...)
		}
		if !rejects {
			others = s.filter(others, "false")
		}
		var told pairs
		for _, field := range [][2]string{
			{hop.count, "1"},
			{hop.descriptions, emptyAsNull(s.textExpr(description))},
			{hop.fields, emptyAsNull(literal(strings.Join(namesOfColumns(named), ",")))},
			{hop.codes, literal(code)},
		} {
			if field[0] != "" {
				told = append(told, [2]string{freshName(others, field[0]), field[1]})
			}
		}
		s.giveTo(hop.target, s.derive(others, told))
	}
	s.give(w.done())
}
