package expr

import (
	"math"
	"strconv"
)

// PostgreSQL raises when a float overflows, and also when it underflows to zero.

// pgLogOfNothing is the logarithm below which a float is zero.
const pgLogOfNothing = "-745.1332"

// pgBothModest holds when neither a product nor a quotient can be out of range.
const pgBothModest = "abs($1) BETWEEN 1e-150 AND 1e150 AND abs($2) BETWEEN 1e-150 AND 1e150"

func pgFloat(f float64) string { return strconv.FormatFloat(f, 'g', -1, 64) }

func pgFloatAddition(sign string) string {
	x := "$1 " + sign + " $2"
	return "CASE WHEN abs($1) < 1 OR abs($2) < 1 THEN " + x + " WHEN abs($1 / 2 " + sign + " $2 / 2) < 2::float8 ^ 1023 THEN " + x + " END"
}

func pgFloatProduct(c *Call) string {
	for i := range c.Args {
		if factor, known := pgKnown(c, i); known && factor.Float() != 0 {
			return pgScaled(pgMark(1-i), "$1 * $2", func(x float64) float64 { return x * factor.Float() })
		}
	}
	return "CASE WHEN " + pgBothModest + " THEN $1 * $2 WHEN $1 = 0 OR $2 = 0 THEN abs($1 * $2)" +
		" WHEN ln(abs($1)) + ln(abs($2)) < " + pgLogOfNothing + " THEN 0 WHEN abs($1) <= 1 OR abs($2) <= 1 THEN $1 * $2" +
		" WHEN abs($1 / 2::float8 ^ 512 * ($2 / 2::float8 ^ 512)) < 1 THEN $1 * $2 END"
}

func pgFloatQuotient(c *Call) string {
	if divisor, known := pgKnown(c, 1); known && divisor.Float() != 0 {
		return pgScaled("$1", "$1 / $2", func(x float64) float64 { return x / divisor.Float() })
	}
	return "CASE WHEN $2 = 0 THEN NULL WHEN " + pgBothModest + " THEN $1 / $2 WHEN $1 = 0 THEN abs($1 / $2)" +
		" WHEN ln(abs($1)) - ln(abs($2)) < " + pgLogOfNothing + " THEN 0 WHEN abs($2) >= 1 THEN $1 / $2" +
		" WHEN abs($1) < abs($2) * 2::float8 ^ 1023 * 2 THEN $1 / $2 END"
}

// pgScaled guards value, which is scale(x) and grows with x, by the sizes of x between which it is in range.
func pgScaled(x, value string, scale func(float64) float64) string {
	least := firstFloat(func(f float64) bool { return scale(f) != 0 })
	tooLarge := firstFloat(func(f float64) bool { return math.IsInf(scale(f), 0) })
	if !math.IsInf(tooLarge, 0) {
		return pgWhen("abs("+x+") < "+pgFloat(tooLarge), value+" + 0") // adding zero makes -0 plain
	}
	return "CASE WHEN abs(" + x + ") < " + pgFloat(least) + " THEN 0 ELSE " + value + " END"
}

// firstFloat finds the least positive float from which a condition holds, or infinity.
func firstFloat(holds func(float64) bool) float64 {
	low, high := uint64(0), math.Float64bits(math.Inf(1))
	for high-low > 1 {
		if middle := low + (high-low)/2; holds(math.Float64frombits(middle)) {
			high = middle
		} else {
			low = middle
		}
	}
	return math.Float64frombits(high)
}

// pgFloatRemainder divides the mantissas as numerics: there is no % for floats, and a cast keeps only 15 digits.
func pgFloatRemainder() string {
	bits := func(x string) string { return "('x' || encode(float8send(abs(" + x + ")), 'hex'))::bit(64)::bigint" }
	exponent := func(bits string) string { return "greatest(" + bits + " >> 52, 1)" }
	mantissa := func(bits string) string { return "(" + bits + " - ((" + exponent(bits) + " - 1) << 52))" }
	rest := mantissa("$a") + " * 2::numeric ^ (" + exponent("$a") + " - " + exponent("$b") + ") % " + mantissa("$b")
	return steps(bits("$1"), bits("$2"),
		"CASE WHEN $a < $b THEN $1 WHEN $b > 0 THEN sign($1) * ("+rest+")::float8 * 2::float8 ^ ("+exponent("$b")+" - 1075) + 0 END")
}

// pgShortest is the fewest digits that give the float $1 back, whatever extra_float_digits is.
func pgShortest() string {
	const (
		digits15 = "to_char($1, '9.99999999999999EEEE')"
		digits16 = "to_char($1, '9.999999999999999EEEE')"
		digits17 = "to_char($1, '9.9999999999999999EEEE')"
	)
	return "CASE WHEN abs($1) < 9e15 AND $1::text::float8 = $1 THEN $1::text" +
		" WHEN abs($1) < 1.797693134862315e308 AND " + digits15 + "::float8 = $1 THEN " + digits15 +
		" WHEN abs($1) <= 1.797693134862315e308 AND " + digits16 + "::float8 = $1 THEN " + digits16 + " ELSE " + digits17 + " END"
}

// pgWhole makes a float of at most 2^1022 whole. PostgreSQL's own round sends a half to the even side.
func pgWhole(name, x string) string {
	if name == "round" {
		return "(trunc(" + x + " * 2) - trunc(" + x + "))"
	}
	return "(" + name + "(" + x + ") + 0)"
}

func pgMaths() map[string]spelling {
	const logOfPower = "sign($2) * least(greatest(abs($2), 1e-100), 1e100) * ln(abs($1))"
	return map[string]spelling{
		"round": {sql: pgRounding}, "trunc": {sql: pgRounding}, "floor": {sql: pgRounding}, "ceil": {sql: pgRounding},
		"abs":   {sql: func(c *Call) string { return "abs(" + pgNegatable(c.Of) + ")" }},
		"sign":  {sql: sql("sign($1)::bigint")},
		"sqrt":  {sql: sql(pgWhen("$1 >= 0", "sqrt($1)"))},
		"ln":    {sql: sql(pgWhen("$1 > 0", "ln($1)"))},
		"log10": {sql: sql(pgWhen("$1 > 0", "log10($1)"))},
		"exp":   {sql: sql("CASE WHEN $1 < " + pgLogOfNothing + " THEN 0 WHEN $1 <= 709.782712893384 THEN exp($1) END")},
		"power": {sql: sql("CASE WHEN $1 = 0 THEN " + pgWhen("$2 >= 0", "power($1, $2)") + " WHEN $1 < 0 AND $2 <> trunc($2) THEN NULL" +
			" WHEN " + logOfPower + " < " + pgLogOfNothing + " THEN 0 WHEN $2 = 1 OR " + logOfPower + " < 709.7827128933835 THEN power($1, $2) END")},
	}
}

func pgRounding(c *Call) string {
	name, places, from := c.Func.Name, c.prepared.number, c.Args[0].Type()
	unit := "1e" + strconv.Itoa(max(places, -places))
	whole := "CASE WHEN abs($1) >= " + pgNumber(unroundable) + " THEN $1 ELSE "
	switch {
	case from.Kind == Float && places < 0:
		tooLarge := firstFloat(func(f float64) bool { return roundFloat(f, places, math.Round).IsNull() })
		rounded := "CASE WHEN abs($1) < 1 THEN 0 ELSE " + pgWhole(name, "$1 / "+unit) + " * " + unit + " END"
		if math.IsInf(tooLarge, 0) {
			return rounded
		}
		return pgWhen("abs($1) < "+pgFloat(tooLarge), rounded)
	case from.Kind == Float && places == 0:
		return whole + pgWhole(name, "$1") + " END"
	case from.Kind == Float:
		return whole + pgWhole(name, "$1 * "+unit) + " / " + unit + " END"
	case places >= int(from.Scale):
		return "$1"
	case places == 0:
		return name + "($1)"
	}
	x := name + "($1, " + strconv.Itoa(places) + ")"
	if roundingFailure(c) != nil {
		return pgFit(x, c.Of)
	}
	return x
}
