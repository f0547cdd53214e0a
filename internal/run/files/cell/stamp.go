package cell

import (
	"strings"
	"time"
)

// Order says which of a date's two small numbers is the day.
type Order uint8

// The orders.
const (
	Unknown Order = iota
	DayFirst
	MonthFirst
)

// stamp is a date, and perhaps a time, in one of the spellings that need no format.
type stamp struct {
	year, month, day int  // taken as day first while open
	open             bool // nothing in the spelling tells the day from the month
	micros, offset   int64

	gaps                                     [2]string
	monthName                                string
	yearFirst, nameFirst, unpadded           bool
	compact, hasClock, joinedByT, zoned, bad bool

	tooFine bool // its seconds have more than six places

	rest string // what is still to be scanned
}

func scanStamp(text string) (stamp, bool) {
	s := stamp{rest: text}
	s.scanDate()
	if s.rest != "" && !s.bad {
		s.scanClock()
	}
	return s, !s.bad && s.rest == ""
}

func (s *stamp) days(order Order) (int64, bool) {
	if s.open && order == MonthFirst {
		return civilDays(s.year, s.day, s.month)
	}
	return civilDays(s.year, s.month, s.day)
}

// orders gives the order that the stamp proves, or reports that the two orders give two different days.
func (s *stamp) orders() (shown Order, doubtful bool) {
	if !s.open || s.day == s.month {
		return Unknown, false
	}
	_, dayFirst := s.days(DayFirst)
	_, monthFirst := s.days(MonthFirst)
	switch {
	case dayFirst == monthFirst:
		return Unknown, dayFirst
	case dayFirst:
		return DayFirst, false
	}
	return MonthFirst, false
}

func (s *stamp) scanDate() {
	switch leadingDigits(s.rest) {
	case 8:
		n := s.number(8, 8)
		s.year, s.month, s.day, s.yearFirst, s.compact = n/10000, n/100%100, n%100, true, true
		s.bad = s.year < 1800 && s.year != 1 || s.year > 2999 && s.year != 9999 // else it may be DDMMYYYY
		return
	case 4:
		s.year, s.yearFirst = s.number(4, 4), true
		s.gaps[0] = s.gap()
		s.month = s.monthPart()
		s.gaps[1] = s.gap()
		s.day = s.smallNumber()
	case 0:
		s.month, s.nameFirst = s.monthPart(), true
		s.gaps[0] = s.gap()
		s.day = s.smallNumber()
		s.gaps[1] = s.gap()
		s.year = s.number(4, 4)
	default:
		s.day = s.smallNumber()
		s.gaps[0] = s.gap()
		s.month = s.monthPart()
		s.gaps[1] = s.gap()
		s.year = s.number(4, 4)
		s.open = s.monthName == ""
	}
	if s.monthName == "" && (s.gaps[0] != s.gaps[1] || s.gaps[0] == " " || s.gaps[0] == ", ") {
		s.bad = true
	}
}

func (s *stamp) scanClock() {
	s.hasClock, s.joinedByT = true, s.take("T")
	if !s.joinedByT && !s.take(" ") && !s.take(", ") {
		s.bad = true
	}
	hour, second, micro := s.number(1, 2), 0, 0
	s.bad = !s.take(":") || s.bad
	minute := s.number(2, 2)
	if s.take(":") {
		if second = s.number(2, 2); s.take(".") || s.take(",") {
			micro = s.fraction()
		}
	}
	if s.rest != "" {
		hour = s.scanHalfOfDay(hour)
		s.scanZone()
	}
	s.bad = s.bad || hour > 23 || minute > 59 || second > 59
	s.micros = int64((hour*60+minute)*60+second)*microsPerSecond + int64(micro)
}

func (s *stamp) scanHalfOfDay(hour int) int {
	rest := strings.TrimLeft(s.rest, " \u202f")
	word := rest[:min(2, len(rest))]
	afternoon := strings.EqualFold(word, "pm")
	if !afternoon && !strings.EqualFold(word, "am") {
		return hour
	}
	s.rest, s.bad = rest[2:], s.bad || hour < 1 || hour > 12
	if afternoon {
		return hour%12 + 12
	}
	return hour % 12
}

func (s *stamp) scanZone() {
	s.take(" ")
	if s.take("Z") || s.take("UTC") {
		s.zoned = true
		return
	}
	west := s.take("-")
	if s.zoned = west || s.take("+"); !s.zoned {
		return
	}
	var hours, minutes int
	if leadingDigits(s.rest) == 4 {
		n := s.number(4, 4)
		hours, minutes = n/100, n%100
	} else if hours = s.number(2, 2); s.take(":") {
		minutes = s.number(2, 2)
	}
	s.bad = s.bad || hours > 14 || minutes > 59
	if s.offset = int64(hours*60+minutes) * 60 * microsPerSecond; west {
		s.offset = -s.offset
	}
}

// fraction reads microseconds. Finer digits must be zeros, as nothing is rounded.
func (s *stamp) fraction() int {
	count := leadingDigits(s.rest)
	digits := strings.TrimRight(s.rest[:count], "0")
	s.rest = s.rest[count:]
	if count == 0 || len(digits) > 6 {
		s.bad, s.tooFine = true, count > 0
		return 0
	}
	return atoi(digits) * int(powersOfTen[6-len(digits)])
}

func (s *stamp) take(prefix string) bool {
	rest, found := strings.CutPrefix(s.rest, prefix)
	s.rest = rest
	return found
}

func (s *stamp) gap() string {
	for _, gap := range [...]string{"-", "/", ". ", ".", ", ", " "} {
		if s.take(gap) {
			return gap
		}
	}
	s.bad = true
	return ""
}

func (s *stamp) number(fewest, most int) int {
	count := leadingDigits(s.rest)
	if count < fewest || count > most {
		s.bad = true
		return 0
	}
	n := atoi(s.rest[:count])
	s.rest = s.rest[count:]
	return n
}

func (s *stamp) smallNumber() int {
	s.unpadded = s.unpadded || leadingDigits(s.rest) == 1
	return s.number(1, 2)
}

func (s *stamp) monthPart() int {
	count := 0
	for count < len(s.rest) && s.rest[count]|0x20-'a' < 26 {
		count++
	}
	if count == 0 {
		return s.smallNumber()
	}
	s.monthName, s.rest = s.rest[:count], s.rest[count:]
	for month := time.January; month <= time.December; month++ {
		name := month.String()
		shortened := count == 3 || count == 4 && month == time.September
		if strings.EqualFold(s.monthName, name) || shortened && strings.EqualFold(s.monthName, name[:count]) {
			return int(month)
		}
	}
	s.bad = true
	return 0
}

func atoi(digits string) (n int) {
	for i := range len(digits) {
		n = n*10 + int(digits[i]-'0')
	}
	return n
}
