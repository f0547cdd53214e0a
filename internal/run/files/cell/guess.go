package cell

import (
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
)

// Guesser finds for each column the narrowest type that keeps all of its values whole.
type Guesser struct {
	survey  *Survey
	guesses []guess
}

// guess is what is still possible for a column.
type guess struct {
	values                   int
	noBool, noDate, noNumber bool
	hasClock, emptyText      bool
	unquoted, onlyStrings    bool
	withPoint, withComma     extent
}

// extent is the room that a column's numbers need, when read with one decimal mark.
type extent struct {
	misfit, grouped, scientific, beyondInt bool
	whole, places, significant             int
}

// NewGuesser starts to guess the types of these columns.
func NewGuesser(columns []Column, habit Habit) *Guesser {
	g := &Guesser{survey: NewSurvey(slices.Clone(columns), habit), guesses: make([]guess, len(columns))}
	for i := range g.guesses {
		g.guesses[i].onlyStrings = true
	}
	return g
}

// See takes in a record.
func (g *Guesser) See(cells []Cell) {
	for i, cell := range cells {
		guess := &g.guesses[i]
		if cell.Form <= Null || cell.Form == Fault || guess.noBool && guess.noDate && guess.noNumber {
			continue
		}
		switch text := trim(cell.Text); {
		case text == "":
			guess.emptyText = guess.emptyText || cell.Form == Quoted
		case !slices.Contains(g.survey.columns[i].Nulls, text):
			guess.see(text, cell.Form, &g.survey.evidence[i])
		}
	}
}

func (g *guess) see(text string, form Form, e *evidence) {
	g.values++
	g.unquoted = g.unquoted || form != Quoted
	g.onlyStrings = g.onlyStrings && form == String
	g.noBool = g.noBool || !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false")
	if !g.noDate {
		s, ok := scanStamp(text)
		_, dayFirst := s.days(DayFirst)
		_, monthFirst := s.days(MonthFirst)
		// A timestamp would forget a zone, and eight digits are more often an id.
		if g.noDate = !ok || s.zoned || s.compact || !dayFirst && !monthFirst; !g.noDate {
			g.hasClock = g.hasClock || s.hasClock
			e.seeStamp(&s, text, 0)
		}
	}
	if !g.noNumber {
		g.seeNumber(text, form, e)
	}
}

func (g *guess) seeNumber(text string, form Form, e *evidence) {
	if _, ok := quickInt(text); ok {
		g.withPoint.whole, g.withComma.whole = max(g.withPoint.whole, len(text)), max(g.withComma.whole, len(text))
		e.plain++
		return
	}
	n := splitNumeral(text)
	likeCode := n.scientific && form != Number && !strings.ContainsAny(text[1:], ".,+-") // as 12E3 is
	g.withPoint.see(n, '.')
	if form == Number {
		g.withComma.see(n, '.')
	} else {
		g.withComma.see(n, ',')
		e.seeNumber(n, text, 0)
	}
	g.noNumber = n.isCode() || likeCode || g.withPoint.misfit && g.withComma.misfit
}

func (x *extent) see(n numeral, mark byte) {
	if x.misfit {
		return
	}
	whole, fraction, ok := n.digits(mark)
	if x.misfit = !ok || n.body[len(n.body)-1] == mark; x.misfit {
		return
	}
	x.grouped = x.grouped || len(whole)+len(fraction)+min(len(fraction), 1) < len(n.body)
	x.scientific = x.scientific || n.scientific
	x.significant = max(x.significant, len(strings.TrimLeft(whole, "0"))+len(fraction))
	whole, fraction = n.shifted(whole, fraction)
	x.whole, x.places = max(x.whole, len(whole)), max(x.places, len(fraction))
	if len(whole) > quickDigits {
		_, err := strconv.ParseInt(whole, 10, 64)
		x.beyondInt = x.beyondInt || err != nil
	}
}

// floatDigits is the most digits that a float is written with.
const floatDigits = 17

// numberType takes whole numbers in groups for addresses or telephone numbers, unless they are known to be thousands.
func (x *extent) numberType(thousands bool) expr.Type {
	switch digits := x.whole + x.places; {
	case x.misfit || x.grouped && x.places == 0 && !thousands:
	case x.places == 0 && !x.beyondInt:
		return expr.IntType
	case x.scientific && (x.places == 0 || digits > expr.MaxPrecision) && x.significant <= floatDigits && max(x.whole, x.places) < 300:
		return expr.FloatType
	case x.places > 0 && digits <= quickDigits-3: // room for larger values in a later file
		return expr.DecimalType(quickDigits, x.places)
	case x.places > 0 && digits <= expr.MaxPrecision:
		return expr.DecimalType(expr.MaxPrecision, x.places)
	}
	return expr.TextType
}

// CommonTypes returns the types that fit all of several files with the same columns, each in its own spelling.
func CommonTypes(files []*Guesser) []expr.Type {
	common := make([]expr.Type, len(files[0].guesses))
	for _, file := range files {
		for i, t := range file.types() {
			if file.guesses[i].values > 0 {
				common[i] = commonType(common[i], t)
			}
		}
	}
	for i := range common {
		if common[i].Kind == expr.Untyped {
			common[i] = expr.TextType
		}
	}
	return common
}

func commonType(a, b expr.Type) expr.Type {
	if a != b && a.IsTime() && b.IsTime() {
		return expr.TimestampType
	}
	if wide, ok := expr.Widen(a, b); ok && (wide.Kind != expr.Float || a == b || a.Kind == expr.Untyped) {
		return wide
	}
	return expr.TextType
}

// types returns the guesses. A column that could be read in two ways stays text.
func (g *Guesser) types() []expr.Type {
	columns := g.survey.columns
	for i := range columns {
		columns[i].Type = g.guesses[i].kind(&g.survey.evidence[i])
	}
	// A column that turns out to be text no longer speaks for the file's decimal mark, so go round until none does.
	types := make([]expr.Type, len(columns))
	for again := true; again; {
		again = false
		for i := range columns {
			if types[i] = columns[i].Type; types[i].IsNumber() {
				types[i] = g.numberType(i)
				if columns[i].Type.Kind == expr.Float && types[i].Kind != expr.Decimal && types[i].Kind != expr.Float {
					columns[i].Type, again = types[i], true
				}
			}
		}
	}
	return types
}

// kind gives float for every column of numbers.
func (g *guess) kind(e *evidence) expr.Type {
	inDoubt := e.order() == Unknown && e.dateDoubts.count+e.dayFirst.count > 0
	switch {
	case g.values == 0 || g.emptyText && g.unquoted:
	case !g.noDate && !inDoubt && g.hasClock:
		return expr.TimestampType
	case !g.noDate && !inDoubt:
		return expr.DateType
	case g.onlyStrings:
	case !g.noBool:
		return expr.BoolType
	case !g.noNumber:
		return expr.FloatType
	}
	return expr.TextType
}

func (g *Guesser) numberType(i int) expr.Type {
	spelling, err := g.survey.Spelling(i, true)
	e := &g.survey.evidence[i]
	thousands := e.points+e.commas == 0 && spelling.Mark != 0 && e.pointDoubts.count+e.commaDoubts.count > 0
	switch {
	case err != nil:
		return expr.TextType
	case spelling.Mark != ',':
		return g.guesses[i].withPoint.numberType(thousands)
	case g.survey.habit == Points && g.survey.columns[i].Mark == 0 && e.commas > 0: // "1,2" may be a list
		return expr.TextType
	}
	return g.guesses[i].withComma.numberType(thousands)
}

// IsValue reports whether text looks like a number or a date rather than a name.
func IsValue(text string) bool {
	text = strings.TrimSpace(text)
	n := splitNumeral(text)
	_, _, point := n.digits('.')
	_, _, comma := n.digits(',')
	_, date := scanStamp(text)
	return point || comma || date
}
