package kettle

import (
	"fmt"
	"strings"

	"millrace/internal/expr"
)

// rowsOrOne gives the rows that come in, or a single row when the step has no input.
func (s *step) rowsOrOne() stream {
	if s.hasInput() {
		return s.in()
	}
	return s.blankRows(1)
}

func getVariables(s *step) {
	in := s.rowsOrOne()
	edit := s.editing(in)
	for _, o := range s.each("fields/field") {
		field := s.typedField(o)
		edit.add(field, s.parse(emptyAsNull(trimmed(s.textExpr(o.raw("variable")), o.text("trim_type"))), field))
	}
	s.give(edit.done())
}

func setVariables(s *step) {
	var names []string
	for _, o := range s.each("fields/field") {
		names = append(names, o.text("variable_name"))
	}
	s.refuse("a process cannot set parameters: give %s with --set, or take a value from a store with a loop's `for`", strings.Join(names, ", "))
}

// clockValue gives the moment that a type of system information names, such as "last month end".
func clockValue(kind string) (string, bool) {
	if strings.HasPrefix(kind, "system date") {
		return "now()", true
	}
	words := strings.Fields(strings.NewReplacer("yesterday", "last day", "today", "this day", "tomorrow", "next day").Replace(kind))
	if len(words) != 3 {
		return "", false
	}
	shift, known := map[string]int{"last": -1, "previous": -1, "this": 0, "next": 1}[words[0]]
	unit, end := words[1], words[2] == "end"
	if !known || !end && words[2] != "start" || unit != "day" && unit != "month" && unit != "quarter" && unit != "year" {
		return "", false
	}
	if end {
		shift++
	}
	moment := fmt.Sprintf("date_trunc('%s', now())", unit)
	if shift != 0 {
		moment = fmt.Sprintf("date_add('%s', %d, %s)", unit, shift, moment)
	}
	if end {
		// The last millisecond before the next period begins.
		moment = fmt.Sprintf("CAST(to_char(date_add('day', -1, %s), '%%F') || ' 23:59:59.999' AS timestamp)", moment)
	}
	return moment, true
}

func systemKind(o options) string {
	return strings.ReplaceAll(strings.ToLower(o.text("type")), "_", " ")
}

func systemFields(s *step) []column {
	var fields []column
	for _, o := range s.each("fields/field") {
		field, kind := column{name: o.text("name"), typ: expr.TextType, length: -1, precision: -1}, systemKind(o)
		_, clock := clockValue(kind)
		switch {
		case clock, strings.Contains(kind, "date"), strings.Contains(kind, "week"):
			field.typ = expr.TimestampType
		case strings.Contains(kind, "batch id"), strings.Contains(kind, "copy"), strings.Contains(kind, "memory"), strings.Contains(kind, " nr "), strings.HasSuffix(kind, "pid"):
			field.typ = expr.IntType
		}
		fields = append(fields, field)
	}
	return fields
}

func systemInfo(s *step) {
	in := s.rowsOrOne()
	edit, fields := s.editing(in), systemFields(s)
	for i, o := range s.each("fields/field") {
		kind := systemKind(o)
		value, clock := clockValue(kind)
		switch argument, isArgument := strings.CutPrefix(kind, "command line argument "); {
		case kind == "system date (variable)":
			s.differs("every row gets the time at which the run began")
		case clock:
		case isArgument:
			value = emptyAsNull(s.param("argument_" + argument))
			s.differs("command line argument %s is the parameter argument_%[1]s", argument)
		case kind == "transformation name", kind == "pipeline name":
			value = literal(s.root.text("info/name"))
		case kind == "copy of step" && s.copies <= 1, kind == "copy of transform" && s.copies <= 1:
			value = "0"
		default:
			s.refuse("there is no function for %q", o.text("type"))
			return
		}
		edit.add(fields[i], value)
	}
	s.give(edit.done())
}
