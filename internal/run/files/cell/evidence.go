package cell

import (
	"fmt"
	"strings"

	"millrace/internal/expr"
)

// Spelling is how a file writes the numbers or the dates of a column. What is zero is not known.
type Spelling struct {
	Mark        byte // the decimal mark
	PointLikely bool // without a Mark, 1.234 is taken to have three places
	Order       Order
	// Calendar and Clock are layouts of the time package, for writing more dates of the same look.
	Calendar, Clock string
}

func (s Spelling) resolves(doubtful byte) bool {
	return s.Mark != 0 || s.PointLikely && doubtful == '.'
}

// Habit is what a kind of file leads one to expect of 1.234.
type Habit uint8

// The habits.
const (
	Points      Habit = iota // three places, as in a file that commas separate
	MostlyPoint              // three places, once the whole file has been seen to say nothing else
	Either                   // no telling, as in a file that semicolons separate, or text in a spreadsheet
)

// witness is a kind of value: how many there were, and the first.
type witness struct {
	count int
	text  string
	line  int64
}

func (w *witness) add(text string, line int64) {
	if w.count++; w.count == 1 {
		w.text, w.line = strings.Clone(text), line
	}
}

// evidence is what the values of one column show of its spelling.
type evidence struct {
	present bool
	plain   int // values that read the same in every spelling

	points, commas           int
	bothMarks                bool // as in 1.234,5
	pointDoubts, commaDoubts witness

	dayFirst, monthFirst, dateDoubts witness
	model                            *stamp
	unpadded                         bool
}

func (e *evidence) seeNumber(n numeral, text string, line int64) {
	switch shown, doubtful := n.marks(); {
	case doubtful == '.':
		e.pointDoubts.add(text, line)
	case doubtful == ',':
		e.commaDoubts.add(text, line)
	case shown == 0:
		e.plain++
	default:
		if shown == '.' {
			e.points++
		} else {
			e.commas++
		}
		e.bothMarks = e.bothMarks || strings.Contains(text, ".") && strings.Contains(text, ",")
	}
}

func (e *evidence) seeStamp(s *stamp, text string, line int64) {
	switch shown, doubtful := s.orders(); {
	case doubtful:
		e.dateDoubts.add(text, line)
	case shown == DayFirst:
		e.dayFirst.add(text, line)
	case shown == MonthFirst:
		e.monthFirst.add(text, line)
	case !s.open:
		e.plain++
	}
	if e.model == nil {
		model, _ := scanStamp(strings.Clone(text))
		e.model = &model
	}
	e.unpadded = e.unpadded || s.unpadded
}

// mark is the decimal mark that most of the column's telling values have.
func (e *evidence) mark() byte {
	switch {
	case e.points > e.commas:
		return '.'
	case e.commas > e.points:
		return ','
	}
	return 0
}

func (e *evidence) order() Order {
	switch {
	case e.dayFirst.count > 0 && e.monthFirst.count == 0:
		return DayFirst
	case e.monthFirst.count > 0 && e.dayFirst.count == 0:
		return MonthFirst
	}
	return Unknown
}

// Survey gathers the evidence of a file's records.
type Survey struct {
	columns  []Column
	habit    Habit
	evidence []evidence
	records  int
}

// NewSurvey starts a survey of these columns.
func NewSurvey(columns []Column, habit Habit) *Survey {
	return &Survey{columns: columns, habit: habit, evidence: make([]evidence, len(columns))}
}

// See takes in a record.
func (s *Survey) See(cells []Cell, line int64) {
	s.records++
	for i, cell := range cells {
		column, e := &s.columns[i], &s.evidence[i]
		e.present = e.present || cell.Form != Absent
		if cell.Form == Number {
			e.plain++
		}
		if column.Type.Kind == expr.Text || cell.Form >= Number || column.isNull(cell) {
			continue
		}
		switch text := trim(cell.Text); {
		case column.Type.IsNumber() && column.Mark == 0:
			if leadingDigits(text) == len(text) {
				e.plain++
			} else {
				e.seeNumber(splitNumeral(text), text, line)
			}
		case column.Type.IsTime() && column.Format == nil:
			if stamp, ok := scanStamp(text); ok {
				e.seeStamp(&stamp, text, line)
			}
		}
	}
}

// Lacks reports whether there were records, and none of them had column i.
func (s *Survey) Lacks(i int) bool { return s.records > 0 && !s.evidence[i].present }

// Spelling returns the spelling of column i. whole says that every record has been seen.
// The error is for values that could still be read in two ways.
func (s *Survey) Spelling(i int, whole bool) (Spelling, error) {
	switch column := &s.columns[i]; {
	case column.Type.IsTime() && column.Format == nil:
		return s.dateSpelling(i)
	case column.Type.IsNumber() && column.Mark == 0:
		return s.numberSpelling(i, whole)
	default:
		return column.Spelling, nil
	}
}

// Unsettled reports whether more records could resolve a value of column i that is in doubt.
func (s *Survey) Unsettled(i int) bool {
	spelling, err := s.Spelling(i, false)
	return err != nil || s.Lacks(i) || spelling.Order == Unknown && s.evidence[i].dateDoubts.count > 0
}

func (s *Survey) dateSpelling(i int) (Spelling, error) {
	e := &s.evidence[i]
	spelling := Spelling{Order: e.order()}
	if e.model != nil {
		e.model.unpadded = e.unpadded
		spelling.Calendar, spelling.Clock = e.model.layouts(spelling.Order)
	}
	switch {
	case e.dayFirst.count > 0 && e.monthFirst.count > 0:
		return spelling, fmt.Errorf("column %s has the day first in %s (line %d) and the month first in %s (line %d); give the column a format, such as {type: date, format: \"%%d/%%m/%%Y\"}",
			s.columns[i].Name, quote(e.dayFirst.text), e.dayFirst.line, quote(e.monthFirst.text), e.monthFirst.line)
	case spelling.Order == Unknown && e.dateDoubts.count > 0 && e.dateDoubts.count >= e.plain:
		// A few strays among plain dates are bad records instead.
		return spelling, s.doubt(i, e.dateDoubts, dateDoubt)
	}
	return spelling, nil
}

func (s *Survey) numberSpelling(i int, whole bool) (Spelling, error) {
	e, t := &s.evidence[i], s.columns[i].Type
	spelling := Spelling{Mark: e.mark(), PointLikely: s.habit == Points || s.habit == MostlyPoint && whole}
	if spelling.Mark == 0 {
		spelling.Mark = s.fileMark()
	}
	// A column declared with three places whose every value has them is no column of thousands.
	if own := e.onlyDoubtful(); own != 0 && t.Scale == 3 && e.points+e.commas == 0 {
		if spelling.Mark == 0 && whole {
			spelling.Mark = own
		} else if spelling.Mark != own {
			spelling.Mark, spelling.PointLikely = 0, spelling.PointLikely && spelling.Mark == 0
		}
	}
	// A stray comma does not turn a column of 1.234 into thousands.
	if s.habit != Either && spelling.Mark == ',' && !e.bothMarks && e.pointDoubts.count > 0 && e.pointDoubts.count >= e.commas {
		spelling = Spelling{}
	}
	switch {
	case e.commaDoubts.count > 0 && !spelling.resolves(','):
		return spelling, s.doubt(i, e.commaDoubts, numberDoubt)
	case e.pointDoubts.count > 0 && !spelling.resolves('.'):
		return spelling, s.doubt(i, e.pointDoubts, numberDoubt)
	}
	return spelling, nil
}

// onlyDoubtful gives the mark of a column that has only values like 1.234, or only values like 1,234.
func (e *evidence) onlyDoubtful() byte {
	switch {
	case e.plain > 0 || (e.pointDoubts.count > 0) == (e.commaDoubts.count > 0):
		return 0
	case e.pointDoubts.count > 0:
		return '.'
	}
	return ','
}

// fileMark is the decimal mark on which the columns with fractions agree.
func (s *Survey) fileMark() (mark byte) {
	for i := range s.evidence {
		kind, own := s.columns[i].Type.Kind, s.evidence[i].mark()
		switch {
		case own == 0 || kind != expr.Decimal && kind != expr.Float:
		case mark != 0 && own != mark:
			return 0
		default:
			mark = own
		}
	}
	return mark
}

func (s *Survey) doubt(i int, w witness, doubt string) error {
	return fmt.Errorf("in column %s, %s (line %d) %s", s.columns[i].Name, quote(w.text), w.line, doubt)
}
