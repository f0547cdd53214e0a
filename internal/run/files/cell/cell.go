// Package cell turns the text of a file's cells into values and back, and works out from a file's own
// evidence how it spells numbers and dates.
package cell

import (
	"fmt"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/words"
)

// Form is what a file's syntax tells about a cell.
type Form uint8

// The forms.
const (
	Absent Form = iota // the record has no such key or element
	Null
	Bare   // text that may spell a value of any type
	Quoted // the same in CSV quotes, where a word for NULL is text
	String // text in a format that has numbers of its own
	Number // a number with a point and no grouping, whatever the file's language
	Moment // a date or a timestamp in ISO spelling, whatever the column's format
	Fault  // no value; Text says why
)

// Cell is a value as a file holds it.
type Cell struct {
	Text string
	Form Form
}

// Column reads and writes the cells of one column of one file.
type Column struct {
	Name   string
	Type   expr.Type
	Path   string
	Width  int
	Format *expr.DateFormat
	Nulls  []string
	// Guessed says that nobody declared the type, so a number may not drop a leading zero.
	Guessed bool

	Spelling
	// Settle gives the spelling that the whole file shows, for a value that Spelling leaves in doubt. It may be nil.
	Settle func() Spelling

	layout dateLayout
}

// SetFormat declares how the column spells dates.
func (c *Column) SetFormat(format *expr.DateFormat) {
	c.Format = format
	if format != nil {
		c.layout = quickLayouts[format.String()]
	}
}

// ParseRow stores in values those of the chosen cells, or returns why one has none. It is the inner loop of a run,
// so the usual spellings are tried first and in line.
func ParseRow(columns []Column, cells []Cell, chosen []int, values []expr.Value) (problem string) {
	values = values[:len(chosen)]
	for i, at := range chosen {
		c, cell := &columns[at], &cells[at]
		if cell.Form >= Bare && cell.Form != Fault && (len(c.Nulls) == 0 || !slices.Contains(c.Nulls, cell.Text)) {
			switch c.Type.Kind {
			case expr.Text:
				values[i] = expr.TextValue(cell.Text)
				continue
			case expr.Int:
				if n, ok := quickInt(cell.Text); ok {
					values[i] = expr.IntValue(n)
					continue
				}
			case expr.Decimal:
				if n, ok := c.quickDecimal(cell.Text); ok {
					values[i] = expr.DecimalValue(n, c.Type.Scale)
					continue
				}
			case expr.Date:
				if days, ok := isoDays(cell.Text); ok && c.Format == nil {
					values[i] = expr.DateValue(days)
					continue
				}
			}
		}
		if values[i], problem = c.parse(*cell); problem != "" {
			return c.Name + ": " + problem
		}
	}
	return ""
}

func (c *Column) parse(cell Cell) (expr.Value, string) {
	switch {
	case cell.Form == Fault:
		return expr.Null, cell.Text
	case c.isNull(cell):
		return expr.Null, ""
	case c.Type.Kind == expr.Text:
		return expr.TextValue(cell.Text), ""
	}
	text := trim(cell.Text)
	var value expr.Value
	var problem string
	switch {
	case c.Type.IsNumber():
		value, problem = c.number(text, cell.Form)
	case c.Type.IsTime():
		value, problem = c.moment(text, cell.Form)
	default:
		value, _ = expr.ParseValue(text, c.Type)
	}
	if !value.IsNull() {
		return value, ""
	}
	if problem == "" {
		problem = expr.Misfit(c.Type)
	}
	return expr.Null, quote(cell.Text) + " " + problem
}

func (c *Column) isNull(cell Cell) bool {
	switch {
	case cell.Form <= Null:
		return true
	case c.Type.Kind == expr.Text:
		return cell.Form != Quoted && slices.Contains(c.Nulls, cell.Text)
	}
	text := trim(cell.Text)
	return text == "" || slices.Contains(c.Nulls, text)
}

// Append writes a value that is not NULL in the column's spelling.
func (c *Column) Append(out []byte, v expr.Value) []byte {
	switch {
	case c.Type.IsTime() && c.Format != nil:
		return append(out, c.Format.Format(v)...)
	case c.Type.IsTime() && c.Calendar != "":
		return c.appendMoment(out, v)
	}
	start := len(out)
	out = v.Append(out)
	if c.Mark == ',' && c.Type.IsNumber() {
		if at := slices.Index(out[start:], '.'); at >= 0 {
			out[start+at] = ','
		}
	}
	return out
}

// Distinct refuses a value that would be read back as NULL, in a format that has no way to mark it as text.
func (c *Column) Distinct(v expr.Value) error {
	if len(c.Nulls) > 0 && !v.IsNull() && slices.Contains(c.Nulls, v.String()) {
		return fmt.Errorf("column %s holds %s, which would be read back as NULL; take it out of the store's nulls", c.Name, quote(v.String()))
	}
	return nil
}

func trim(text string) string {
	if text != "" && isDigit(text[0]) && isDigit(text[len(text)-1]) {
		return text
	}
	return strings.TrimSpace(text)
}

func isDigit(b byte) bool { return b-'0' <= 9 }

func quote(text string) string { return fmt.Sprintf("%q", words.Clip(text, 60)) }
