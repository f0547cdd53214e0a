package formula

import (
	"fmt"
	"strings"

	"millrace/internal/expr"
)

// Type is one of ours, with the limit that SSIS puts on it.
type Type struct {
	expr.Type
	Size int // the most characters of a text, or the bytes of an int; 0 when there is no limit or none is known
}

var intSizes = map[string]int{"i1": 1, "ui1": 1, "i2": 2, "ui2": 2, "i4": 4, "ui4": 4, "i8": 8, "ui8": 8}

// TypeNamed gives the type that a package spells as wstr or DT_WSTR. Types that we lack, such as binary ones and times of day,
// are held as text, and ok is false.
func TypeNamed(name string, length, precision, scale int) (t Type, ok bool) {
	name = strings.TrimPrefix(strings.ToLower(name), "dt_")
	if size, isInt := intSizes[name]; isInt {
		return Type{expr.IntType, size}, true
	}
	switch name {
	case "str", "wstr":
		return Type{expr.TextType, length}, true
	case "text", "ntext":
		return Type{Type: expr.TextType}, true
	case "guid":
		return Type{expr.TextType, 38}, true
	case "r4", "r8":
		return Type{Type: expr.FloatType}, true
	case "cy":
		return Type{Type: expr.DecimalType(19, 4)}, true
	case "decimal":
		return Type{Type: expr.DecimalType(29, scale)}, true
	case "numeric":
		if precision == 0 {
			precision = 18
		}
		return Type{Type: expr.DecimalType(precision, scale)}, true
	case "bool":
		return Type{Type: expr.BoolType}, true
	case "dbdate":
		return Type{Type: expr.DateType}, true
	case "date", "dbtimestamp", "dbtimestamp2", "filetime":
		return Type{Type: expr.TimestampType}, true
	}
	return Type{Type: expr.TextType}, false
}

// Cast converts a term as SSIS does.
func (s Scope) Cast(x Term, to Type) (Term, error) {
	from := x.Type
	switch {
	case to.Kind == expr.Text:
		return s.limited(s.asText(x), to.Size), nil
	case from.Kind == expr.Int && to.Kind == expr.Int:
		if _, isConstant := x.whole(); from.Size > to.Size && !isConstant {
			s.Differs("A number too large for the narrower integer type is kept, where SSIS reports an overflow.")
		}
		x.Type = to
		return x, nil
	case from.Type == to.Type:
		return x, nil
	case from.Kind == expr.Bool && to.IsNumber():
		return s.Cast(call(expr.IntType, "CASE %s WHEN true THEN -1 WHEN false THEN 0 END", x), to)
	case from.IsNumber() && to.Kind == expr.Bool:
		return operation(expr.BoolType, "%s <> 0", x), nil
	case from.Kind == expr.Text && to.IsTime():
		if _, isISO := expr.ParseValue(x.Template, to.Type); !isISO || !x.Constant {
			s.Differs("Text is read as a date only in ISO spelling; SSIS also reads the spellings of its locale.")
		}
	case from.Kind == expr.Text:
		s.Differs("Text is read as a number or a truth value only in plain spelling; SSIS also reads the spellings of its locale.")
	case from.IsNumber() && to.IsNumber():
		if to.Kind != expr.Float && (from.Kind == expr.Float || from.Scale > to.Scale) {
			s.Differs("Surplus places are rounded, a half away from zero, so the last digit may differ from that of SSIS.")
		}
	case !from.IsTime() || !to.IsTime():
		return Term{}, fmt.Errorf("there is no conversion from %s to %s", from, to)
	}
	cast := call(to.Type, "CAST(%s AS "+to.String()+")", x)
	cast.Type = to
	return cast, nil
}

func (s Scope) asText(x Term) Term {
	size := 0
	switch x.Type.Kind {
	case expr.Text:
		return x
	case expr.Bool:
		text := call(expr.TextType, "CASE %s WHEN true THEN 'True' WHEN false THEN 'False' END", x)
		text.Type.Size = len("False")
		return text
	case expr.Int:
		size = map[int]int{1: 4, 2: 6, 4: 11, 8: 20}[x.Type.Size]
	case expr.Date:
		size = len("2024-04-03")
	case expr.Timestamp:
		s.Differs("A timestamp is written as ISO text without trailing zeros; SSIS pads the fraction or follows its locale.")
	default:
		s.Differs("A fraction is written with a point and a leading zero, and without an exponent; SSIS may spell it otherwise.")
	}
	text := call(expr.TextType, "CAST(%s AS text)", x)
	text.Type.Size = size
	if x.Type.Kind == expr.Int {
		text.Template, text.HasTemplate, text.Constant = x.Template, x.HasTemplate, x.Constant
	}
	return text
}

func (s Scope) limited(x Term, size int) Term {
	if size == 0 || x.Type.Size > 0 && x.Type.Size <= size {
		return x
	}
	switch s.Overlong {
	case Cut:
		x = call(expr.TextType, fmt.Sprintf("left(%%s, %d)", size), x)
	case Reject: // A failed cast is the one way for an expression to raise a row error.
		const pattern = "CASE WHEN length(%%[1]s) > %[1]d THEN CAST(CAST(concat('over %[1]d characters: ', %%[1]s) AS int) AS text) ELSE %%[1]s END"
		x = call(expr.TextType, fmt.Sprintf(pattern, size), x)
	case Keep:
		s.Differs("Text longer than its SSIS type is kept whole, where SSIS fails.")
	}
	x.Type.Size = size
	return x
}

// either is the type of a choice between two terms.
func either(a, b Term) (Type, error) {
	if a.Type.IsTime() && b.Type.IsTime() && a.Type.Kind != b.Type.Kind {
		return Type{Type: expr.TimestampType}, nil
	}
	t, ok := expr.Widen(a.Type.Type, b.Type.Type)
	if !ok {
		return Type{}, fmt.Errorf("it chooses between %s and %s", a.Type, b.Type)
	}
	if a.Type.Size == 0 || b.Type.Size == 0 {
		return Type{Type: t}, nil
	}
	return Type{t, max(a.Type.Size, b.Type.Size)}, nil
}
