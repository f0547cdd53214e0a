package kettle

import (
	"cmp"
	"strconv"
	"strings"

	"millrace/internal/expr"
)

// column is a column of ours with what Kettle knows of the field besides.
type column struct {
	name string
	typ  expr.Type
	kind string // Kettle's name of the type, where it is known: a Date and a Timestamp are both our timestamp

	mask, decimal, group, currency string
	trim                           string
	length, precision              int
	origin                         string // the step that made it
	caseless                       bool
}

// bigNumber holds a BigNumber, which has no fixed number of places.
var bigNumber = expr.DecimalType(38, 10)

// kettleTypes is in the order of Kettle's type codes.
var kettleTypes = []struct {
	name string
	typ  expr.Type
}{
	{name: "None"}, {"Number", expr.FloatType}, {"String", expr.TextType}, {"Date", expr.TimestampType},
	{"Boolean", expr.BoolType}, {"Integer", expr.IntType}, {"BigNumber", bigNumber},
	{name: "Serializable"}, {name: "Binary"}, {"Timestamp", expr.TimestampType},
}

func typeCode(nameOrCode string) int {
	for code, known := range kettleTypes {
		if strings.EqualFold(known.name, nameOrCode) || nameOrCode == strconv.Itoa(code) {
			return code
		}
	}
	return 0
}

// kettleType returns false for no type, and for one that we lack.
func kettleType(nameOrCode string) (expr.Type, bool) {
	typ := kettleTypes[typeCode(nameOrCode)].typ
	return typ, typ.Kind != expr.Untyped
}

// typeName is Kettle's name for a type of ours.
func typeName(typ expr.Type) string {
	return map[expr.Kind]string{
		expr.Untyped: "None", expr.Int: "Integer", expr.Decimal: "BigNumber", expr.Float: "Number",
		expr.Text: "String", expr.Bool: "Boolean", expr.Date: "Date", expr.Timestamp: "Date",
	}[typ.Kind]
}

func (c column) kettleName() string {
	if typ, ok := kettleType(c.kind); ok && typ.Kind == c.typ.Kind {
		return c.kind
	}
	return typeName(c.typ)
}

// field reads the usual description of a field. One without a type is Untyped.
func (s *step) field(o options) column {
	c := column{
		name: o.raw("name"), mask: o.raw("format"), decimal: o.raw("decimal"), group: o.raw("group"), currency: o.raw("currency"),
		length: o.number("length", -1), precision: o.number("precision", -1), origin: s.name,
	}
	named := o.text("type")
	typ, ok := kettleType(named)
	if ok {
		c.typ, c.kind = typ, kettleTypes[typeCode(named)].name
	} else if named != "" && named != "-" && named != "0" && !strings.EqualFold(named, "None") {
		s.refuse("the field %s has the type %s, which Millrace lacks", c.name, named)
	}
	if c.typ.Kind == expr.Decimal && c.precision > int(bigNumber.Scale) {
		c.typ = expr.DecimalType(expr.MaxPrecision, min(c.precision, 20))
	}
	return c
}

// typedField is field, with text for a missing type.
func (s *step) typedField(o options) column {
	c := s.field(o)
	c.typ = cmp.Or(c.typ, expr.TextType)
	return c
}
