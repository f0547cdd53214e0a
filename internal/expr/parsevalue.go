package expr

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The spellings that text may have. SQL is given the same patterns.
const (
	intPattern       = `[+-]?[0-9]+(\.0*)?`
	decimalPattern   = `[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)`
	floatPattern     = decimalPattern + `([eE][+-]?[0-9]{1,3})?`
	datePattern      = `([0-9]{4})-([0-9]{2})-([0-9]{2})`
	timestampPattern = datePattern + `(?:[ T]([01][0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(?:\.([0-9]{1,6}))?)?)?`
)

var (
	intSpelling       = whole(intPattern)
	decimalSpelling   = whole(decimalPattern)
	floatSpelling     = whole(floatPattern)
	dateSpelling      = whole(datePattern)
	timestampSpelling = whole(timestampPattern)
)

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

// ParseValue reads text in the standard spelling of t, with spaces around it ignored. It never rounds:
// ok is false for 2.5 as an int and for 1.005 as a decimal of two places.
func ParseValue(text string, t Type) (v Value, ok bool) {
	v = parseValue(text, t, true)
	return v, !v.IsNull()
}

// Misfit ends the sentence that says of a value that it does not fit t, as in `"2.5" is not a whole number`.
func Misfit(t Type) string {
	switch t.Kind {
	case Int:
		return "is not a whole number of at most 64 bits"
	case Decimal:
		return "is not a number that fits " + t.String()
	case Float:
		return "is not a number"
	case Bool:
		return "is not true or false"
	}
	return "is not a " + t.String()
}

func parseValue(text string, t Type, exact bool) Value {
	if t.Kind == Text {
		return TextValue(text)
	}
	text = strings.Trim(text, " ")
	switch t.Kind {
	case Int:
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return IntValue(n)
		}
		if intSpelling.MatchString(text) {
			return parseExact(text, t, true)
		}
	case Decimal:
		if decimalSpelling.MatchString(text) {
			return parseExact(text, t, exact)
		}
	case Float:
		if f, err := strconv.ParseFloat(text, 64); err == nil && floatSpelling.MatchString(text) {
			return FloatValue(f)
		}
	case Bool:
		switch strings.ToLower(text) {
		case "true", "t", "yes", "y", "1":
			return BoolValue(true)
		case "false", "f", "no", "n", "0":
			return BoolValue(false)
		}
	case Date:
		return parseISO(dateSpelling.FindStringSubmatch(text), Date)
	case Timestamp:
		return parseISO(timestampSpelling.FindStringSubmatch(text), Timestamp)
	}
	return Null
}

// parseExact reads digits that match decimalPattern.
func parseExact(text string, t Type, exact bool) Value {
	before, after, _ := strings.Cut(text, ".")
	after = strings.TrimRight(after, "0")
	if exact && len(after) > int(t.Scale) || len(strings.TrimLeft(before, "+-0")) > MaxPrecision {
		return Null
	}
	after = after[:min(len(after), int(t.Scale)+1)] // later digits cannot move the rounding
	n, ok := new(big.Int).SetString(before+after+"0", 10)
	if !ok {
		return Null
	}
	return exactValue(shift(n, int(t.Scale)-len(after)-1), t)
}

func parseISO(match []string, kind Kind) Value {
	if match == nil {
		return Null
	}
	var parts civil
	for i, digits := range match[1:] {
		parts.set(i, digits)
	}
	return parts.value(kind)
}

// civil is a year, month, day, hour, minute, second and microsecond.
type civil [7]int

const (
	partYear = iota
	partMonth
	partDay
	partHour
	partMinute
	partSecond
	partMicro
)

func (c *civil) set(part int, digits string) {
	if part == partMicro {
		digits = (digits + "000000")[:6]
	}
	c[part], _ = strconv.Atoi(digits)
}

// value returns NULL for a moment that the calendar or the clock lacks.
func (c *civil) value(kind Kind) Value {
	t := time.Date(c[partYear], time.Month(c[partMonth]), c[partDay], c[partHour], c[partMinute], c[partSecond], c[partMicro]*1000, time.UTC)
	if *c != (civil{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1000}) {
		return Null
	}
	return TimeValue(t, kind)
}
