package expr

import (
	"strconv"
	"strings"
)

func sparkArithmetic() map[string]spelling {
	return map[string]spelling{
		"+": {sql: sparkAddition}, "-": {sql: sparkAddition}, "*": {sql: sparkOperation}, "/": {sql: sparkDivision},
		"%": {sql: func(c *Call) string { return sparkCast("try_mod($1, $2)", c.Of) }}, "div": {sql: sparkDiv},
		"NEG": {sql: sparkNegative}, "CAST": {sql: sparkConversion}, "CONVERT": {sql: sparkConversion},
	}
}

// sparkFinite turns an infinity and a NaN into NULL: the remainder is NaN for them, and x for all else. It names x once,
// because Spark copies shared parts into a filter, and a long sum would double with each term.
func sparkFinite(x string) string { return "nanvl((" + x + ") % double('inf'), NULL)" }

func sparkAddition(c *Call) string {
	switch {
	case c.Of.Kind == Date:
		days := sparkAtMost("$2", mostUnits("day"))
		return sparkInCalendar(map[string]string{"+": "date_add", "-": "date_sub"}[c.Func.Name] + "($1, CAST(" + days + " AS INT))")
	case c.hasArg(Date):
		return "CAST(datediff($1, $2) AS BIGINT)"
	}
	return sparkOperation(c)
}

func sparkOperation(c *Call) string {
	plain := "$1 " + c.Func.Name + " $2"
	switch {
	case c.Of.Kind == Float:
		return sparkFinite(plain)
	case overflows(c) == nil:
		return sparkCast(plain, c.Of)
	}
	return map[string]string{"+": "try_add", "-": "try_subtract", "*": "try_multiply"}[c.Func.Name] + "($1, $2)"
}

func sparkNegative(c *Call) string {
	switch {
	case c.Of.Kind == Int:
		return "try_subtract(0L, $1)"
	case c.Of.Precision > sparkExactDigits:
		return sparkCast("0 - $1", c.Of)
	}
	return "-$1"
}

// sparkExactDigits is how many digits of a decimal survive Spark's own minus sign and abs.
const sparkExactDigits = 34

func sparkDivision(c *Call) string {
	if c.Of.Kind == Float {
		return sparkFinite("try_divide($1, $2)")
	}
	return sparkQuotient("$1", asDecimal(c.Args[0]), "$2", asDecimal(c.Args[1]), c.Of)
}

// sparkQuotient rounds once, as quotient does. Spark rounds a quotient to places of its own choice, and a second rounding
// is right only if those exceed ours by the digits of the divisor. Operands too long for that take a slower way.
func sparkQuotient(a string, at Type, b string, bt Type, result Type) string {
	places := max(int(at.Scale), int(result.Scale)-1, quotientPlaces-1)
	room := MaxPrecision - 1 - int(bt.Scale) - places // for the dividend's whole digits and all of the divisor's
	divisor := min(int(bt.Precision), max(room/2, room-at.wholeDigits()))
	if divisor < max(int(bt.Scale), 1) || divisor > room {
		return sparkLongQuotient(a, at, b, bt, result)
	}
	whole := min(at.wholeDigits(), room-divisor)
	quick := sparkTryCast("try_divide("+sparkTryCast(a, DecimalType(whole+places, places))+", "+sparkTryCast(b, DecimalType(divisor, int(bt.Scale)))+")", result)
	if whole == at.wholeDigits() && divisor == int(bt.Precision) {
		return quick
	}
	return "coalesce(" + quick + ", " + sparkLongQuotient(a, at, b, bt, result) + ")"
}

// sparkLongQuotient moves the points until Spark's quotient is a decimal(38,38), whose digits are then exactly ours.
func sparkLongQuotient(a string, at Type, b string, bt Type, result Type) string {
	moved := func(x string, by int, t Type) string {
		if by != 0 {
			x = sparkCast(x, TextType) + " || 'e" + strconv.Itoa(by) + "'"
		}
		return sparkTryCast(x, t)
	}
	up, down := quotientShifts(at.Scale, bt.Scale, result.Scale)
	dividend := moved(a, int(at.Scale)+up-MaxPrecision, DecimalType(MaxPrecision, MaxPrecision))
	divisor := moved(b, int(bt.Scale)+down, DecimalType(MaxPrecision, 0))
	return moved("try_divide("+dividend+", "+divisor+")", MaxPrecision-int(result.Scale), result)
}

func sparkDiv(c *Call) string {
	t := c.Args[0].Type()
	if t.Kind == Int { // the smallest int div -1 raises
		return "CASE WHEN $2 = -1 THEN try_subtract(0L, $1) ELSE $1 div CASE WHEN $2 NOT IN (0, -1) THEN $2 END END"
	}
	wide := DecimalType(MaxPrecision, int(t.Scale)) // so that the quotient has twenty whole digits
	return sparkTryCast("try_divide("+sparkCast("$1 - try_mod($1, $2)", wide)+", "+sparkCast("$2", wide)+")", IntType)
}

func sparkMaths() map[string]spelling {
	return map[string]spelling{
		"round": {sql: sparkRounding}, "trunc": {sql: sparkRounding}, "floor": {sql: sparkRounding}, "ceil": {sql: sparkRounding},
		"abs": {sql: func(c *Call) string {
			if c.Of.Kind == Int || c.Of.Precision > sparkExactDigits {
				return "CASE WHEN sign($1) < 0 THEN " + sparkNegative(c) + " ELSE $1 END"
			}
			return "abs($1)"
		}},
		"sign": sparkFixed("CAST(sign($1) AS BIGINT)"), "power": sparkFixed(sparkFinite("power($1, $2)")),
		"sqrt": sparkFixed("CASE WHEN $1 >= 0 THEN sqrt($1) END"), "exp": sparkFixed(sparkFinite("exp($1)")),
		"ln": sparkFixed("ln($1)"), "log10": sparkFixed("log10($1)"),
	}
}

func sparkRounding(c *Call) string {
	name, places, from := c.Func.Name, c.prepared.number, c.Args[0].Type()
	switch {
	case from.Kind == Float:
		return sparkFloatRounding(name, places)
	case places >= int(from.Scale):
		return "$1"
	case places < 0:
		tens := pow10(-places).String()
		whole, cut := sparkCast("$1 - $1 % 1", DecimalType(MaxPrecision, 0)), "$a - $a % "+tens
		if name == "round" {
			cut = "try_add(" + cut + ", CAST($a % " + tens + " * 2 div " + tens + " AS BIGINT) * " + tens + ")"
		}
		return steps(whole, sparkTryCast(cut, c.Of))
	case name == "round":
		return sparkCast("$1", c.Of)
	case name == "trunc":
		return sparkCast("$1 - $1 % 1e-"+strconv.Itoa(places)+"BD", c.Of)
	}
	return sparkCast(name+"($1)", c.Of)
}

// sparkFloatRounding works with the remainder, because Spark's floor and ceil give ints and its round goes through text.
func sparkFloatRounding(name string, places int) string {
	whole := "($a - $a % 1" + map[string]string{
		"round": " + CASE WHEN abs($a % 1) >= 0.5D THEN sign($a) ELSE 0 END",
		"floor": " - CASE WHEN $a % 1 < 0 THEN 1 ELSE 0 END",
		"ceil":  " + CASE WHEN $a % 1 > 0 THEN 1 ELSE 0 END",
	}[name] + ")"
	unit := "1e" + strconv.Itoa(max(places, -places)) + "D"
	switch {
	case places == 0:
		return strings.ReplaceAll(whole, "$a", "$1")
	case places < 0:
		return steps("$1 / "+unit, sparkFinite(whole+" * "+unit))
	}
	return steps("$1 * "+unit, "CASE WHEN abs($1) >= "+strconv.FormatInt(unroundable, 10)+" THEN $1 ELSE "+whole+" / "+unit+" END")
}
