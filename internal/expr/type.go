// Package expr holds the types, values and expressions of Millrace, and the one table of functions
// that drives their checking, evaluation, SQL and documentation.
//
// Evaluating an expression never raises. A call that cannot be computed gives NULL, and the
// expression made by FailureOf gives the reason.
package expr

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Kind is a type without its precision.
type Kind uint8

// The kinds. Untyped is the kind of a bare NULL, which takes the type of its surroundings.
const (
	Untyped Kind = iota
	Int
	Decimal
	Float
	Text
	Bool
	Date
	Timestamp
)

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

const intDigits = 19

// Type is the type of a column or an expression. Every type admits NULL.
type Type struct {
	Kind             Kind
	Precision, Scale uint8 // decimals only
}

// The types without parameters.
var (
	IntType       = Type{Kind: Int}
	FloatType     = Type{Kind: Float}
	TextType      = Type{Kind: Text}
	BoolType      = Type{Kind: Bool}
	DateType      = Type{Kind: Date}
	TimestampType = Type{Kind: Timestamp}
)

// TypeNames lists the types as they are offered to users.
var TypeNames = []string{"int", "decimal(18,2)", "float", "text", "bool", "date", "timestamp"}

var kindNames = [...]string{"null", "int", "decimal", "float", "text", "bool", "date", "timestamp"}

// DecimalType returns decimal(precision,scale), with both held to MaxPrecision.
func DecimalType(precision, scale int) Type {
	return Type{Decimal, uint8(min(max(precision, scale, 1), MaxPrecision)), uint8(min(scale, MaxPrecision))}
}

func (k Kind) String() string { return kindNames[k] }

func (t Type) String() string {
	if t.Kind == Decimal {
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	}
	return t.Kind.String()
}

// IsNumber reports whether t is int, decimal or float.
func (t Type) IsNumber() bool { return t.Kind == Int || t.Kind == Decimal || t.Kind == Float }

// IsTime reports whether t is date or timestamp.
func (t Type) IsTime() bool { return t.Kind == Date || t.Kind == Timestamp }

// wholeDigits is the number of digits before the point of an int or a decimal.
func (t Type) wholeDigits() int {
	if t.Kind == Int {
		return intDigits
	}
	return int(t.Precision) - int(t.Scale)
}

var decimalName = regexp.MustCompile(`^(?:decimal|numeric)\s*\(\s*(\d{1,3})\s*(?:,\s*(\d{1,3})\s*)?\)$`)

var typesByName = map[string]Type{
	"int": IntType, "integer": IntType, "bigint": IntType, "smallint": IntType, "int2": IntType, "int4": IntType, "int8": IntType,
	"float": FloatType, "double": FloatType, "real": FloatType, "float4": FloatType, "float8": FloatType,
	"text": TextType, "varchar": TextType, "string": TextType, "bpchar": TextType,
	"bool": BoolType, "boolean": BoolType, "date": DateType, "timestamp": TimestampType, "datetime": TimestampType,
}

// ParseType reads a type's name. A fault is an *Error.
func ParseType(name string) (Type, error) {
	lower := strings.ToLower(strings.TrimSpace(name))
	if t, ok := typesByName[lower]; ok {
		return t, nil
	}
	if match := decimalName.FindStringSubmatch(lower); match != nil {
		precision, _ := strconv.Atoi(match[1])
		scale, _ := strconv.Atoi(match[2])
		if precision < 1 || precision > MaxPrecision || scale > precision {
			return Type{}, faultf("%s is not a possible decimal", name).
				suggest("Give 1 to 38 digits in all, then at most as many after the point.")
		}
		return DecimalType(precision, scale), nil
	}
	if strings.HasPrefix(lower, "decimal") || strings.HasPrefix(lower, "numeric") {
		return Type{}, faultf("a decimal needs its digits and places").suggest(`Write "decimal(10,2)", with the quotes.`)
	}
	return Type{}, Misnamed(CodeType, "there is no type "+name, name, TypeNames)
}

// Widen returns the narrowest type that holds both: int widens to decimal, and decimal to float.
func Widen(a, b Type) (Type, bool) {
	switch {
	case a == b || b.Kind == Untyped:
		return a, true
	case a.Kind == Untyped:
		return b, true
	case !a.IsNumber() || !b.IsNumber():
		return Type{}, false
	case a.Kind == Float || b.Kind == Float:
		return FloatType, true
	}
	scale := int(max(a.Scale, b.Scale))
	return DecimalType(max(a.wholeDigits(), b.wholeDigits())+scale, scale), true
}
