package spark

import (
	"fmt"
	"strings"
	"time"

	"millrace/internal/expr"
	"millrace/internal/run/files/cell"
)

// This file is package cell's reading of values, in SQL. The usual spelling of each type is tried first.

const spaces = `[\s\p{Z}\x85]`

func trimmed(value string) string { return replaced(value, `^`+spaces+`+|`+spaces+`+\z`, "") }

// parsed returns the value that a cell's text spells, or NULL.
func parsed(c *cell.Column, s string) string {
	switch kind := c.Type.Kind; {
	case kind == expr.Text:
		return s
	case c.Type.IsNumber():
		return parsedNumber(c.Type, c.Spelling, s)
	case c.Type.IsTime() && c.Format != nil:
		return let("v", trimmed(s), spell(formatted(c), "v"))
	case c.Type.IsTime():
		return when(s+" IS NULL", "NULL", matches(s, momentPattern(c.Type)), tryCast(s, c.Type), let("v", trimmed(s), anyMoment(c)))
	}
	return let("v", "lower("+trimmed(s)+")", truth("v"))
}

func truth(word string) string {
	return when(word+" IN ('true', 't', 'yes', 'y', '1')", "true", word+" IN ('false', 'f', 'no', 'n', '0')", "false")
}

func momentPattern(t expr.Type) string {
	if t.Kind == expr.Timestamp {
		return `^(?!0000)\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d:[0-5]\d(?:\.\d{1,6})?)?\z`
	}
	return `^(?!0000)\d{4}-\d\d-\d\d\z`
}

func usualMoment(t expr.Type, s string) string {
	return when(matches(s, momentPattern(t)), tryCast(s, t))
}

// formatted is the call that reads a column in its declared format.
func formatted(c *cell.Column) expr.Expr {
	return expr.Must("to_"+c.Type.String(), &expr.Column{Of: expr.TextType}, expr.Const(expr.TextValue(c.Format.String())))
}

func tryCast(value string, t expr.Type) string {
	return "try_cast(" + value + " AS " + expr.Spark.Type(t) + ")"
}

func parsedNumber(t expr.Type, spelling cell.Spelling, s string) string {
	unusual := let("v", trimmed(s), anyNumber(t, spelling))
	if t.Kind == expr.Int {
		return when(s+" IS NOT NULL", "coalesce("+tryCast(s, t)+", "+unusual+")")
	}
	isUsual, value := usualFraction(t, spelling, s)
	return when(s+" IS NULL", "NULL", isUsual, value, unusual)
}

func usualNumber(t expr.Type, spelling cell.Spelling, s string) string {
	if t.Kind == expr.Int {
		return tryCast(s, t)
	}
	return when(usualFraction(t, spelling, s))
}

// usualFraction tests for a decimal or float that Spark's own cast reads exactly, and casts it.
func usualFraction(t expr.Type, spelling cell.Spelling, s string) (isUsual, value string) {
	places, mark, plain := 30, `\.`, s
	if t.Kind == expr.Decimal {
		places = int(t.Scale)
	}
	switch {
	case spelling.Mark == ',':
		mark, plain = ",", "replace("+s+", ',', '.')"
	case spelling.Mark == 0 && !spelling.PointLikely:
		mark += `(?!\d{3}\z)`
	}
	usual := fmt.Sprintf(`^-?\d{1,38}(?:%s\d{0,%d})?\z`, mark, places)
	return matches(s, usual), withoutNegativeZero(tryCast(plain, t), t)
}

func withoutNegativeZero(value string, t expr.Type) string {
	if t.Kind == expr.Float {
		return "(" + value + " + 0D)"
	}
	return value
}

// anyNumber reads v with any sign, grouping and exponent.
func anyNumber(t expr.Type, spelling cell.Spelling) string {
	const groups = " \u00a0\u202f'\u2019"
	fits := func(mark, other string) string {
		m := literally(mark)
		return matches("b", `^(?:(?=`+m+`?\d)\d*(?:`+m+`\d*)?(?:[eE](?:[+-]\d{1,3}|\d{1,4}))?|[1-9]\d{0,2}([`+other+groups+`])\d{3}(?:\1\d{3})*(?:`+m+`\d*)?)\z`)
	}
	plain := func(mark, other string) string { return "translate(b, " + text(mark+other+groups) + ", '.')" }
	point, comma := fits(".", ","), fits(",", ".")
	var digits string
	switch spelling.Mark {
	case '.':
		digits = when(point, plain(".", ","))
	case ',':
		digits = when(comma, plain(",", "."))
	default:
		doubtful := "[.,]"
		if spelling.PointLikely {
			doubtful = ","
		}
		digits = when(point+" AND "+comma+" AND "+matches("b", doubtful), "NULL", point, plain(".", ","), comma, plain(",", "."))
	}
	sign := when(matches("v", "^[-\u2212]|-\\z|^\\("), "'-'", "''")
	body := replaced("v", "^(?:[-\u2212+](.*)|(.*)-|\\((.+)\\))\\z", "$1$2$3")
	return let("b", body, let("n", "concat("+sign+", '0', "+digits+")", exactly(t)))
}

// exactly gives the plain numeral n a type, unless that would round it.
func exactly(t expr.Type) string {
	if t.Kind == expr.Float {
		return let("f", tryCast("n", t), when("abs(f) < double('Infinity')", "f + 0D"))
	}
	value := tryCast("n", t)
	if t.Kind == expr.Int {
		value = tryCast("try_cast(n AS DECIMAL(19, 0))", t)
	}
	places := `length(regexp_extract(n, '\\.(\\d*)')) - coalesce(try_cast(regexp_extract(n, '[eE](.*)') AS INT), 0) - length(d) + length(trim(TRAILING '0' FROM d))`
	return let("d", replaced("n", `[eE].*|[-.]`, ""), when(fmt.Sprintf("trim(BOTH '0' FROM d) = '' OR %s <= %d", places, t.Scale), value))
}

const (
	gap   = `(?:-|/|\. |\.|, | )`
	clock = `(?:(?:T| |, )(?<h>\d\d?):(?<i>[0-5]\d)(?::(?<s>[0-5]\d)(?:[.,](?<f>\d{1,6})0*)?)?(?:[ \u202f]*(?<p>[aApP])[mM])? ?` +
		`(?:Z|UTC|(?<w>[+-])(?<o>0\d|1[0-4])(?::?(?<u>[0-5]\d))?)?)?\z`
	// momentParts is the year, the month, the day, then the clock's parts.
	momentParts = "${y}|${m}|${d}|${h}|0${i}|0${s}.${f}0|${p}|${w}0${o}|${w}0${u}"
)

// anyMoment reads v in any of the spellings that need no format.
func anyMoment(c *cell.Column) string {
	var cases []string
	for _, date := range []string{
		`(?<y>\d{4})(?<g>-|/|\. |\.)(?<m>\d\d?)\k<g>(?<d>\d\d?)`,
		`(?<y>1[89]\d\d|2\d{3}|0001|9999)(?<m>\d\d)(?<d>\d\d)`,
		`(?<y>\d{4})` + gap + `(?<m>[A-Za-z]+)` + gap + `(?<d>\d\d?)`,
		`(?<d>\d\d?)` + gap + `(?<m>[A-Za-z]+)` + gap + `(?<y>\d{4})`,
		`(?<m>[A-Za-z]+)` + gap + `(?<d>\d\d?)` + gap + `(?<y>\d{4})`,
	} {
		cases = append(cases, matches("v", "^"+date+clock), replaced("v", "^"+date+clock, momentParts))
	}
	// Where the file has shown no order, only a date that can be read in one way is taken.
	dayFirst, monthFirst := `(?=1[3-9]|[23]\d|0?(\d\d?)\D+0?\1\D)`, `(?=\d+\D+(?:1[3-9]|[23]\d)\D)`
	switch c.Order {
	case cell.DayFirst:
		dayFirst, monthFirst = "", "(?!)"
	case cell.MonthFirst:
		dayFirst, monthFirst = "(?!)", ""
	default:
	}
	for _, date := range []string{dayFirst + `(?<d>\d\d?)(?<g>-|/|\. |\.)(?<m>\d\d?)`, monthFirst + `(?<m>\d\d?)(?<g>-|/|\. |\.)(?<d>\d\d?)`} {
		pattern := "^" + date + `\k<g>(?<y>\d{4})` + clock
		cases = append(cases, matches("v", pattern), replaced("v", pattern, momentParts))
	}
	hour := when("p[6] = ''", "int('0' || p[3])", "int(p[3]) BETWEEN 1 AND 12", "int(p[3]) % 12 + if(lower(p[6]) = 'p', 12, 0)")
	local := "try_make_timestamp_ntz(nullif(int(p[0]), 0), coalesce(try_cast(p[1] AS INT), try_element_at(" + monthNames() + ", lower(p[1]))), int(p[2]), " +
		hour + ", int(p[4]), CAST(p[5] AS DECIMAL(16, 6)))"
	value := when("t = date(t)", "date(t)")
	if c.Type.Kind == expr.Timestamp {
		value = let("u", "t - make_dt_interval(0, int(p[7]), int(p[8]))", when("year(u) BETWEEN 1 AND 9999", "u"))
	}
	return let("p", `split(`+when(cases...)+`, '\\|')`, let("t", local, value))
}

func monthNames() string {
	pairs := []string{"'sept', 9"}
	for month := time.January; month <= time.December; month++ {
		name := strings.ToLower(month.String())
		if pairs = append(pairs, fmt.Sprintf("'%s', %d", name, month)); len(name) > 3 {
			pairs = append(pairs, fmt.Sprintf("'%s', %d", name[:3], month))
		}
	}
	return "map(" + list(pairs) + ")"
}

// misfit returns why the text s has no value, or NULL when it has one or stands for NULL.
func misfit(c *cell.Column, s, value string) string {
	problem := expr.Misfit(c.Type)
	switch {
	case c.Type.IsTime() && c.Format != nil:
		problem += " in the format " + c.Format.String()
	case c.Type.IsTime():
		problem += " in a known spelling; if it is one, give the column a format"
	}
	return when(value+" IS NULL AND "+s+" IS NOT NULL AND "+trimmed(s)+" != ''", complaint(c.Name, s, problem))
}

func complaint(name, s, problem string) string {
	escaped := `replace(replace(` + s + `, '\\', '\\\\'), '"', '\\"')`
	return "concat(" + text(name+`: "`) + ", " + escaped + ", " + text(`" `+problem) + ")"
}
