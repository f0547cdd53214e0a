package expr

import (
	"cmp"
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"time"
)

// Value is one cell. The zero Value is NULL. Two values of one type are equal exactly when == says so.
type Value struct {
	text  string
	low   int64 // the number, the days or the microseconds; a decimal's low 64 bits
	high  int64 // a decimal's high 64 bits
	kind  Kind
	scale uint8
}

// Null is the missing value.
var Null Value

const (
	microsPerDay = 86_400_000_000
	firstDay     = -719_162  // 0001-01-01
	lastDay      = 2_932_896 // 9999-12-31
)

// IntValue returns an int.
func IntValue(n int64) Value { return Value{kind: Int, low: n} }

// TextValue returns a text.
func TextValue(s string) Value { return Value{kind: Text, text: s} }

// BoolValue returns a bool.
func BoolValue(b bool) Value {
	if b {
		return Value{kind: Bool, low: 1}
	}
	return Value{kind: Bool}
}

// FloatValue returns a float, or NULL for an infinity or a NaN.
func FloatValue(f float64) Value {
	switch {
	case math.IsInf(f, 0) || math.IsNaN(f):
		return Null
	case f == 0: // one zero, so that == works
		return Value{kind: Float}
	}
	return Value{kind: Float, low: int64(math.Float64bits(f))}
}

// DateValue returns the date that many days after 1970-01-01, or NULL outside the years 1 to 9999.
func DateValue(days int64) Value {
	if days < firstDay || days > lastDay {
		return Null
	}
	return Value{kind: Date, low: days}
}

// TimestampValue returns the moment that many microseconds after 1970-01-01, or NULL outside the years 1 to 9999.
func TimestampValue(micros int64) Value {
	if micros < firstDay*microsPerDay || micros >= (lastDay+1)*microsPerDay {
		return Null
	}
	return Value{kind: Timestamp, low: micros}
}

// TimeValue returns the date or the timestamp that a clock in t's zone shows.
func TimeValue(t time.Time, kind Kind) Value {
	if t.Year() < 1 || t.Year() > 9999 {
		return Null
	}
	_, offset := t.Zone()
	micros := t.UnixMicro() + int64(offset)*1_000_000
	if kind == Date {
		return DateValue(floorDiv(micros, microsPerDay))
	}
	return TimestampValue(micros)
}

// Kind returns Untyped for NULL.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether v is NULL.
func (v Value) IsNull() bool { return v.kind == Untyped }

// IsTrue reports whether v is true, rather than false or NULL.
func (v Value) IsTrue() bool { return v.kind == Bool && v.low == 1 }

// Int returns an int, a date's days or a timestamp's microseconds.
func (v Value) Int() int64 { return v.low }

// Float returns a float.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v.low)) }

// Text returns a text.
func (v Value) Text() string { return v.text }

// Time returns a date or a timestamp, in UTC.
func (v Value) Time() time.Time {
	if v.kind == Date {
		return time.Unix(v.low*86_400, 0).UTC()
	}
	return time.UnixMicro(v.low).UTC()
}

// String writes v as tables and files show it: ISO dates, and numbers without exponent or grouping.
func (v Value) String() string {
	switch v.kind {
	case Untyped:
		return "NULL"
	case Text:
		return v.text
	}
	return string(v.Append(make([]byte, 0, 32)))
}

// Append adds what String returns to out.
func (v Value) Append(out []byte) []byte {
	switch v.kind {
	case Int:
		return strconv.AppendInt(out, v.low, 10)
	case Decimal:
		return v.appendDecimal(out)
	case Float:
		return strconv.AppendFloat(out, v.Float(), 'f', -1, 64)
	case Bool:
		return strconv.AppendBool(out, v.low == 1)
	case Date:
		return v.Time().AppendFormat(out, time.DateOnly)
	case Timestamp:
		return v.Time().AppendFormat(out, "2006-01-02 15:04:05.999999")
	}
	return append(out, v.String()...)
}

// Literal writes v as it would be typed in an expression.
func (v Value) Literal() string {
	switch v.kind {
	case Text:
		return "'" + strings.ReplaceAll(v.text, "'", "''") + "'"
	case Date, Timestamp:
		return strings.ToUpper(v.kind.String()) + " '" + v.String() + "'"
	}
	return v.String()
}

// AppendKey adds bytes that tell v from every other value of its type.
func (v Value) AppendKey(out []byte) []byte {
	out = append(out, byte(v.kind))
	switch v.kind {
	case Untyped:
		return out
	case Text:
		return append(binary.AppendUvarint(out, uint64(len(v.text))), v.text...)
	case Decimal:
		out = binary.AppendVarint(out, v.high)
	}
	return binary.AppendVarint(out, v.low)
}

// Compare orders two values of one kind: text by code point, NULL last.
func Compare(a, b Value) int {
	switch {
	case a.IsNull() || b.IsNull():
		return cmp.Compare(BoolValue(a.IsNull()).low, BoolValue(b.IsNull()).low)
	case a.kind == Text:
		return strings.Compare(a.text, b.text)
	case a.kind == Float:
		return cmp.Compare(a.Float(), b.Float())
	case a.kind == Decimal && a.scale != b.scale:
		return a.rat().Cmp(b.rat())
	case a.kind == Decimal:
		return cmp.Or(cmp.Compare(a.high, b.high), cmp.Compare(uint64(a.low), uint64(b.low)))
	}
	return cmp.Compare(a.low, b.low)
}

func floorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}
