package expr

import (
	"math"
	"math/big"
	"strings"
)

// quotientPlaces is the fewest places of a decimal quotient.
const quotientPlaces = 6

func arithmetic() []*Function {
	return []*Function{
		{
			Name: "+", Usage: "a + b", Doc: "The sum. A date plus an int is that many days later; `+ INTERVAL '2 months'` is date_add.",
			Example: "0.1 + 0.2", Result: "0.3", check: checkAddition, eval: evalAddition, fails: overflows, sql: additionSQL,
		},
		{
			Name: "-", Usage: "a - b", Doc: "The difference. A date minus a date is a number of days.",
			Example: "DATE '2024-03-01' - DATE '2024-02-01'", Result: "29", check: checkAddition, eval: evalAddition, fails: overflows, sql: additionSQL,
		},
		{
			Name: "*", Usage: "a * b", Doc: "The product. A decimal product has the places of both sides.",
			Example: "1.10 * 2.5", Result: "2.750", check: checkProduct, eval: evalProduct, fails: overflows, sql: productSQL,
		},
		{
			Name: "/", Usage: "a / b", Doc: "True division. Ints and decimals give a decimal of at least six places: four more than a has, up to 12, and fewer where b has very many. `round(a / b, n)` rounds the exact quotient, once.",
			Example: "7 / 2", Result: "3.500000", check: checkQuotient, eval: evalQuotient, fails: dividesByZero, sql: quotientSQL,
		},
		{
			Name: "%", Aliases: []string{"mod"}, Usage: "a % b, mod(a, b)", Doc: "The remainder, with the sign of a.",
			Example: "-7 % 2", Result: "-1", check: checkRemainder, eval: evalRemainder, fails: because("division by zero"), sql: remainderSQL,
		},
		{
			Name: "div", Usage: "div(a, b)", Doc: "Integer division, toward zero.",
			Example: "div(-7, 2)", Result: "-3", check: checkDiv, eval: evalDiv, fails: dividesByZero, sql: divSQL,
		},
		{
			Name: "NEG", Usage: "-a", Doc: "The negative.", Example: "-(1 + 1)", Result: "-2",
			check: oneNumber, fails: intOverflows, sql: sql("TRY(-$1)"),
			eval: func(c *Call, v []Value) Value { return negate(v[0], c.Of) },
		},
	}
}

func oneNumber(c *Call) error {
	if err := c.arity(1, 1); err != nil {
		return err
	}
	err := c.wantNumber(0)
	c.Of = c.Args[0].Type()
	return err
}

func twoNumbers(c *Call) error {
	return then(func(c *Call) error { return c.arity(2, 2) }, func(c *Call) error { return c.wantNumber(0) }, func(c *Call) error { return c.wantNumber(1) })(c)
}

func (c *Call) hasArg(kind Kind) bool {
	return c.Args[0].Type().Kind == kind || c.Args[1].Type().Kind == kind
}

func (c *Call) castArgs(t Type) {
	for i, arg := range c.Args {
		c.Args[i] = implicitCast(arg, t)
	}
	c.Of = t
}

// asDecimal is the decimal type that holds an exact number.
func asDecimal(e Expr) Type {
	t := narrowType(e)
	return DecimalType(t.wholeDigits()+int(t.Scale), int(t.Scale))
}

func negate(v Value, t Type) Value {
	if t.Kind == Float {
		return FloatValue(-v.Float())
	}
	return exactValue(new(big.Int).Neg(v.Unscaled()), t)
}

func overflows(c *Call) Expr {
	switch {
	case c.Of.Kind == Decimal && c.Of.Precision < MaxPrecision, c.Of.Kind == Int && c.hasArg(Date):
		return nil
	case c.Of.Kind == Date:
		return textConst(outsideCalendar)
	case c.Of.Scale > mostPlaces:
		return textConst("the result is too large for " + c.Of.String() + "; round its parts to fewer places first")
	}
	return textConst("the result is too large for " + c.Of.String())
}

func intOverflows(c *Call) Expr {
	if c.Of.Kind != Int {
		return nil
	}
	return textConst("the result is too large for int")
}

func dividesByZero(c *Call) Expr {
	return Must("CASE", Must("=", c.Args[1], Const(IntValue(0))), textConst("division by zero"), textConst("the result is too large for "+c.Of.String()))
}

func checkAddition(c *Call) error {
	if c.hasArg(Date) || c.hasArg(Timestamp) {
		return checkDateAddition(c)
	}
	if err := twoNumbers(c); err != nil {
		if c.Func.Name == "+" && c.hasArg(Text) {
			return faultf("+ adds numbers, not text").suggest("Join text with ||, or CAST it to a number.")
		}
		return err
	}
	common, err := c.unifyAll()
	if common.Kind == Decimal {
		common = DecimalType(int(common.Precision)+1, int(common.Scale))
	}
	c.castArgs(common)
	return err
}

func evalAddition(c *Call, v []Value) Value {
	a, b, subtract := v[0], v[1], c.Func.Name == "-"
	switch {
	case c.Of.Kind == Float && subtract:
		return FloatValue(a.Float() - b.Float())
	case c.Of.Kind == Float:
		return FloatValue(a.Float() + b.Float())
	case c.hasArg(Date):
		return addDays(c, a.low, b.low, subtract)
	case areSmallInts(c, v) && subtract:
		return IntValue(a.low - b.low)
	case areSmallInts(c, v):
		return IntValue(a.low + b.low)
	case subtract:
		return exactValue(new(big.Int).Sub(a.Unscaled(), b.Unscaled()), c.Of)
	}
	return exactValue(new(big.Int).Add(a.Unscaled(), b.Unscaled()), c.Of)
}

// areSmallInts reports whether an int comes of two of 32 bits, which cannot overflow and so need no big.Int.
func areSmallInts(c *Call, v []Value) bool {
	small := func(v Value) bool { return v.kind == Int && v.low == int64(int32(v.low)) }
	return c.Of.Kind == Int && small(v[0]) && small(v[1])
}

func additionSQL(c *Call) string {
	if c.Of.Kind == Date {
		return sqlInCalendar("$1 "+c.Func.Name+" CAST($2 AS INTEGER)", DateType)
	}
	return sqlArithmetic("$1 "+c.Func.Name+" $2", c)
}

func sqlArithmetic(x string, c *Call) string {
	switch {
	case c.Of.Kind == Float:
		return sqlFinite(x)
	case overflows(c) == nil:
		return sqlCast(x, c.Of)
	}
	return "TRY(" + sqlCast(x, c.Of) + ")"
}

func checkProduct(c *Call) error {
	if err := twoNumbers(c); err != nil {
		return err
	}
	if c.hasArg(Float) || !c.hasArg(Decimal) {
		common, err := c.unifyAll()
		c.Of = common
		return err
	}
	a, b := asDecimal(c.Args[0]), asDecimal(c.Args[1])
	if a.Scale+b.Scale > MaxPrecision-2 {
		return faultf("the product of %s and %s has too many places", quote(c.Args[0]), quote(c.Args[1])).suggest("Round one of them first.")
	}
	c.Of = DecimalType(int(a.Precision+b.Precision), int(a.Scale+b.Scale))
	c.Args[0], c.Args[1] = implicitCast(c.Args[0], a), implicitCast(c.Args[1], b)
	return nil
}

func evalProduct(c *Call, v []Value) Value {
	if c.Of.Kind == Float {
		return FloatValue(v[0].Float() * v[1].Float())
	}
	if areSmallInts(c, v) {
		return IntValue(v[0].low * v[1].low)
	}
	return exactValue(new(big.Int).Mul(v[0].Unscaled(), v[1].Unscaled()), c.Of)
}

func productSQL(c *Call) string {
	if c.Of.Kind != Decimal {
		return sqlArithmetic("$1 * $2", c)
	}
	// DuckDB multiplies in the width of the wider side.
	return sqlArithmetic(sqlCast("$1", DecimalType(int(c.Of.Precision), int(c.Args[0].Type().Scale)))+" * $2", c)
}

func checkQuotient(c *Call) error {
	if err := twoNumbers(c); err != nil {
		return err
	}
	if c.hasArg(Float) {
		c.castArgs(FloatType)
		return nil
	}
	a, b := asDecimal(c.Args[0]), asDecimal(c.Args[1])
	c.Of = quotientType(a, b)
	return nil
}

// quotientType gives the quotient more places than its dividend, as far as that leaves room for large amounts.
func quotientType(dividend, divisor Type) Type {
	const (
		mostGained = 12 // so that the product of two quotients keeps 14 whole digits
		mostScaled = 26 // the places of the dividend while it is divided
	)
	places := max(min(int(dividend.Scale)+4, mostGained), int(dividend.Scale))
	places = max(min(places, mostScaled-int(divisor.Scale)), quotientPlaces)
	return DecimalType(dividend.wholeDigits()+int(divisor.Scale)+places, places)
}

func evalQuotient(c *Call, v []Value) Value {
	if c.Of.Kind == Float {
		return FloatValue(v[0].Float() / v[1].Float())
	}
	return quotient(v[0], v[1], c.Of)
}

func quotientSQL(c *Call) string {
	if c.Of.Kind == Float {
		return sqlFinite("$1 / nullif($2, 0)")
	}
	return "TRY(" + sqlQuotient("$1", c.Args[0].Type(), "$2", c.Args[1].Type(), c.Of) + ")"
}

// sqlQuotient divides as integers, because DuckDB divides decimals as doubles.
func sqlQuotient(a string, at Type, b string, bt Type, result Type) string {
	up, down := quotientShifts(at.Scale, bt.Scale, result.Scale)
	dividend, divisor := sqlUnscaled(a, at, up), sqlUnscaled(b, bt, down)
	magnitude := "(abs(" + dividend + ") + abs(" + divisor + ") // 2) // nullif(abs(" + divisor + "), 0)"
	return sqlScaled("sign("+a+") * sign("+b+") * ("+magnitude+")", result)
}

// sqlUnscaled is a number's digits without the point and with zeros added, as a HUGEINT. It raises beyond 38 digits.
func sqlUnscaled(x string, t Type, zeros int) string {
	switch scale := int(t.Scale); {
	case scale == 0:
	case int(t.Precision)+scale <= MaxPrecision:
		x = sqlCast(x, DecimalType(MaxPrecision, scale)) + " * " + sqlCast(pow10(scale).String(), DecimalType(scale+1, 0))
	default:
		x = "replace(CAST(" + x + " AS VARCHAR), '.', '')"
	}
	x = "CAST(" + x + " AS HUGEINT)"
	if zeros > 0 {
		x = "(" + x + " * CAST('" + pow10(zeros).String() + "' AS HUGEINT))"
	}
	if t.wholeDigits()+int(t.Scale)+zeros > MaxPrecision {
		x = "CAST(CAST(" + x + " AS DECIMAL(38,0)) AS HUGEINT)"
	}
	return x
}

// sqlScaled puts the point back into unscaled digits. It raises when they do not fit t.
func sqlScaled(digits string, t Type) string {
	if t.Scale == 0 {
		return sqlCast(digits, t)
	}
	unit := sqlCast("'0."+strings.Repeat("0", int(t.Scale)-1)+"1'", DecimalType(int(t.Scale), int(t.Scale)))
	return sqlCast("CAST("+digits+" AS DECIMAL(38,0)) * "+unit, t)
}

func checkRemainder(c *Call) (err error) {
	if err = twoNumbers(c); err == nil {
		c.Of, err = c.unifyAll()
	}
	return err
}

func evalRemainder(c *Call, v []Value) Value {
	switch {
	case c.Of.Kind == Float:
		return FloatValue(math.Mod(v[0].Float(), v[1].Float()))
	case areSmallInts(c, v) && v[1].low != 0:
		return IntValue(v[0].low % v[1].low)
	case v[1].Unscaled().Sign() == 0:
		return Null
	}
	return exactValue(new(big.Int).Rem(v[0].Unscaled(), v[1].Unscaled()), c.Of)
}

func remainderSQL(c *Call) string {
	if c.Of.Kind == Int { // the smallest int % -1 overflows in a processor
		return "CASE WHEN $2 = -1 THEN $1 - $1 ELSE TRY($1 % nullif($2, 0)) END"
	}
	return "TRY(" + sqlCast("$1 % nullif($2, 0)", c.Of) + ")"
}

func checkDiv(c *Call) error {
	if err := checkRemainder(c); err != nil {
		return err
	}
	if c.Of.Kind == Float {
		return faultf("div needs ints or decimals, not floats").suggest("Write trunc(a / b).")
	}
	c.Of = IntType
	return nil
}

func evalDiv(_ *Call, v []Value) Value {
	if v[1].Unscaled().Sign() == 0 {
		return Null
	}
	return exactValue(new(big.Int).Quo(v[0].Unscaled(), v[1].Unscaled()), IntType)
}

func divSQL(c *Call) string {
	t := c.Args[0].Type()
	if t.Kind == Int {
		return "TRY($1 // nullif($2, 0))"
	}
	return "TRY(CAST(" + sqlUnscaled("$1", t, 0) + " // nullif(" + sqlUnscaled("$2", t, 0) + ", 0) AS BIGINT))"
}
