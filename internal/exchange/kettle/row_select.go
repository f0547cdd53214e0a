package kettle

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
)

// selected is a column on its way through the three tabs of Select values.
type selected struct {
	from, to column
	rounding string // Hop's, for a number that becomes text
}

// keptSize stands for a length or a precision that is left as it is.
const keptSize = -2

func selectValues(s *step) {
	in := s.in()
	chosen := s.chosenFields(in)
	reorders := len(s.each("fields/field")) > 0
	find := func(name string) int {
		at := slices.IndexFunc(chosen, func(c selected) bool { return strings.EqualFold(c.to.name, name) })
		if at < 0 && !reorders { // it may yet come from an opaque step
			c := s.column(in, name)
			at, chosen = len(chosen), append(chosen, selected{from: c, to: c})
		} else if at < 0 {
			s.refuse("%s is not among the selected fields", name)
		}
		return at
	}
	var removed []string
	for _, o := range s.each("fields/remove") {
		if at := find(o.text("name")); at >= 0 {
			removed, chosen = append(removed, chosen[at].from.name), slices.Delete(chosen, at, at+1)
		}
	}
	changes := s.each("fields/meta")
	places := make([]int, len(changes))
	for i, o := range changes {
		if places[i] = find(o.text("name")); places[i] < 0 {
			return
		}
	}
	for i, o := range changes {
		s.changeMetadata(o, &chosen[places[i]])
	}

	rows := s.convertSelected(in, chosen)
	var kept, names []string
	var renames pairs
	var styles []column
	for _, c := range chosen {
		c.to.name = numberedName(c.to.name, func(name string) bool { return slices.Contains(names, strings.ToLower(name)) })
		kept, names, styles = append(kept, c.from.name), append(names, strings.ToLower(c.to.name)), append(styles, c.to)
		if c.to.name != c.from.name {
			renames = append(renames, [2]string{c.from.name, c.to.name})
		}
	}
	if _, has := rows.flow.Column(filler); len(chosen) == 0 && !has { // rows need a column
		rows = s.derive(rows, pairs{{filler, "true"}})
	}
	var settings []setting
	switch {
	case reorders && len(kept) == 0:
		settings = append(settings, set("keep", []string{filler}))
	case reorders:
		settings = append(settings, set("keep", kept))
	case len(removed) > 0:
		settings = append(settings, set("drop", removed))
	}
	if len(renames) > 0 {
		settings = append(settings, set("rename", renames))
	}
	if len(settings) > 0 {
		rows = s.task("select", rows, settings...)
	}
	s.give(rows.styled(styles...))
}

func (s *step) chosenFields(in stream) (chosen []selected) {
	fields := s.each("fields/field")
	for _, o := range fields {
		c := s.column(in, o.text("name"))
		chosen = append(chosen, selected{from: c, to: s.resized(o, c)})
	}
	var rest []selected
	for _, c := range in.columns {
		if !slices.ContainsFunc(chosen, func(named selected) bool { return named.from.name == c.name }) {
			rest = append(rest, selected{from: c, to: c})
		}
	}
	switch takesRest := s.flag("fields/select_unspecified"); {
	case len(fields) == 0:
		return rest
	case takesRest:
		slices.SortFunc(rest, func(a, b selected) int { return cmp.Compare(a.from.name, b.from.name) })
		return append(chosen, rest...)
	}
	return chosen
}

// resized gives a column its new name, length and precision. These cut no value.
func (s *step) resized(o options, c column) column {
	if name := o.text("rename"); name != "" && name != c.name {
		c.name, c.origin = name, s.name
	}
	if length := o.number("length", keptSize); length != keptSize {
		c.length, c.origin = length, s.name
	}
	if precision := o.number("precision", keptSize); precision != keptSize {
		c.precision, c.origin = precision, s.name
	}
	return c
}

func (s *step) changeMetadata(o options, c *selected) {
	c.to = s.resized(o, c.to)
	for _, side := range []*column{&c.from, &c.to} { // a mask serves for reading and for writing
		side.mask = cmp.Or(o.raw("conversion_mask"), side.mask)
		side.decimal = cmp.Or(o.text("decimal_symbol"), side.decimal)
		side.group = cmp.Or(o.raw("grouping_symbol"), side.group)
		side.currency = cmp.Or(o.raw("currency_symbol"), side.currency)
	}
	if o.text("conversion_mask")+o.text("storage_type") != "" {
		c.to.origin = s.name
	}
	o.expect("encoding", "UTF-8")
	o.expect("date_format_locale", "en", "en_US", "en_GB")
	if name := o.text("type"); name != "" && name != "None" && name != "-" && name != "0" {
		of, known := kettleType(name)
		if !known {
			s.refuse("%s becomes %s, a type that Millrace lacks", c.from.name, name)
		}
		if c.to.kind = name; of.Kind != c.to.typ.Kind {
			c.to.typ = of
		}
	}
	if o.expect("roundingType", "half_even"); c.from.typ.IsNumber() && c.to.typ.Kind == expr.Text {
		c.rounding = o.text("roundingType")
	}
}

// roundings holds templates over a number and its places. A mask by itself rounds a half to the even digit.
var roundings = map[string]string{
	"down": "trunc(A, B)", "half_up": "round(A, B)",
	"up":        "trunc(A, B) + sign(A - trunc(A, B)) * C",
	"ceiling":   "trunc(A, B) + greatest(sign(A - trunc(A, B)), 0) * C",
	"floor":     "trunc(A, B) + least(sign(A - trunc(A, B)), 0) * C",
	"half_down": "CASE WHEN abs(A - trunc(A, B)) * 2 = C THEN trunc(A, B) ELSE round(A, B) END",
}

func (s *step) retyped(c selected) string {
	x := quote(c.from.name)
	if c.rounding == "" || c.rounding == "half_even" || c.from.typ.Kind == expr.Int {
		return s.cast(x, c.from, c.to)
	}
	mask := s.numberMask(c.from)
	if roundings[c.rounding] == "" || mask.percent || mask.mostPlaces > 10 {
		s.refuse("%s is rounded %s by the mask %s", c.from.name, c.rounding, c.from.numberPattern())
		return x
	}
	unit := strconv.FormatFloat(math.Pow10(-mask.mostPlaces), 'f', -1, 64)
	parts := map[string]string{"A": castTo(x, expr.DecimalType(expr.MaxPrecision, 14)), "B": strconv.Itoa(mask.mostPlaces), "C": unit}
	rounded := argumentLetter.ReplaceAllStringFunc(roundings[c.rounding], func(letter string) string { return parts[letter] })
	c.from.mask, c.from.typ = c.from.numberPattern(), bigNumber
	return s.cast(castTo(rounded, bigNumber), c.from, c.to)
}

// convertSelected copies the columns that are selected twice, and changes types.
func (s *step) convertSelected(in stream, chosen []selected) stream {
	e := s.editing(in)
	var seen []string
	var converted, read []selected
	for i, c := range chosen {
		switch {
		case slices.Contains(seen, c.from.name):
			chosen[i].from.name = e.add(c.to, s.retyped(c)).name
		case c.from.typ != c.to.typ:
			converted = append(converted, c)
		}
		if seen = append(seen, c.from.name); c.from.typ != c.to.typ && c.from.typ.Kind == expr.Text {
			read = append(read, c)
		}
	}
	for _, c := range converted { // after the copies, which are of the old values
		c.to.name = c.from.name
		e.replace(c.to, s.retyped(c))
	}
	converts := len(e.pending) > 0
	rows := e.done()
	if hop, caught := s.errorHop(); caught && len(read) == 1 {
		s.giveTo(hop.target, s.conversionErrors(rows, hop, read[0]))
	} else if converts {
		s.catch(rows)
	}
	return rows
}

// conversionErrors fills in the error hop's columns when only one field can be at fault.
func (s *step) conversionErrors(converted stream, hop errorHop, c selected) stream {
	description := quote("error")
	if s.hop && c.to.kind == "Timestamp" {
		description = sqlCall("concat", "chr(10), chr(10)", literal(c.from.name+" Timestamp : couldn't convert string ["), quote(c.from.name),
			literal("] to a timestamp, expecting format [yyyy-mm-dd hh:mm:ss.ffffff]"), "chr(10)",
			literal("Timestamp format must be yyyy-mm-dd hh:mm:ss[.fffffffff]"), "chr(10), chr(10)")
	} else if hop.descriptions != "" {
		s.differs("%s words the cause as Millrace does", hop.descriptions)
	}
	e := s.editing(s.exit(converted, "error"))
	e.drop("error")
	e.describeError(hop, "1", description, literal(c.to.name), "'SELECT001'")
	return e.done()
}

// describeError adds those of an error hop's four columns that have names.
func (e *rowEdit) describeError(hop errorHop, count, description, field, code string) {
	if hop.count != "" {
		e.add(plainColumn(hop.count, expr.IntType), count)
	}
	for _, part := range [][2]string{{hop.descriptions, description}, {hop.fields, field}, {hop.codes, code}} {
		if slices.Contains(e.dropped, part[0]) {
			e.dropped = slices.DeleteFunc(e.dropped, func(name string) bool { return name == part[0] })
			e.replace(plainColumn(part[0], expr.TextType), part[1])
		} else if part[0] != "" {
			e.add(plainColumn(part[0], expr.TextType), part[1])
		}
	}
}
