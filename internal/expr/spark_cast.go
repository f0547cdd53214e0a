package expr

import "strconv"

func sparkConversion(c *Call) string {
	from, to := c.Args[0].Type(), c.Of
	switch {
	case from.Kind == Float && to.Kind == Text:
		return sparkFloatText()
	case from.Kind == Text:
		return sparkReading(to, c.isExact())
	case from.Kind == Float && to.Kind == Int && c.isExact():
		return "CASE WHEN $1 % 1 = 0 AND abs($1) < 9223372036854775808D THEN try_cast($1 AS BIGINT) END"
	case from.Kind == Float && to.Kind == Int:
		return "CASE WHEN abs($1) < 9223372036854775808D THEN " + sparkTryCast(sparkFloatRounding("round", 0), to) + " END"
	case from.Kind == Decimal && to.Kind == Int && c.isExact():
		return "CASE WHEN $1 % 1 = 0 THEN try_cast($1 AS BIGINT) END"
	case from.Kind == Decimal && to.Kind == Int: // Spark's own cast cuts
		return sparkTryCast(sparkTryCast("$1", DecimalType(intDigits, 0)), to)
	case castCanFail(from, to):
		return sparkTryCast("$1", to)
	}
	return sparkCast("$1", to)
}

// sparkFloatText lays out Java's shortest digits as floatText does.
func sparkFloatText() string {
	const java = "CAST($1 AS STRING)"
	plain := "regexp_replace(CAST(try_cast($1 AS DECIMAL(38,21)) AS STRING), " + sparkText(`\.?0+\z`) + ", '')"
	return "CASE WHEN $1 = 0 OR abs($1) >= 1e-4D AND abs($1) < 1e16D THEN " + plain + " ELSE regexp_replace(" + java + ", " + sparkText(`(\.0)?E.*`) +
		", 'e') || format_string('%+03d', try_cast(substring_index(" + java + ", 'E', -1) AS INT)) END"
}

// sparkReading lets Spark, which is lenient, see only text that has the standard spelling.
func sparkReading(to Type, exact bool) string {
	guarded := func(pattern, value string) string {
		return "CASE WHEN " + sparkMatchesWhole("$1", pattern) + " THEN " + sparkTryCast(value, to) + " END"
	}
	switch to.Kind {
	case Bool:
		return "CASE WHEN lower(trim($1)) IN ('true', 't', 'yes', 'y', '1') THEN true WHEN lower(trim($1)) IN ('false', 'f', 'no', 'n', '0') THEN false END"
	case Int:
		return guarded(intPattern, "substring_index($1, '.', 1)")
	case Float:
		return sparkFinite(guarded(floatPattern, "$1"))
	case Date:
		return guarded("(?!0000)"+datePattern, "$1")
	case Timestamp:
		return guarded("(?!0000)"+timestampPattern, "$1")
	}
	if exact {
		return guarded(`(?![^.]*\.[0-9]{`+strconv.Itoa(int(to.Scale))+`}0*[1-9])`+decimalPattern, "$1")
	}
	return guarded(decimalPattern, "$1")
}

// sparkMatchesWhole tests text against a Java pattern, with spaces around it ignored.
func sparkMatchesWhole(x, pattern string) string {
	return x + " RLIKE " + sparkText(`\A *+`+pattern+` *\z`)
}
