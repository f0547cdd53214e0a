package cell

import (
	"strings"
	"time"

	"millrace/internal/expr"
)

const (
	microsPerSecond = 1_000_000
	microsPerDay    = 86_400 * microsPerSecond

	dateDoubt = `could have the day or the month first; give the column a format, such as {type: date, format: "%d/%m/%Y"} or "%m/%d/%Y"`
)

// dateLayout is where the parts of a date of ten characters start.
type dateLayout struct {
	year, month, day int
	first, second    int // the separators
	separator        byte
}

var (
	isoLayout    = dateLayout{0, 5, 8, 4, 7, '-'}
	quickLayouts = map[string]dateLayout{
		"%Y-%m-%d": isoLayout, "%Y/%m/%d": {0, 5, 8, 4, 7, '/'},
		"%d/%m/%Y": {6, 3, 0, 2, 5, '/'}, "%d.%m.%Y": {6, 3, 0, 2, 5, '.'}, "%d-%m-%Y": {6, 3, 0, 2, 5, '-'},
		"%m/%d/%Y": {6, 0, 3, 2, 5, '/'}, "%m-%d-%Y": {6, 0, 3, 2, 5, '-'},
	}
)

func (l *dateLayout) days(text string) (int64, bool) {
	if len(text) != 10 || l.separator == 0 || text[l.first] != l.separator || text[l.second] != l.separator {
		return 0, false
	}
	century, year := twoDigits(text, l.year), twoDigits(text, l.year+2)
	if century|year < 0 {
		return 0, false
	}
	return civilDays(century*100+year, twoDigits(text, l.month), twoDigits(text, l.day))
}

func isoDays(text string) (int64, bool) {
	if len(text) != 10 || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	century, year := twoDigits(text, 0), twoDigits(text, 2)
	days, ok := civilDays(century*100+year, twoDigits(text, 5), twoDigits(text, 8))
	return days, ok && century|year >= 0
}

// twoDigits returns -1 for anything else.
func twoDigits(text string, at int) int {
	tens, units := text[at]-'0', text[at+1]-'0'
	if tens > 9 || units > 9 {
		return -1
	}
	return int(tens)*10 + int(units)
}

var daysBefore = [...]uint{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

// civilDays counts from 1970-01-01, and refuses a day that the calendar lacks.
func civilDays(year, month, day int) (int64, bool) {
	if year < 1 || month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	y := uint(year)
	start, end := daysBefore[month-1], daysBefore[month]
	if y%4 == 0 && (y%100 != 0 || y%400 == 0) && month >= 2 {
		end++
		if month > 2 {
			start++
		}
	}
	y--
	return int64(y*365+y/4-y/100+y/400+start) + int64(day) - 719_163, uint(day) <= end-start
}

func (c *Column) moment(text string, form Form) (expr.Value, string) {
	layout, declared := &isoLayout, c.Format != nil && form != Moment
	if declared {
		layout = &c.layout
	}
	if days, ok := layout.days(text); ok {
		return c.momentValue(days, 0)
	}
	if declared {
		if value := c.Format.Parse(text, c.Type.Kind); !value.IsNull() {
			return value, ""
		}
		return expr.Null, expr.Misfit(c.Type) + " in the format " + c.Format.String()
	}
	if len(text) == len(time.DateTime) && (text[10] == ' ' || text[10] == 'T') && text[13] == ':' && text[16] == ':' {
		hour, minute, second := twoDigits(text, 11), twoDigits(text, 14), twoDigits(text, 17)
		if days, ok := isoDays(text[:10]); ok && uint(hour) < 24 && uint(minute) < 60 && uint(second) < 60 {
			return c.momentValue(days, int64((hour*60+minute)*60+second)*microsPerSecond)
		}
	}
	s, ok := scanStamp(text)
	if s.tooFine {
		return expr.Null, "is finer than a microsecond; read it as text, and cut it with left() before converting it"
	}
	if !ok {
		return expr.Null, expr.Misfit(c.Type) + " in a known spelling; if it is one, give the column a format"
	}
	order := c.Order
	shown, doubtful := s.orders()
	switch {
	case order == Unknown && !doubtful:
		order = shown
	case order == Unknown:
		if c.Settle != nil {
			order = c.Settle().Order
		}
		if order == Unknown {
			return expr.Null, dateDoubt
		}
	case shown != Unknown && shown != order:
		return expr.Null, "has its day and month the other way round from the rest of the column"
	}
	days, ok := s.days(order)
	if !ok {
		return expr.Null, "is not a day of the calendar"
	}
	if c.Type.Kind == expr.Date {
		return c.momentValue(days, s.micros)
	}
	return c.momentValue(days, s.micros-s.offset)
}

func (c *Column) momentValue(days, micros int64) (expr.Value, string) {
	switch {
	case c.Type.Kind == expr.Timestamp:
		return expr.TimestampValue(days*microsPerDay + micros), ""
	case micros != 0:
		return expr.Null, "is not a date, as it has a time of day; declare the column as a timestamp"
	}
	return expr.DateValue(days), ""
}

func (c *Column) appendMoment(out []byte, v expr.Value) []byte {
	out = v.Time().AppendFormat(out, c.Calendar)
	if c.Type.Kind == expr.Date {
		return out
	}
	if c.Clock == "" {
		return v.Time().AppendFormat(out, " "+clockLayout)
	}
	return v.Time().AppendFormat(out, c.Clock)
}

const clockLayout = time.TimeOnly + ".999999"

// layouts returns the time package's layouts for writing dates and times like this stamp.
func (s *stamp) layouts(order Order) (calendar, clock string) {
	day, month := "02", "01"
	if s.unpadded {
		day, month = "2", "1"
	}
	if s.monthName != "" {
		month = "Jan"
		if len(s.monthName) > len("Sept") {
			month = "January"
		}
	}
	switch {
	case s.yearFirst:
		calendar = "2006" + s.gaps[0] + month + s.gaps[1] + day
	case s.nameFirst || s.open && order == MonthFirst:
		calendar = month + s.gaps[0] + day + s.gaps[1] + "2006"
	case s.open && order == Unknown:
		calendar = time.DateOnly
	default:
		calendar = day + s.gaps[0] + month + s.gaps[1] + "2006"
	}
	clock = " " + clockLayout
	if s.joinedByT {
		clock = "T" + clockLayout
	}
	if s.zoned {
		clock += "Z07:00"
	}
	return strings.Clone(calendar), clock
}
