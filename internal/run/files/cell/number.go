package cell

import (
	"strconv"
	"strings"

	"millrace/internal/expr"
)

// quickDigits is the most digits that always fit in 64 bits.
const quickDigits = 18

var powersOfTen = func() (powers [quickDigits + 1]int64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = powers[i-1] * 10
	}
	return powers
}()

// quickInt reads the usual spelling of an int: a minus sign perhaps, and digits without a leading zero.
func quickInt(text string) (n int64, ok bool) {
	negative := text != "" && text[0] == '-'
	if negative {
		text = text[1:]
	}
	if text == "" || len(text) > quickDigits || text[0] == '0' && len(text) > 1 {
		return 0, false
	}
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + int64(digit)
	}
	if negative {
		n = -n
	}
	return n, true
}

// plainNumber reads up to quickDigits digits around one mark, without a leading zero.
func plainNumber(text string, mark byte) (n int64, whole, places int, ok bool) {
	negative := text != "" && text[0] == '-'
	if negative {
		text = text[1:]
	}
	if text == "" || len(text) > quickDigits {
		return 0, 0, 0, false
	}
	whole = len(text)
	for i := range len(text) {
		switch digit := text[i] - '0'; {
		case digit <= 9:
			n = n*10 + int64(digit)
		case text[i] == mark && whole == len(text):
			whole, places = i, len(text)-i-1
		default:
			return 0, 0, 0, false
		}
	}
	if negative {
		n = -n
	}
	return n, whole, places, whole == 1 || whole > 1 && text[0] != '0'
}

// plain is plainNumber for a value that the column's spelling leaves in no doubt.
func (c *Column) plain(text string) (n int64, whole, places int, ok bool) {
	if c.Mark != 0 {
		return plainNumber(text, c.Mark)
	}
	n, whole, places, ok = plainNumber(text, '.')
	return n, whole, places, ok && (places != 3 || c.PointLikely)
}

func (c *Column) quickDecimal(text string) (unscaled int64, ok bool) {
	n, whole, places, ok := c.plain(text)
	scale := int(c.Type.Scale)
	if !ok || places > scale || whole+scale > quickDigits {
		return 0, false
	}
	n *= powersOfTen[scale-places]
	return n, whole+scale <= int(c.Type.Precision) || max(n, -n) < powersOfTen[c.Type.Precision]
}

// quickNumber reads a number in its usual spelling, or gives NULL.
func (c *Column) quickNumber(text string) expr.Value {
	switch c.Type.Kind {
	case expr.Int:
		if n, ok := quickInt(text); ok {
			return expr.IntValue(n)
		}
	case expr.Decimal:
		if n, ok := c.quickDecimal(text); ok {
			return expr.DecimalValue(n, c.Type.Scale)
		}
	default:
		// Both numbers are exact as floats, so their quotient is the nearest float.
		if n, whole, places, ok := c.plain(text); ok && whole+places <= 15 {
			return expr.FloatValue(float64(n) / float64(powersOfTen[places]))
		}
	}
	return expr.Null
}

func (c *Column) number(text string, form Form) (expr.Value, string) {
	if value := c.quickNumber(text); !value.IsNull() {
		return value, ""
	}
	n := splitNumeral(text)
	if c.Guessed && n.isCode() {
		return expr.Null, "would lose its first character as a number; declare the store's columns, with this one as text"
	}
	mark := c.Mark
	shown, doubtful := n.marks()
	switch {
	case form == Number:
		mark = '.'
	case mark != 0:
	case doubtful == 0:
		mark = max(shown, ',') // without any mark either will do
	default:
		spelling := c.Spelling
		if c.Settle != nil && !spelling.resolves(doubtful) {
			spelling = c.Settle()
		}
		if !spelling.resolves(doubtful) {
			return expr.Null, numberDoubt
		}
		if mark = spelling.Mark; mark == 0 {
			mark = '.'
		}
	}
	whole, fraction, ok := n.digits(mark)
	switch {
	case !ok && shown != 0:
		return expr.Null, "is not a number with " + markNames[mark] + " as its decimal mark"
	case !ok:
		return expr.Null, ""
	}
	return n.value(whole, fraction, c.Type), ""
}

const numberDoubt = `could have three decimal places or a thousands separator; give the store decimal: "." or decimal: ","`

var markNames = map[byte]string{'.': "a point", ',': "a comma"}

// numeral is a number taken apart as far as is possible without knowing its decimal mark.
type numeral struct {
	body       string
	exponent   int
	negative   bool
	scientific bool
	unusual    bool // it has a plus sign, brackets or a trailing minus
}

func splitNumeral(text string) numeral {
	var n numeral
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		text, n.negative = rest, true
	} else if rest, ok := strings.CutPrefix(text, "\u2212"); ok {
		text, n.negative = rest, true
	} else if rest, ok := strings.CutPrefix(text, "+"); ok {
		text, n.unusual = rest, true
	} else if rest, ok := strings.CutSuffix(text, "-"); ok {
		text, n.negative, n.unusual = rest, true, true
	} else if len(text) > 2 && text[0] == '(' && text[len(text)-1] == ')' {
		text, n.negative, n.unusual = text[1:len(text)-1], true, true
	}
	if at := strings.IndexAny(text, "eE"); at > 0 && len(text)-at <= len("e+308") {
		if exponent, err := strconv.Atoi(text[at+1:]); err == nil {
			text, n.exponent, n.scientific = text[:at], exponent, true
		}
	}
	n.body = text
	return n
}

// isCode reports whether the text is more likely an id or a telephone number than a quantity.
func (n numeral) isCode() bool {
	return n.unusual || len(n.body) > 1 && n.body[0] == '0' && isDigit(n.body[1])
}

// marks gives the decimal mark that the numeral proves, or else the mark in it that could also group thousands.
func (n numeral) marks() (shown, doubtful byte) {
	at := strings.IndexAny(n.body, ".,")
	if at < 0 {
		return 0, 0
	}
	_, _, point := n.digits('.')
	_, _, comma := n.digits(',')
	switch {
	case point && comma:
		return 0, n.body[at]
	case point:
		return '.', 0
	case comma:
		return ',', 0
	}
	return 0, 0
}

// digits gives the digits on either side of the mark. Groups must be whole thousands.
func (n numeral) digits(mark byte) (whole, fraction string, ok bool) {
	whole = n.body
	if at := strings.IndexByte(whole, mark); at >= 0 {
		whole, fraction = whole[:at], whole[at+1:]
	}
	lead := leadingDigits(whole)
	switch {
	case leadingDigits(fraction) < len(fraction) || lead+len(fraction) == 0:
		return "", "", false
	case lead == len(whole):
		return whole, fraction, true
	case lead == 0 || lead > 3 || whole[0] == '0' || n.scientific:
		return "", "", false
	}
	for _, separator := range [...]string{",", ".", " ", "\u00a0", "\u202f", "'", "\u2019"} {
		rest := whole[lead:]
		for strings.HasPrefix(rest, separator) && leadingDigits(rest[len(separator):]) == 3 {
			rest = rest[len(separator)+3:]
		}
		if rest == "" {
			return strings.ReplaceAll(whole, separator, ""), fraction, true
		}
	}
	return "", "", false
}

// shifted moves the decimal mark by the exponent.
func (n numeral) shifted(whole, fraction string) (string, string) {
	if n.exponent == 0 {
		return whole, fraction
	}
	all, at := whole+fraction, len(whole)+n.exponent
	switch {
	case at < 0:
		return "", strings.Repeat("0", -at) + all
	case at > len(all):
		return all + strings.Repeat("0", at-len(all)), ""
	}
	return all[:at], all[at:]
}

func (n numeral) value(whole, fraction string, t expr.Type) expr.Value {
	whole, fraction = n.shifted(whole, fraction)
	text := "0" + whole + "." + fraction
	if n.negative {
		text = "-" + text
	}
	if t.Kind == expr.Float {
		f, _ := strconv.ParseFloat(text, 64) // an overflow gives an infinity, and that gives NULL
		return expr.FloatValue(f)
	}
	if t.Kind == expr.Int && strings.Trim(fraction, "0") == "" {
		text = text[:len(text)-len(fraction)-1]
	}
	value, _ := expr.ParseValue(text, t)
	return value
}

func leadingDigits(text string) int {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return i
		}
	}
	return len(text)
}
