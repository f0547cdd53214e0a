package expr

import (
	"slices"
	"strings"
	"time"

	"millrace/internal/words"
)

const outsideCalendar = "the date is outside the years 1 to 9999"

var partNames = strings.Fields("year quarter month week day hour minute second dow isodow doy isoyear epoch")

func dateParts() []*Function {
	functions := []*Function{{
		Name: "date_part", Aliases: []string{"extract"}, Usage: "extract(part FROM d), date_part('part', d)",
		Doc:     "A part as an int: year, quarter, month, week (ISO), day, hour, minute, second, dow (Sunday is 0), isodow (Sunday is 7), doy, isoyear or epoch (whole seconds).",
		Example: "extract(dow FROM DATE '2024-04-07')", Result: "0",
		check: then(unitFirst(2, partNames), func(c *Call) error { c.Of = IntType; return c.wantTime(1) }),
		eval:  func(c *Call, v []Value) Value { return datePart(c.prepared.word, v[1]) },
		sql:   func(c *Call) string { return datePartSQL(c.prepared.word, "$2") },
	}}
	for _, part := range [][2]string{{"year", "2024"}, {"quarter", "2"}, {"month", "4"}, {"day", "3"}, {"hour", "10"}, {"minute", "20"}, {"second", "30"}} {
		name := part[0]
		functions = append(functions, &Function{
			Name: name, Usage: name + "(d)", Doc: "Short for `extract(" + name + " FROM d)`.", Example: name + "(TIMESTAMP '2024-04-03 10:20:30')", Result: part[1],
			check: then(oneTime, func(c *Call) error { c.Of = IntType; return nil }), sql: sql(datePartSQL(name, "$1")),
			eval: func(_ *Call, v []Value) Value { return datePart(name, v[0]) },
		})
	}
	return append(functions,
		&Function{
			Name: "make_date", Usage: "make_date(year, month, day)", Doc: "A date from its parts.", Example: "make_date(2024, 2, 29)", Result: "2024-02-29",
			check: takes(DateType, 0, IntType, IntType, IntType), eval: evalMakeTime, sql: sql("CASE WHEN $1 BETWEEN 1 AND 9999 THEN TRY(make_date($1, $2, $3)) END"),
			fails: func(c *Call) Expr { return Sentence("%v-%v-%v is not a date", c.Args...) },
		},
		&Function{
			Name: "make_timestamp", Usage: "make_timestamp(year, month, day, hour, minute, second)", Doc: "A timestamp from its parts.",
			Example: "make_timestamp(2024, 4, 3, 10, 0, 5)", Result: "2024-04-03 10:00:05",
			check: takes(TimestampType, 0, IntType, IntType, IntType, IntType, IntType, IntType), eval: evalMakeTime,
			sql:   sql("CASE WHEN $1 BETWEEN 1 AND 9999 AND $4 BETWEEN 0 AND 23 AND $5 BETWEEN 0 AND 59 AND $6 BETWEEN 0 AND 59 THEN TRY(make_timestamp($1, $2, $3, $4, $5, $6)) END"),
			fails: func(c *Call) Expr { return Sentence("%v-%v-%v %v:%v:%v is not a timestamp", c.Args...) },
		})
}

func oneTime(c *Call) error {
	if err := c.arity(1, 1); err != nil {
		return err
	}
	return c.wantTime(0)
}

// unitFirst checks a call whose first argument names a part or a unit of time.
func unitFirst(arguments int, names []string) func(*Call) error {
	return func(c *Call) error {
		if err := c.arity(arguments, arguments); err != nil {
			return err
		}
		unit, err := c.constant(0, "unit")
		if err != nil {
			return err
		}
		c.prepared.word = strings.TrimSuffix(strings.ToLower(unit.text), "s")
		if !slices.Contains(names, c.prepared.word) {
			return faultf("%s does not know the unit %s", c.Func.Name, unit.Literal()).suggest(words.Suggest(unit.text, names))
		}
		return nil
	}
}

func datePart(part string, v Value) Value {
	t := v.Time()
	if part == "epoch" {
		return IntValue(t.Unix())
	}
	isoYear, week := t.ISOWeek()
	parts := [...]int{
		t.Year(), (int(t.Month()) + 2) / 3, int(t.Month()), week, t.Day(), t.Hour(), t.Minute(), t.Second(),
		int(t.Weekday()), isoWeekday(t), t.YearDay(), isoYear,
	}
	return IntValue(int64(parts[slices.Index(partNames, part)]))
}

func isoWeekday(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }

func datePartSQL(part, x string) string {
	if part == "epoch" {
		return "epoch_us(date_trunc('second', CAST(" + x + " AS TIMESTAMP))) // 1000000"
	}
	return "CAST(date_part('" + part + "', " + x + ") AS BIGINT)"
}

func evalMakeTime(c *Call, v []Value) Value {
	var parts civil
	for i := range v {
		parts[i] = near(v[i])
	}
	return parts.value(c.Of.Kind)
}

func dateTexts() []*Function {
	reading := func(name string, t Type, example, result string) *Function {
		return &Function{
			Name: name, Usage: name + "(text, format)", Doc: "Reads a " + t.String() + " with a format.", Example: example, Result: result,
			check: then(takes(t, 0, TextType, TextType), checkFormat, func(c *Call) error { return c.prepared.format.Readable() }),
			eval:  func(c *Call, v []Value) Value { return c.prepared.format.Parse(v[0].text, t.Kind) },
			fails: func(c *Call) Expr { return Sentence(`"%v" `+Misfit(t)+" in the format %v", c.Args...) },
			sql: func(c *Call) string {
				format := c.prepared.format
				return "CASE WHEN regexp_full_match($1, " + templateText(" *"+format.pattern+" *") + ") THEN " +
					sqlInCalendar("try_strptime(trim($1, ' '), "+templateText(format.String())+")", t) + " END"
			},
		}
	}
	return []*Function{
		{
			Name: "to_char", Aliases: []string{"strftime"}, Usage: "to_char(d, format)", Doc: "Writes a date or a timestamp with a format.",
			Example: "to_char(DATE '2024-04-03', '%-d %B %Y')", Result: "3 April 2024",
			check: then(takes(TextType, 0, TimestampType, TextType), checkFormat),
			eval:  func(c *Call, v []Value) Value { return TextValue(c.prepared.format.Format(v[0])) },
			sql:   func(c *Call) string { return "strftime($1, " + templateText(c.prepared.format.String()) + ")" },
		},
		reading("to_date", DateType, "to_date('03/04/2024', '%d/%m/%Y')", "2024-04-03"),
		reading("to_timestamp", TimestampType, "to_timestamp('2024-04-03 1:05 PM', '%Y-%m-%d %I:%M %p')", "2024-04-03 13:05:00"),
	}
}

func checkFormat(c *Call) error {
	format, err := c.constant(1, "format")
	if err == nil {
		c.prepared.format, err = ParseDateFormat(format.text)
	}
	return err
}
