package db

import (
	"encoding/hex"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"millrace/internal/expr"
	"millrace/internal/run/files/cell"
	"millrace/internal/words"
)

// floatDigits is how many decimal digits always survive a trip through a float.
const floatDigits = 15

// column is a column as its database declares it.
type column struct {
	name, declared string
	// of is the type of its values. It is Untyped when they may be anything, and a decimal
	// with no precision when they may be numbers that no decimal here holds.
	of expr.Type

	// What it holds without loss. Zero means no limit, except for places.
	characters int
	bits       int // of an int, or of a float
	unsigned   bool
	digits     int  // the significant ones that a float gives back
	places     int  // after the point of a number or a second
	numeric    bool // SQLite turns whatever looks like a number into an integer or a float

	loose  bool // its values may belie its type
	flag   bool // an int that by custom holds 0 or 1
	binary bool // read and written as \x and hexadecimal digits
}

const anyPlaces = math.MaxInt32

var typeSyntax = regexp.MustCompile(`^([^(]*)(?:\(\s*(\d+)\s*(?:,\s*(-?\d+)\s*)?\))?`)

// splitType takes "decimal(10,2)" apart. Size is -1 when there are no brackets.
func splitType(declared string) (base string, size, scale int) {
	parts := typeSyntax.FindStringSubmatch(strings.ToLower(declared))
	size, err := strconv.Atoi(parts[2])
	if err != nil {
		size = -1
	}
	scale, _ = strconv.Atoi(parts[3])
	return strings.TrimSpace(parts[1]), size, scale
}

// sized returns a kind of column with a name, and with the limits that its declared type has in brackets.
func (c column) sized(name, declared string) column {
	_, size, scale := splitType(declared)
	c.name, c.declared, c.places = name, declared, anyPlaces
	if size < 0 {
		return c
	}
	switch c.of.Kind {
	case expr.Text:
		c.characters = size
	case expr.Timestamp:
		c.places = size
	case expr.Decimal:
		c.places = scale
		if precision := max(size-min(scale, 0), scale); precision <= expr.MaxPrecision {
			c.of = expr.DecimalType(precision, max(scale, 0))
		}
	}
	return c
}

var anyDecimal = expr.Type{Kind: expr.Decimal}

// isOpen reports whether only the values can tell the column's type.
func (c *column) isOpen() bool { return c.of == anyDecimal || c.of.Kind == expr.Untyped }

// parse reads text strictly as a value of a type, or gives NULL.
func parse(text string, t expr.Type) expr.Value {
	if t.Kind == expr.Text {
		return expr.TextValue(text)
	}
	form := cell.Moment
	if t.IsNumber() {
		if form = cell.Number; strings.ContainsAny(text, ",'(") { // a database's numbers are never grouped
			return expr.Null
		}
	}
	var v [1]expr.Value
	cell.ParseRow([]cell.Column{{Type: t, Spelling: cell.Spelling{Mark: '.'}}}, []cell.Cell{{Text: text, Form: form}}, []int{0}, v[:])
	return v[0]
}

// fit returns a value as the column would hold it, and whether that is still the same value.
func (c *column) fit(v expr.Value, from expr.Type) (expr.Value, bool) {
	if v.IsNull() {
		return v, true
	}
	if c.of != from && c.of.Kind != expr.Untyped {
		if v = c.convert(v); v.IsNull() {
			return v, false
		}
	}
	return v, c.holds(v)
}

var leadingZero = regexp.MustCompile(`^\s*(\+|-?0\d)`)

func (c *column) convert(v expr.Value) expr.Value {
	text := v.String()
	switch {
	case !c.of.IsNumber():
		return parse(text, c.of)
	case v.Kind() == expr.Bool:
		text = strconv.FormatInt(v.Int(), 10)
	case v.Kind() == expr.Text && leadingZero.MatchString(text):
		return expr.Null
	}
	switch {
	case c.of == anyDecimal && isNumeral(text):
		return expr.TextValue(text)
	case c.of == anyDecimal, c.of.Kind == expr.Float && v.Kind() != expr.Float && !survivesFloat(text):
		return expr.Null
	}
	return parse(text, c.of)
}

func (c *column) holds(v expr.Value) bool {
	if high, _ := v.Halves(); c.unsigned && high < 0 {
		return false
	}
	switch v.Kind() {
	case expr.Int:
		return c.holdsInt(v.Int())
	case expr.Float:
		return c.holdsFloat(v.Float())
	case expr.Timestamp:
		return c.places >= 6 || v.Int()%int64(math.Pow10(6-c.places)) == 0
	case expr.Decimal:
		isShort := c.of.Kind == expr.Decimal && c.of.Precision <= floatDigits
		return (c.places >= 0 && (!c.numeric || isShort)) || c.holdsNumeral(v.String())
	case expr.Text:
		return c.holdsText(v.Text())
	}
	return true
}

func (c *column) holdsInt(n int64) bool {
	switch {
	case c.bits == 0:
		return true
	case c.unsigned:
		return n >= 0 && n>>c.bits == 0
	}
	return n>>(c.bits-1) == n>>63
}

func (c *column) holdsFloat(f float64) bool {
	if c.bits != 32 && c.places == anyPlaces {
		return true
	}
	kept := strconv.FormatFloat(f, 'e', -1, c.bits)
	if c.digits > 0 {
		kept = strconv.FormatFloat(float64(float32(f)), 'e', c.digits-1, 64)
	}
	back, err := strconv.ParseFloat(kept, 64)
	return err == nil && back == f && placesOf(strconv.FormatFloat(f, 'f', -1, 64)) <= c.places
}

func (c *column) holdsText(text string) bool {
	switch {
	case c.of == anyDecimal:
		return c.holdsNumeral(text)
	case c.numeric:
		_, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		return err != nil || !strings.ContainsAny(text, "0123456789") || isNumeral(text) && text == shortest(text) && c.holdsNumeral(text)
	case c.binary:
		data, _ := c.bytesOf(text)
		return c.characters == 0 || len(data) <= c.characters
	}
	return c.characters == 0 || len(text) <= c.characters || utf8.RuneCountInString(text) <= c.characters
}

func (c *column) holdsNumeral(text string) bool {
	if placesOf(text) > c.places {
		return false
	}
	_, err := strconv.ParseInt(shortest(text), 10, 64)
	return !c.numeric || err == nil || survivesFloat(text)
}

// bytesOf returns the bytes that a text stands for, and whether it spells them in hexadecimal for a binary column.
func (c *column) bytesOf(text string) ([]byte, bool) {
	if digits, ok := strings.CutPrefix(text, `\x`); ok && c.binary {
		if data, err := hex.DecodeString(digits); err == nil {
			return data, true
		}
	}
	return []byte(text), false
}

func (c *column) misfit(v expr.Value, place string) error {
	cure := "widen the column, or round or convert the value first"
	if c.numeric && v.Kind() == expr.Decimal {
		cure = "SQLite keeps it only in a column of type TEXT or DECIMAL_TEXT"
	}
	return faultf("%s: %q does not fit that column of %s, which is %s; %s", c.name, words.Clip(v.String(), 60), place, c.declared, cure)
}
