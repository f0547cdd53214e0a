package expr

import (
	"math"
	"strconv"
)

// A numeric's value always has exactly the places of its type, though its declared digits may be lost on the way.

const (
	pgLeastInt = "-9223372036854775808"
	pgMostInt  = "9223372036854775807"
)

func pgArithmetic() map[string]spelling {
	return map[string]spelling{
		"+": {sql: pgAddition}, "-": {sql: pgAddition}, "*": {sql: pgProduct}, "/": {sql: pgDivision}, "%": {sql: pgRemainder}, "div": {sql: pgDiv},
		"NEG": {sql: func(c *Call) string { return "0 - " + pgNegatable(c.Of) }},
	}
}

// pgNegatable is $1, or NULL for the one int that has no opposite.
func pgNegatable(t Type) string {
	if t.Kind == Int {
		return "nullif($1, " + pgLeastInt + ")"
	}
	return "$1"
}

// pgFit gives NULL for a numeric, already rounded to t's places, that is too large for t. It computes x once.
func pgFit(x string, t Type) string {
	above := "1e" + strconv.Itoa(t.wholeDigits())
	below, cast := "-"+above, ""
	if t.Kind == Int {
		below, above, cast = "-9223372036854775809", "9223372036854775808", "::bigint"
	}
	return "nullif(nullif(least(greatest(" + x + ", " + below + "), " + above + "), " + below + "), " + above + ")" + cast
}

func pgExact(x string, c *Call) string {
	if overflows(c) == nil {
		return x
	}
	return pgFit(x, c.Of)
}

func pgAddition(c *Call) string {
	x, subtracts := "$1 "+c.Func.Name+" $2", c.Func.Name == "-"
	switch {
	case c.hasArg(Date):
		return pgDayAddition(c)
	case c.Of.Kind == Float:
		return pgFloatAddition(c.Func.Name)
	case c.Of.Kind == Decimal:
		return pgExact(x, c)
	}
	switch n, known := pgKnown(c, 1); {
	case known && subtracts && n.low >= 0:
		return pgWhen("$1 >= "+pgNumber(math.MinInt64+n.low), x)
	case known && !subtracts && n.low >= 0:
		return pgWhen("$1 <= "+pgNumber(math.MaxInt64-n.low), x)
	case subtracts:
		return pgWhen("$1 BETWEEN "+pgLeastInt+" + greatest($2, 0) AND "+pgMostInt+" + least($2, 0)", x)
	}
	return pgWhen("$1 BETWEEN "+pgLeastInt+" - least($2, 0) AND "+pgMostInt+" - greatest($2, 0)", x)
}

func pgProduct(c *Call) string {
	switch c.Of.Kind {
	case Float:
		return pgFloatProduct(c)
	case Decimal:
		return pgExact("$1 * $2", c)
	}
	for i := range c.Args {
		if n, known := pgKnown(c, i); known && n.low > 0 {
			return pgWhen(pgMark(1-i)+" BETWEEN "+pgNumber(math.MinInt64/n.low)+" AND "+pgNumber(math.MaxInt64/n.low), "$1 * $2")
		}
	}
	return "CASE WHEN abs($1::float8 * $2) < 9e18 THEN $1 * $2 ELSE " + pgFit("$1::numeric * $2", IntType) + " END"
}

// pgDivisor is $2, or NULL for zero.
func pgDivisor(c *Call) string {
	if n, known := pgKnown(c, 1); known && signOf(n) != 0 {
		return "$2"
	}
	return "nullif($2, 0)"
}

func pgDivision(c *Call) string {
	if c.Of.Kind == Float {
		return pgFloatQuotient(c)
	}
	a, b := asDecimal(c.Args[0]), asDecimal(c.Args[1])
	up, down := quotientShifts(a.Scale, b.Scale, c.Of.Scale)
	x := pgQuotient(pgScalable("$1", a, up), pgScalable(pgDivisor(c), b, down), c.Of)
	if spare := c.Of.wholeDigits() - a.wholeDigits() - int(b.Scale); spare < 0 || spare == 0 && c.Of.Scale < a.Scale {
		return pgFit(x, c.Of)
	}
	return x
}

// pgScalable is x, or NULL when it cannot take that many more digits, as quotient demands.
func pgScalable(x string, t Type, zeros int) string {
	if int(t.Precision)+zeros <= MaxPrecision {
		return x
	}
	return pgWhen("abs("+x+"::numeric) < 1e"+strconv.Itoa(MaxPrecision-zeros-int(t.Scale)), x)
}

// pgQuotient cuts after one more place and then rounds, since PostgreSQL's own division would round twice.
func pgQuotient(a, b string, t Type) string {
	more := strconv.Itoa(int(t.Scale) + 1)
	return "round(div(" + a + " * 1e" + more + ", " + b + ") * 1e-" + more + ", " + strconv.Itoa(int(t.Scale)) + ")"
}

func pgRemainder(c *Call) string {
	if c.Of.Kind == Float {
		return pgFloatRemainder()
	}
	return "$1 % " + pgDivisor(c)
}

func pgDiv(c *Call) string {
	if c.Args[0].Type().Kind == Decimal {
		return pgFit("div($1, "+pgDivisor(c)+")", IntType)
	}
	if n, known := pgKnown(c, 1); known && n.low != -1 {
		return "$1 / " + pgDivisor(c)
	}
	return "CASE WHEN $2 = -1 THEN -" + pgNegatable(IntType) + " ELSE $1 / nullif($2, 0) END"
}
