package expr

import "strconv"

func pgCasts() map[string]spelling {
	return map[string]spelling{"CAST": {sql: pgCast}, "CONVERT": {sql: pgCast}}
}

func pgCast(c *Call) string {
	from, to := c.Args[0].Type(), c.Of
	switch {
	case to.Kind == Text:
		return pgToText(from)
	case from.Kind == Text:
		return pgFromText(to, c.isExact())
	case to.Kind == Bool:
		return "$1 <> 0"
	case from.Kind == Bool:
		return "$1::int::bigint"
	case to.Kind == Float || to.IsTime():
		return "$1::" + pgType(to)
	case from.Kind == Float && to.Kind == Decimal:
		return pgRounded("("+pgShortest()+")::numeric", to)
	case from.Kind == Float && c.isExact():
		return pgWhen("abs($1) < 9223372036854775808 AND $1 = trunc($1)", "$1::bigint")
	case from.Kind == Float:
		return pgWhen("abs($1) < 9223372036854775808", pgWhole("round", "$1")+"::bigint")
	case to.Kind == Int && c.isExact() && from.Scale > 0:
		return pgWhen("$1 = trunc($1)", pgFit("$1", to))
	case castCanFail(from, to):
		return pgRounded("$1", to)
	case from.Kind == to.Kind && from.Scale == to.Scale:
		return "$1"
	case from.Kind == Int && to.Kind == Decimal && to.Scale == 0: // it fits, and a precision would be checked for each row
		return "$1::numeric"
	}
	return "$1::" + pgType(to)
}

func pgRounded(x string, t Type) string {
	return pgFit("round("+x+", "+strconv.Itoa(int(t.Scale))+")", t)
}

func pgToText(from Type) string {
	switch from.Kind {
	case Float:
		return steps(pgShortest(), "CASE WHEN $1 = 0 OR abs($1) >= 1e-4 AND abs($1) < 1e16 THEN trim_scale($a::numeric)::text"+
			" ELSE regexp_replace(ltrim($a), '[.]?0*e', 'e') END")
	case Date:
		return "to_char($1::timestamp, 'YYYY-MM-DD')"
	case Timestamp:
		return "rtrim(rtrim(to_char($1, 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.')"
	}
	return "$1::text"
}

// pgCalendarDay matches the days that exist, and those of the year 0000.
const pgCalendarDay = `([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)` +
	`|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)`

func pgFromText(to Type, exact bool) string {
	spelt := func(pattern string) string { return "$1" + pgByCodePoint + " ~ " + pgQuoted("^ *"+pattern+" *$") }
	// A numeric holds 16,383 places, and an exponent may add 999.
	number := func(pattern string) string { return "octet_length($1) < 15000 AND " + spelt(pattern) }
	switch to.Kind {
	case Bool:
		word := "lower(btrim($1)" + pgByCodePoint + ")"
		return "CASE WHEN " + word + " IN ('true', 't', 'yes', 'y', '1') THEN true WHEN " + word + " IN ('false', 'f', 'no', 'n', '0') THEN false END"
	case Int:
		return "CASE WHEN octet_length($1) < 19 AND " + spelt("[+-]?[0-9]+") + " THEN $1::bigint WHEN " + number(intPattern) + " THEN " + pgFit("$1::numeric", to) + " END"
	case Float:
		return pgWhen(number(floatPattern), "CASE WHEN abs($1::numeric) < 2.4703282292062328e-324 THEN 0 WHEN abs($1::numeric) < 1.797693134862315807e308 THEN $1::float8 END")
	case Decimal:
		if exact {
			return pgWhen(number(decimalPattern)+" AND min_scale($1::numeric) <= "+strconv.Itoa(int(to.Scale)), pgRounded("$1::numeric", to))
		}
		return pgWhen(number(decimalPattern), pgRounded("$1::numeric", to))
	}
	pattern := pgCalendarDay
	if to.Kind == Timestamp {
		pattern += timestampPattern[len(datePattern):]
	}
	return pgWhen(spelt(pattern)+" AND strpos($1, '0000-') = 0", "$1::"+pgType(to))
}
