package expr

import (
	"strconv"
	"strings"
	"time"
)

var unitNames = strings.Fields("year quarter month week day hour minute second")

// A unit is a number of months or a number of seconds.
var (
	monthsIn  = map[string]int64{"year": 12, "quarter": 3, "month": 1}
	secondsIn = map[string]int64{"week": 7 * 86_400, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}
)

func dateArithmetic() []*Function {
	return []*Function{
		{
			Name: "date_trunc", Usage: "date_trunc('unit', d)", Doc: "The start of the year, quarter, month, week (Monday), day, hour, minute or second. A date stays a date.",
			Example: "date_trunc('quarter', DATE '2024-05-17')", Result: "2024-04-01",
			check: then(unitFirst(2, unitNames), func(c *Call) error {
				err := c.wantTime(1)
				c.Of = c.Args[1].Type()
				return err
			}),
			eval: func(c *Call, v []Value) Value { return TimeValue(truncate(c.prepared.word, v[1].Time()), c.Of.Kind) },
			sql:  func(c *Call) string { return sqlCast("date_trunc('"+c.prepared.word+"', $2)", c.Of) },
		},
		{
			Name: "date_add", Usage: "date_add('unit', n, d)", Doc: "d moved by n units. A day that the new month lacks becomes its last. A date stays a date unless the unit is less than a day.",
			Example: "date_add('month', 1, DATE '2024-01-31')", Result: "2024-02-29",
			check: then(unitFirst(3, unitNames), checkDateAdd), eval: evalDateAdd, fails: because(outsideCalendar), sql: dateAddSQL,
		},
		{
			Name: "date_diff", Usage: "date_diff('unit', from, to)", Doc: "How many starts of the unit lie after from, up to and including to.",
			Example: "date_diff('month', DATE '2024-01-31', DATE '2024-02-01')", Result: "1",
			check: then(unitFirst(3, unitNames), takes(IntType, 0, TextType, TimestampType, TimestampType)), eval: evalDateDiff, sql: dateDiffSQL,
		},
		{
			Name: "last_day", Usage: "last_day(d)", Doc: "The last date of the month.", Example: "last_day(DATE '2023-02-10')", Result: "2023-02-28",
			check: then(oneTime, func(c *Call) error { c.Of = DateType; return nil }), sql: sqlCall("last_day"),
			eval: func(_ *Call, v []Value) Value {
				return TimeValue(truncate("month", v[0].Time()).AddDate(0, 1, -1), Date)
			},
		},
	}
}

func truncate(unit string, t time.Time) time.Time {
	if months := monthsIn[unit]; months > 0 {
		return time.Date(t.Year(), (t.Month()-1)/time.Month(months)*time.Month(months)+1, 1, 0, 0, 0, 0, time.UTC)
	}
	// Go's zero time is a Monday at midnight, so weeks fall right too.
	return t.Truncate(time.Duration(secondsIn[unit]) * time.Second)
}

func checkDateAdd(c *Call) error {
	if err := c.want(1, IntType); err != nil {
		return err
	}
	if seconds := secondsIn[c.prepared.word]; seconds > 0 && seconds < 86_400 {
		c.Of = TimestampType
		return c.want(2, TimestampType)
	}
	err := c.wantTime(2)
	c.Of = c.Args[2].Type()
	return err
}

// mostUnits is more of the unit than the calendar holds.
func mostUnits(unit string) int64 {
	if months := monthsIn[unit]; months > 0 {
		return 120_000 / months
	}
	return 10_000 * 366 * 86_400 / secondsIn[unit]
}

func evalDateAdd(c *Call, v []Value) Value {
	unit, n, t := c.prepared.word, v[1].low, v[2].Time()
	if n > mostUnits(unit) || n < -mostUnits(unit) {
		return Null
	}
	if months := monthsIn[unit]; months > 0 {
		first := t.AddDate(0, 0, 1-t.Day()).AddDate(0, int(n*months), 0)
		return TimeValue(first.AddDate(0, 0, min(t.Day(), first.AddDate(0, 1, -1).Day())-1), c.Of.Kind)
	}
	return TimeValue(time.UnixMicro(t.UnixMicro()+n*secondsIn[unit]*1_000_000).UTC(), c.Of.Kind)
}

func dateAddSQL(c *Call) string {
	unit := c.prepared.word
	interval := "to_microseconds($2 * " + strconv.FormatInt(secondsIn[unit]*1_000_000, 10) + ")"
	if months := monthsIn[unit]; months > 0 {
		interval = "to_months(CAST($2 * " + strconv.FormatInt(months, 10) + " AS INTEGER))"
	}
	return sqlInCalendar("CAST($3 AS TIMESTAMP) + "+interval, c.Of)
}

func evalDateDiff(c *Call, v []Value) Value {
	unit := c.prepared.word
	from, to := truncate(unit, v[1].Time()), truncate(unit, v[2].Time())
	if months := monthsIn[unit]; months > 0 {
		return IntValue(int64((to.Year()-from.Year())*12+int(to.Month()-from.Month())) / months)
	}
	return IntValue((to.Unix() - from.Unix()) / secondsIn[unit])
}

func dateDiffSQL(c *Call) string {
	unit := c.prepared.word
	start := func(x string) string { return "CAST(date_trunc('" + unit + "', " + x + ") AS TIMESTAMP)" }
	if months := monthsIn[unit]; months > 0 {
		return "date_diff('month', " + start("$2") + ", " + start("$3") + ") // " + strconv.FormatInt(months, 10)
	}
	return "(epoch_us(" + start("$3") + ") - epoch_us(" + start("$2") + ")) // " + strconv.FormatInt(secondsIn[unit]*1_000_000, 10)
}

func checkDateAddition(c *Call) error {
	if c.Func.Name == "+" && c.Args[1].Type().IsTime() {
		c.Args[0], c.Args[1] = c.Args[1], c.Args[0]
	}
	if c.hasArg(Timestamp) || c.Args[0].Type().Kind != Date {
		return faultf("cannot compute %s (%s) %s %s (%s)", quote(c.Args[0]), c.Args[0].Type(), c.Func.Name, quote(c.Args[1]), c.Args[1].Type()).
			suggest("Use an INTERVAL, date_add or date_diff.").coded(CodeUnsupported)
	}
	if c.Func.Name == "-" && (c.Args[1].Type().Kind == Date || isTextLiteral(c.Args[1])) {
		c.Of = IntType
		return c.want(1, DateType)
	}
	c.Of = DateType
	return c.want(1, IntType)
}

func addDays(c *Call, day, other int64, subtract bool) Value {
	other = int64(near(IntValue(other)))
	if subtract {
		other = -other
	}
	if c.Of.Kind == Int {
		return IntValue(day + other)
	}
	return DateValue(day + other)
}
