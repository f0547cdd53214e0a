package expr

import (
	"cmp"
	"strconv"
	"strings"
)

func sparkDates() map[string]spelling {
	calls := map[string]spelling{
		"date_part":      {sql: func(c *Call) string { return sparkDatePart(c.prepared.word, "$2") }},
		"make_date":      sparkFixed(sparkCast(sparkMoment("$1", "$2", "$3", "0", "0", "0"), DateType)),
		"make_timestamp": sparkFixed(sparkMoment("$1", "$2", "$3", "$4", "$5", "$6")),
		"date_trunc":     {sql: func(c *Call) string { return sparkCast(sparkStart(c.prepared.word, "$2"), c.Of) }},
		"date_add":       {sql: sparkDateAdd}, "date_diff": {sql: sparkDateDiff}, "last_day": sparkFixed("last_day($1)"),
		"to_char": {sql: sparkDateText}, "to_date": {sql: sparkDateReading}, "to_timestamp": {sql: sparkDateReading},
	}
	for _, part := range strings.Fields("year quarter month day hour minute second") {
		calls[part] = sparkFixed(sparkDatePart(part, "$1"))
	}
	return calls
}

func sparkDatePart(part, x string) string {
	template := map[string]string{
		"week": "weekofyear(X)", "dow": "dayofweek(X) - 1", "isodow": "weekday(X) + 1", "doy": "dayofyear(X)",
		"isoyear": "extract(YEAROFWEEK FROM X)", "epoch": "unix_seconds(CAST(X AS TIMESTAMP))",
	}[part]
	return sparkCast(strings.ReplaceAll(cmp.Or(template, part+"(X)"), "X", x), IntType)
}

// sparkMoment is NULL for parts that make no moment. Spark alone would take the year 0 and the second 60.
func sparkMoment(year, month, day, hour, minute, second string) string {
	parts := []string{"CASE WHEN " + year + " BETWEEN 1 AND 9999 THEN " + year + " END", month, day, hour, minute}
	for i, part := range parts {
		if _, err := strconv.Atoi(part); err != nil {
			parts[i] = "try_cast(" + part + " AS INT)"
		}
	}
	if second != "0" {
		second = "CAST(CASE WHEN " + second + " >= 0 AND " + second + " < 60 THEN " + second + " END AS DECIMAL(16,6))"
	}
	return "try_make_timestamp_ntz(" + strings.Join(parts, ", ") + ", " + second + ")"
}

func sparkStart(unit, x string) string { return "date_trunc('" + unit + "', " + x + ")" }

func sparkAtMost(x string, size int64) string {
	limit := strconv.FormatInt(size, 10)
	return "CASE WHEN " + x + " BETWEEN -" + limit + " AND " + limit + " THEN " + x + " END"
}

func sparkInCalendar(x string) string {
	return steps(x, "CASE WHEN year($a) BETWEEN 1 AND 9999 THEN $a END")
}

func sparkDateAdd(c *Call) string {
	unit := c.prepared.word
	n := sparkAtMost("$2", mostUnits(unit))
	if months := monthsIn[unit]; months > 0 {
		return sparkInCalendar(sparkCast("timestampadd(MONTH, "+n+" * "+strconv.FormatInt(months, 10)+", CAST($3 AS TIMESTAMP_NTZ))", c.Of))
	}
	return sparkInCalendar(sparkCast("timestamp_micros(unix_micros(CAST($3 AS TIMESTAMP)) + "+n+" * "+strconv.FormatInt(secondsIn[unit]*1_000_000, 10)+")", c.Of))
}

func sparkDateDiff(c *Call) string {
	unit := c.prepared.word
	from, to := sparkStart(unit, "$2"), sparkStart(unit, "$3")
	if months := monthsIn[unit]; months > 0 {
		return "timestampdiff(MONTH, " + from + ", " + to + ") div " + strconv.FormatInt(months, 10)
	}
	return "(unix_seconds(" + to + ") - unix_seconds(" + from + ")) div " + strconv.FormatInt(secondsIn[unit], 10)
}

var sparkLayouts = map[byte]string{
	'Y': "yyyy", 'y': "yy", 'm': "MM", 'd': "dd", 'H': "HH", 'I': "hh", 'M': "mm", 'S': "ss", 'f': "SSSSSS",
	'p': "a", 'b': "MMM", 'B': "MMMM", 'a': "EEE", 'A': "EEEE", 'j': "DDD",
}

// sparkDateText keeps the author's words out of Java's layouts, in which most signs have a meaning.
func sparkDateText(c *Call) string {
	var parts []string
	layout := ""
	flush := func() {
		if layout != "" {
			parts, layout = append(parts, "date_format($1, '"+layout+"')"), ""
		}
	}
	for _, piece := range c.prepared.format.pieces {
		switch letters := sparkLayouts[piece.directive]; {
		case piece.directive != 0:
			if strings.HasSuffix(layout, letters[:1]) || piece.unpadded && strings.TrimRight(layout, "-/:., ") == layout {
				flush()
			}
			if piece.unpadded {
				letters = letters[:1]
			}
			layout += letters
		case strings.Trim(piece.text, "-/:., ") == "":
			layout += piece.text
		default:
			flush()
			parts = append(parts, sparkText(piece.text))
		}
	}
	flush()
	return "CASE WHEN $1 IS NOT NULL THEN " + strings.Join(parts, " || ") + " END"
}

// sparkDateReading takes the parts out with the format's own pattern, as DateFormat.Parse does. Spark's reader has other
// rules, and raises at text that only its older versions would have read.
func sparkDateReading(c *Call) string {
	format := c.prepared.format
	pattern := sparkText(`\A` + format.pattern + `\z`)
	parts, afternoon := [...]string{"1900", "1", "1", "0", "0", "0", ""}, ""
	group := 0
	for _, piece := range format.pieces {
		if piece.directive == 0 {
			continue
		}
		group++
		word := "regexp_extract($a, " + pattern + ", " + strconv.Itoa(group) + ")"
		switch number := "CAST(" + word + " AS INT)"; piece.directive {
		case 'p':
			afternoon = " + CASE lower(" + word + ") WHEN 'pm' THEN 12 ELSE 0 END"
		case 'b', 'B':
			parts[partMonth] = "array_position(" + sparkMonthNames(piece.directive == 'b') + ", lower(" + word + "))"
		case 'y':
			parts[partYear] = "1969 + (" + number + " + 31) % 100"
		case 'I':
			parts[partHour] = "CASE WHEN " + number + " BETWEEN 1 AND 12 THEN " + number + " % 12 END"
		case 'f':
			parts[partMicro] = " + CAST('0.' || " + word + " AS DECIMAL(6,6))"
		default:
			parts[strings.IndexByte("YmdHMS", piece.directive)] = number
		}
	}
	moment := sparkMoment("$b", parts[partMonth], parts[partDay], parts[partHour]+afternoon, parts[partMinute], parts[partSecond]+parts[partMicro])
	return steps("CASE WHEN trim($1) RLIKE "+pattern+" THEN trim($1) END", parts[partYear], sparkCast(moment, c.Of))
}

func sparkMonthNames(short bool) string {
	names := make([]string, len(monthNames))
	for i, name := range monthNames {
		if names[i] = name; short {
			names[i] = name[:3]
		}
	}
	return "array('" + strings.Join(names, "', '") + "')"
}
