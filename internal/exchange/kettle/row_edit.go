package kettle

import (
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
)

// rowEdit gathers the columns that a step adds, changes and removes, and makes as few tasks of them as it can.
type rowEdit struct {
	s       *step
	rows    stream
	pending pairs
	made    []column
	dropped []string
}

func (s *step) editing(in stream) *rowEdit { return &rowEdit{s: s, rows: in} }

// column finds a column that came in or was made here.
func (e *rowEdit) column(name string) column {
	if c, ok := e.find(name); ok {
		return c
	}
	return e.s.column(e.rows, name)
}

func (e *rowEdit) find(name string) (column, bool) {
	for _, c := range slices.Backward(e.made) {
		if strings.EqualFold(c.name, name) {
			return c, true
		}
	}
	return e.rows.column(name)
}

// text finds a column that the step can only work on as text.
func (e *rowEdit) text(name string) column {
	c := e.column(name)
	if c.typ.Kind != expr.Text {
		e.s.refuse("%s is %s, and the step works only on text", name, c.typ)
	}
	return c
}

// add appends a column. Kettle numbers a name that is taken.
func (e *rowEdit) add(c column, value string) column {
	if c.name == "" {
		e.s.refuse("a new field has no name")
	}
	c.name, c.origin = numberedName(c.name, func(name string) bool { _, taken := e.find(name); return taken }), e.s.name
	e.replace(c, value)
	return c
}

func numberedName(name string, taken func(string) bool) string {
	free := name
	for n := 1; taken(free); n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	return free
}

// replace gives a column a new value, which the later ones see.
func (e *rowEdit) replace(c column, value string) {
	for _, earlier := range e.pending {
		if strings.EqualFold(earlier[0], c.name) {
			e.flush()
			break
		}
	}
	e.pending, e.made = append(e.pending, [2]string{c.name, value}), append(e.made, c)
}

// put adds a text column, or replaces the source when there is no name for one.
func (e *rowEdit) put(source column, name, value string) {
	if name == "" {
		e.replace(source, value)
	} else {
		e.add(plainColumn(name, expr.TextType), value)
	}
}

// scratch holds a value for the length of the step, and returns it as an expression.
func (e *rowEdit) scratch(hint string, of expr.Type, value string) string {
	c := e.add(plainColumn(hint, of), value)
	e.drop(c.name)
	return quote(c.name)
}

func (e *rowEdit) drop(names ...string) {
	for _, name := range names {
		if !slices.Contains(e.dropped, name) {
			e.dropped = append(e.dropped, name)
		}
	}
}

func (e *rowEdit) flush() {
	e.rows, e.pending = e.s.derive(e.rows, e.pending).styled(e.made...), nil
}

func (e *rowEdit) done() stream {
	e.flush()
	return e.s.drop(e.rows, e.dropped...)
}

func (e *rowEdit) give() { e.s.give(e.done()) }

func plainColumn(name string, of expr.Type) column {
	return column{name: name, typ: of, length: -1, precision: -1}
}

// saysYes reads a flag that some steps spell as yes and no.
func saysYes(o options, path string) bool {
	return slices.Contains([]string{"y", "yes", "true"}, strings.ToLower(o.text(path)))
}

func sqlCall(function string, arguments ...string) string {
	return function + "(" + strings.Join(arguments, ", ") + ")"
}

// caseOf writes a CASE from conditions and values in turn, and a last value for the other rows if there is one.
func caseOf(parts ...string) string {
	if len(parts) < 2 {
		return append(parts, "NULL")[0]
	}
	var out strings.Builder
	out.WriteString("CASE")
	for ; len(parts) > 1; parts = parts[2:] {
		out.WriteString(" WHEN " + parts[0] + " THEN " + parts[1])
	}
	if len(parts) == 1 {
		out.WriteString(" ELSE " + parts[0])
	}
	return out.String() + " END"
}

// nullable is a column's value as Kettle tests it, for which empty text is NULL.
func nullable(c column) string {
	if c.typ.Kind == expr.Text {
		return emptyAsNull(quote(c.name))
	}
	return quote(c.name)
}

// unmasked is the text that Kettle makes of a value when it matches or searches, which takes no notice of masks.
func (s *step) unmasked(c column) string {
	x := quote(c.name)
	switch c.typ.Kind {
	case expr.Text:
		return x
	case expr.Bool:
		return caseOf(x, "'Y'", "NOT "+x, "'N'")
	case expr.Date, expr.Timestamp:
		return "left(to_char(" + x + ", '%Y/%m/%d %H:%M:%S.%f'), 23)"
	case expr.Float:
		s.differs("%s is read as text without an exponent, which Java uses from ten million up and below a thousandth", c.name)
		return "(" + x + " || " + caseOf(x+" = trunc("+x+")", "'.0'", "''") + ")"
	case expr.Decimal:
		s.differs("%s is read as text without trailing zeros, where Java keeps those of its source", c.name)
		return `regexp_replace(CAST(` + x + ` AS text), '\.0*$|(\.\d*[1-9])0*$', '\1')`
	}
	return "CAST(" + x + " AS text)"
}
