package expr

import (
	"strconv"
	"strings"
)

func pgAggregates() map[string]spelling {
	plain := func(name string) func(*Call) string { return func(c *Call) string { return c.over(name, "$1") } }
	picking := func(name, ofBools string) spelling {
		return spelling{sql: func(c *Call) string {
			if c.Of.Kind == Bool {
				return ofBools + "($1)" + overMark
			}
			return name + "(" + pgOrdered("$1", c.Of) + ")" + overMark
		}}
	}
	return map[string]spelling{
		"count": pgFolding(pgAsDuckDB.sql, false), "sum": pgFolding(pgSum, false), "avg": pgFolding(pgAverage, false),
		"variance": pgFolding(plain("var_samp"), false), "stddev": pgFolding(plain("stddev_samp"), false),
		"min": picking("min", "bool_and"), "max": picking("max", "bool_or"), "bool_and": picking("", "bool_and"), "bool_or": picking("", "bool_or"),
		"median": pgFolding(pgMedian, true),
		"string_agg": pgFolding(func(c *Call) string {
			return c.over("string_agg", "$1"+pgByCodePoint+", $2 ORDER BY $1"+pgByCodePoint)
		}, true),
		"row_number": pgAsDuckDB, "rank": pgAsDuckDB, "dense_rank": pgAsDuckDB, "lag": pgAsDuckDB, "lead": pgAsDuckDB,
		"first_value": pgAsDuckDB, "last_value": pgAsDuckDB,
		"ntile": {sql: func(c *Call) string {
			return "(ntile(" + strconv.Itoa(c.prepared.number) + ")" + overMark + ")::bigint"
		}},
	}
}

// pgFolding spells an aggregate. Over a window PostgreSQL can neither sort nor drop repeats, so each row then folds an array of its frame.
func pgFolding(template func(*Call) string, sorts bool) spelling {
	return spelling{sql: template, sqlOver: func(c *Call) string {
		if !sorts && !c.Distinct {
			return template(c)
		}
		folded := strings.NewReplacer("$1", "frame.member", overMark, "").Replace(template(c))
		return steps("array_agg($1)"+overMark, "SELECT "+folded+" FROM unnest($a) AS frame(member)")
	}}
}

// pgUnlessTooLarge gives value while a sum has at most so many whole digits. Otherwise it raises, by a cast
// whose message holds ErrSumTooLarge, and which reads the sum so that the planner leaves it alone.
func pgUnlessTooLarge(sum string, digits int, value string) string {
	return "CASE WHEN abs(" + sum + ") >= 1e" + strconv.Itoa(digits) + " THEN (" + pgQuoted(ErrSumTooLarge.Error()) + " || left((" + sum + ")::text, 0))::numeric ELSE " + value + " END"
}

// pgSafeDigits is the widest number whose sum needs no check: it would take ten thousand million rows.
const pgSafeDigits = 28

// pgSum leaves floats to PostgreSQL, which raises when they overflow.
func pgSum(c *Call) string {
	sum := c.over("sum", "$1")
	if c.Args[0].Type().Precision > pgSafeDigits {
		return pgUnlessTooLarge(sum, c.Of.wholeDigits(), sum)
	}
	return sum
}

func pgAverage(c *Call) string {
	sum, count, t := c.over("sum", "$1"), c.over("count", "$1"), c.Args[0].Type()
	if t.Kind == Float {
		return "CASE WHEN abs(" + sum + ") <= " + count + " / 2 * 5e-324::float8 THEN 0 ELSE " + sum + " / " + count + " END"
	}
	mean, places := pgQuotient(sum, count, c.Of), int(max(t.Scale, c.Of.Scale))
	if t.wholeDigits()+places > pgSafeDigits {
		return pgUnlessTooLarge(sum, MaxPrecision-places, mean)
	}
	return mean
}

func pgMedian(c *Call) string {
	low, high := "percentile_disc(0.5) WITHIN GROUP (ORDER BY $1)", "percentile_disc(0.5) WITHIN GROUP (ORDER BY $1 DESC)"
	if c.Distinct {
		const sorted, count = "(array_agg(DISTINCT $1 ORDER BY $1))", "count(DISTINCT $1)"
		low, high = sorted+"[("+count+" + 1) / 2]", sorted+"["+count+" / 2 + 1]"
	}
	if c.Of.Kind == Float {
		half := func(x string) string { return "CASE WHEN abs(" + x + ") <= 5e-324 THEN 0 ELSE " + x + " / 2 END" }
		return half(low) + " + " + half(high)
	}
	return "(" + low + " + " + high + ") * 0.5"
}
