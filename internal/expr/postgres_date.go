package expr

import (
	"strconv"
	"strings"
)

// A date is always cast to timestamp, since PostgreSQL would choose timestamptz and with it the session's zone.

func pgDates() map[string]spelling {
	making := spelling{sql: func(c *Call) string { return pgMoment(strings.Split(c.marks(0, " "), " "), c.Of) }}
	calls := map[string]spelling{
		"date_part": {sql: func(c *Call) string { return pgDatePart(c.prepared.word, "$2") }},
		"date_trunc": {sql: func(c *Call) string {
			return "date_trunc('" + c.prepared.word + "', $2::timestamp)::" + pgType(c.Of)
		}},
		"make_date": making, "make_timestamp": making, "date_add": {sql: pgDateAdd}, "date_diff": {sql: pgDateDiff},
		"last_day": {sql: sql("(date_trunc('month', $1::timestamp) + interval '1 month')::date - 1")},
		"to_char":  {sql: pgToChar}, "to_date": {sql: pgReadMoment}, "to_timestamp": {sql: pgReadMoment},
	}
	for _, part := range strings.Fields("year quarter month day hour minute second") {
		calls[part] = spelling{sql: sql(pgDatePart(part, "$1"))}
	}
	return calls
}

func pgDatePart(part, x string) string {
	if part == "second" || part == "epoch" {
		x = "date_trunc('second', " + x + "::timestamp)"
	}
	return "date_part('" + part + "', " + x + ")::bigint"
}

// pgMoment makes a date or a timestamp of a year, month, day and perhaps hour, minute and second, or NULL when there is none.
func pgMoment(parts []string, t Type) string {
	var inRange, integers []string
	for i, part := range parts {
		inRange = append(inRange, part+" BETWEEN "+[...]string{"1 AND 9999", "1 AND 12", "1 AND 31", "0 AND 23", "0 AND 59", "0 AND 59"}[i])
		integers = append(integers, part+"::int")
	}
	if t.Kind == Date {
		integers = integers[:partHour]
	}
	day := parts[partDay]
	inMonth := day + " <= 28 OR date_part('day', make_date(" + integers[partYear] + ", " + integers[partMonth] + ", 1) + (" + integers[partDay] + " - 1)) = " + day
	return pgWhen(strings.Join(inRange, " AND "), pgWhen(inMonth, "make_"+pgType(t)+"("+strings.Join(integers, ", ")+")"))
}

func pgDayAddition(c *Call) string {
	const first, last = "'0001-01-01'::date", "'9999-12-31'::date"
	switch {
	case c.Of.Kind == Int:
		return "($1 - $2)::bigint"
	case c.Func.Name == "-":
		return pgWhen("$2 BETWEEN $1 - "+last+" AND $1 - "+first, "$1 - "+pgPosition(c, 1))
	}
	return pgWhen("$2 BETWEEN "+first+" - $1 AND "+last+" - $1", "$1 + "+pgPosition(c, 1))
}

// pgMonths counts the months since the start of the year 0.
func pgMonths(x string) string {
	return "(" + pgDatePart("year", x) + " * 12 + " + pgDatePart("month", x) + " - 1)"
}

func pgDateAdd(c *Call) string {
	unit := c.prepared.word
	n := pgHeld(c, 1, -mostUnits(unit), mostUnits(unit))
	inCalendar := pgDatePart("epoch", "$3") + " + " + n + "::bigint * " + pgNumber(secondsIn[unit]) +
		" BETWEEN " + pgNumber(firstDay*86_400) + " AND " + pgNumber((lastDay+1)*86_400-1)
	interval := "1 " + unit
	if months := monthsIn[unit]; months > 0 {
		inCalendar, interval = pgMonths("$3")+" + "+n+" * "+pgNumber(months)+" BETWEEN 12 AND 119999", pgNumber(months)+" month"
	}
	return pgWhen(inCalendar, "($3 + "+n+" * interval '"+interval+"')::"+pgType(c.Of))
}

func pgDateDiff(c *Call) string {
	unit := c.prepared.word
	if months := monthsIn[unit]; months > 0 {
		return pgMonths("$3") + " / " + pgNumber(months) + " - " + pgMonths("$2") + " / " + pgNumber(months)
	}
	if unit == "day" {
		return "($3::date - $2::date)::bigint"
	}
	return "date_part('epoch', date_trunc('" + unit + "', $3) - date_trunc('" + unit + "', $2))::bigint / " + pgNumber(secondsIn[unit])
}

var pgDirectives = map[byte]string{
	'Y': "YYYY", 'y': "YY", 'm': "MM", 'd': "DD", 'H': "HH24", 'I': "HH12", 'M': "MI", 'S': "SS", 'f': "US",
	'p': "AM", 'b': "Mon", 'B': "FMMonth", 'a': "Dy", 'A': "FMDay", 'j': "DDD",
}

func pgToChar(c *Call) string {
	var format strings.Builder
	for i, piece := range c.prepared.format.pieces {
		switch {
		case piece.directive == 0 && strings.Trim(piece.text, "-/:. ") == "":
			format.WriteString(piece.text)
		case piece.directive == 0:
			format.WriteString(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(piece.text) + `"`)
		case i > 0 && c.prepared.format.pieces[i-1].directive != 0: // DD and Dy would run together as DDD
			format.WriteString(`""`)
		}
		if piece.unpadded {
			format.WriteString("FM")
		}
		format.WriteString(pgDirectives[piece.directive])
	}
	return "to_char($1, " + pgQuoted(format.String()) + ")"
}

// pgReadMoment takes the text apart itself, since PostgreSQL's to_date raises, and accepts what does not fit the format.
func pgReadMoment(c *Call) string {
	parts := []string{"1900", "1", "1", "0", "0", "0", "0"}
	conditions, afternoon, count := []string{"$a IS NOT NULL"}, "", 0
	for _, piece := range c.prepared.format.pieces {
		if piece.directive == 0 {
			continue
		}
		count++
		word := "$a[" + strconv.Itoa(count) + "]"
		switch number := word + "::int"; piece.directive {
		case 'p':
			afternoon = " + CASE lower(" + word + ") WHEN 'pm' THEN 12 ELSE 0 END"
		case 'b':
			parts[partMonth] = "array_position('{jan,feb,mar,apr,may,jun,jul,aug,sep,oct,nov,dec}', lower(" + word + "))"
		case 'B':
			parts[partMonth] = "array_position('{" + strings.Join(monthNames, ",") + "}', lower(" + word + "))"
		case 'y':
			parts[partYear] = "(1969 + (" + number + " + 31) % 100)"
		case 'I':
			parts[partHour], conditions = number+" % 12", append(conditions, number+" BETWEEN 1 AND 12")
		case 'f':
			parts[partMicro] = "rpad(" + word + ", 6, '0')::int"
		default:
			parts[strings.IndexByte("YmdHMS", piece.directive)] = number
		}
	}
	parts[partHour] = "(" + parts[partHour] + afternoon + ")"
	needed := partMicro
	if c.Of.Kind == Date && !c.prepared.format.has("HIMS") {
		needed = partHour
	}
	moment := pgMoment(parts[:needed], c.Of)
	if c.Of.Kind == Timestamp && c.prepared.format.has("f") {
		moment += " + " + parts[partMicro] + " * interval '1 microsecond'"
	}
	return steps(pgDateWords(c.prepared.format), pgWhen(strings.Join(conditions, " AND "), moment))
}

// pgDateWords is the array of what stands for each directive. Capturing is slow, so numbers of full width are cut out by position.
func pgDateWords(format *DateFormat) string {
	const text = "btrim($1)" + pgByCodePoint
	captured := "regexp_match(" + text + ", " + pgQuoted("^"+format.pattern+"$") + ")"
	if format.has("fpbB") {
		return captured
	}
	var cuts []string
	at := 1
	for _, piece := range format.pieces {
		width := len([]rune(piece.text))
		if piece.directive != 0 {
			width = 2 + 2*strings.Count(string(piece.directive), "Y")
			cuts = append(cuts, "substr(btrim($1), "+strconv.Itoa(at)+", "+strconv.Itoa(width)+")")
		}
		at += width
	}
	fullWidth := pgQuoted("^" + strings.ReplaceAll(format.pattern, "{1,2}", "{2}") + "$")
	return "CASE WHEN " + text + " ~ " + fullWidth + " THEN ARRAY[" + strings.Join(cuts, ", ") + "] ELSE " + captured + " END"
}
