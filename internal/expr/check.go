package expr

import (
	"strings"

	"millrace/internal/words"
)

// takes checks a fixed signature; the last `optional` parameters may be left out.
func takes(result Type, optional int, params ...Type) func(*Call) error {
	return func(c *Call) error {
		if err := c.arity(len(params)-optional, len(params)); err != nil {
			return err
		}
		for i := range c.Args {
			if err := c.want(i, params[i]); err != nil {
				return err
			}
		}
		c.Of = result
		return nil
	}
}

// then runs checks in turn.
func then(checks ...func(*Call) error) func(*Call) error {
	return func(c *Call) error {
		for _, check := range checks {
			if err := check(c); err != nil {
				return err
			}
		}
		return nil
	}
}

const many = 1 << 30

func (c *Call) arity(least, most int) error {
	if len(c.Args) < least || len(c.Args) > most {
		return faultf("%s cannot take %s", c.Func.Name, words.Count(len(c.Args), "argument")).suggest("Write " + c.Func.Usage + ".")
	}
	return nil
}

// want makes argument i a t, where nothing is lost by that.
func (c *Call) want(i int, t Type) error {
	arg := c.Args[i]
	from := arg.Type()
	switch {
	case from == t:
	case from.Kind == Untyped, t.Kind == Float && from.IsNumber(), t.Kind == Timestamp && from.Kind == Date:
		c.Args[i] = implicitCast(arg, t)
	case isTextLiteral(arg):
		literal, err := readLiteral(arg.(*Constant), t)
		if err == nil && literal.Of != t { // such as '1.5' for an int
			err = badLiteral(arg.(*Constant), t)
		}
		c.Args[i] = literal
		return err
	default:
		return c.misfit(i, t.String())
	}
	return nil
}

func (c *Call) misfit(i int, wanted string) *Error {
	arg := c.Args[i]
	fault := faultf("%s needs %s, but %s is %s", c.Func.Name, wanted, quote(arg), arg.Type())
	if _, err := ParseType(wanted); err == nil && canCast(arg.Type().Kind, typesByName[wanted].Kind) {
		return fault.suggest("Write CAST(" + quote(arg) + " AS " + wanted + ").")
	}
	return fault.suggest("Write " + c.Func.Usage + ".")
}

// wantNumber lets argument i keep its type, if that is a number.
func (c *Call) wantNumber(i int) error {
	switch arg := c.Args[i]; {
	case arg.Type().Kind == Untyped:
		c.Args[i] = NullOf(IntType)
	case isTextLiteral(arg):
		literal, err := readLiteral(arg.(*Constant), IntType)
		c.Args[i] = literal
		return err
	case !arg.Type().IsNumber():
		return c.misfit(i, "a number")
	}
	return nil
}

// wantTime lets argument i keep its type, if that is a date or a timestamp.
func (c *Call) wantTime(i int) error {
	switch arg := c.Args[i]; {
	case arg.Type().IsTime():
		return nil
	case arg.Type().Kind == Untyped || isTextLiteral(arg):
		return c.want(i, TimestampType)
	}
	return c.misfit(i, "a date or a timestamp")
}

// constant returns argument i, which must be known when the design is checked.
func (c *Call) constant(i int, what string) (Value, error) {
	if literal, ok := c.Args[i].(*Constant); ok && !literal.Value.IsNull() {
		return literal.Value, nil
	}
	return Null, faultf("the %s of %s must be a constant or a parameter", what, c.Func.Name).coded(CodeUnsupported)
}

// unify gives the arguments at these positions one type, and returns it.
func (c *Call) unify(positions ...int) (Type, error) {
	var common Type
	var first Expr
	admit := func(arg Expr) error {
		t := narrowType(arg)
		wider, ok := Widen(common, t)
		switch {
		case ok:
		case common.IsTime() && t.IsTime():
			wider = TimestampType
		default:
			return c.mismatch(first, arg)
		}
		if common.Kind == Untyped {
			first = arg
		}
		common = wider
		return nil
	}
	for _, i := range positions {
		if !isTextLiteral(c.Args[i]) {
			if err := admit(c.Args[i]); err != nil {
				return common, err
			}
		}
	}
	for _, i := range positions {
		if isTextLiteral(c.Args[i]) { // as in PostgreSQL, '2024-01-01' takes the type of what it meets
			literal, err := readLiteral(c.Args[i].(*Constant), common)
			if err != nil {
				return common, err
			}
			c.Args[i] = literal
			if err := admit(literal); err != nil {
				return common, err
			}
		}
	}
	if common.Kind == Untyped {
		common = TextType
	} else if allOf(c.Args, positions, Int) {
		common = IntType
	}
	for _, i := range positions {
		c.Args[i] = implicitCast(c.Args[i], common)
	}
	return common, nil
}

func allOf(args []Expr, positions []int, kind Kind) bool {
	for _, i := range positions {
		if k := args[i].Type().Kind; k != kind && k != Untyped {
			return false
		}
	}
	return true
}

func (c *Call) unifyAll() (Type, error) {
	positions := make([]int, len(c.Args))
	for i := range positions {
		positions[i] = i
	}
	return c.unify(positions...)
}

func (c *Call) mismatch(a, b Expr) error {
	verb := "mix"
	if c.Func.Group == "Conditions" || c.Func.Name == "nullif" {
		verb = "compare"
	}
	fault := faultf("cannot %s %s (%s) with %s (%s)", verb, quote(a), a.Type(), quote(b), b.Type())
	if a.Type().IsTime() && b.Type().Kind != Text || b.Type().IsTime() && a.Type().Kind != Text {
		return fault.suggest("Write a date as DATE '2024-01-31'.")
	}
	if b.Type().Kind == Text {
		a, b = b, a
	}
	if literal, ok := b.(*Constant); ok && a.Type().Kind == Text {
		return fault.suggest("Write " + TextValue(literal.Value.String()).Literal() + ", in quotes.")
	}
	return fault.suggest("Give them one type, as in CAST(" + quote(a) + " AS " + b.Type().String() + ").")
}

// narrowType counts an int constant by its digits, so that 1 - Discount stays a small decimal.
func narrowType(e Expr) Type {
	if literal, ok := e.(*Constant); ok && literal.Value.kind == Int {
		return DecimalType(digitsOf(literal.Value), 0)
	}
	return e.Type()
}

func isTextLiteral(e Expr) bool {
	literal, ok := e.(*Constant)
	return ok && literal.Value.kind == Text
}

// readLiteral reads a quoted constant as something like t, with all its digits.
func readLiteral(literal *Constant, t Type) (*Constant, error) {
	text := literal.Value.text
	var v Value
	switch t.Kind {
	case Untyped, Text:
		return literal, nil
	case Int, Decimal:
		v = numberLiteral(strings.TrimSpace(text))
	case Date:
		if v = parseValue(text, t, true); v.IsNull() {
			v = parseValue(text, TimestampType, true)
		}
	default:
		v = parseValue(text, t, true)
	}
	if v.IsNull() && literal.standIn {
		v = sample(t)
	}
	if v.IsNull() {
		return literal, badLiteral(literal, t)
	}
	read := Const(v)
	read.Param = literal.Param
	return read, nil
}

func badLiteral(literal *Constant, t Type) error {
	fault := faultf("%s %s", literal.Value.Literal(), Misfit(t))
	if literal.Param != "" {
		fault.Message += " (parameter " + literal.Param + ")"
	}
	if t.IsTime() {
		return fault.suggest("Write it as '2024-01-31', or as '2024-01-31 10:00:00' with a time.")
	}
	return fault
}

// numberLiteral reads an int if it can, else a decimal, else a float.
func numberLiteral(text string) Value {
	if decimalSpelling.MatchString(text) {
		_, after, pointed := strings.Cut(text, ".")
		if v := parseValue(text, IntType, true); !pointed && !v.IsNull() {
			return v
		}
		if v := parseValue(text, DecimalType(MaxPrecision, len(after)), true); !v.IsNull() {
			return v
		}
	}
	return parseValue(text, FloatType, true)
}

func quote(e Expr) string { return words.Clip(e.String(), 60) }
