package kettle

import (
	"cmp"
	"fmt"
	"strings"

	"millrace/internal/expr"
)

// numberMask is a Java number mask, taken apart.
type numberMask struct {
	prefix, suffix                 string
	negativePrefix, negativeSuffix string
	wholeDigits                    int // the fewest
	fewestPlaces, mostPlaces       int
	groupSize                      int
	percent, scientific            bool
}

// numberPattern is the column's mask, or the one that Kettle makes of its type and length.
func (c column) numberPattern() string {
	zeros := func(n int) string { return strings.Repeat("0", min(max(n, 0), expr.MaxPrecision)) }
	digits := zeros(c.length)
	switch {
	case c.mask != "":
		return c.mask
	case c.length < 1 && c.typ.Kind == expr.Int:
		return "0"
	case c.length < 1 && c.typ.Kind == expr.Float:
		return "0.0#########"
	case c.length < 1:
		return "0.0###################"
	case c.typ.Kind == expr.Int:
	case c.precision < 0:
		digits += ".00"
	default:
		digits = zeros(c.length-c.precision) + "." + zeros(c.precision)
	}
	return " " + digits + ";-" + digits
}

// cutMask parts one side of a mask into its digits and the text around them.
func cutMask(side, currency string) (prefix, digits, suffix string) {
	quoted := false
	for _, r := range side {
		text := string(r)
		switch {
		case r == '\'':
			quoted = !quoted
			continue
		case !quoted && suffix == "" && (strings.ContainsRune("#0,.", r) || r == 'E' && digits != ""):
			digits += text
			continue
		case !quoted && r == '¤':
			text = currency
		}
		if digits == "" {
			prefix += text
		} else {
			suffix += text
		}
	}
	return prefix, digits, suffix
}

func (s *step) numberMask(c column) numberMask {
	positive, negative, _ := strings.Cut(s.fixed(c.numberPattern()), ";")
	var m numberMask
	var digits string
	m.prefix, digits, m.suffix = cutMask(positive, c.currency)
	m.negativePrefix, _, m.negativeSuffix = cutMask(negative, c.currency)
	if negative == "" || m.negativePrefix == m.prefix && m.negativeSuffix == m.suffix {
		m.negativePrefix, m.negativeSuffix = "-"+m.prefix, m.suffix
	}
	if digits == "" {
		s.refuse("the number mask %s has no digits", positive)
	}
	m.percent = strings.Contains(m.prefix+m.suffix, "%") && !strings.Contains(positive, "'%")
	digits, _, m.scientific = strings.Cut(digits, "E")
	whole, places, pointed := strings.Cut(digits, ".")
	m.wholeDigits, m.fewestPlaces, m.mostPlaces = strings.Count(whole, "0"), strings.Count(places, "0"), min(len(places), 20)
	if pointed && !strings.Contains(digits, "0") { // Java takes the # next to the point for a 0
		if whole != "" {
			m.wholeDigits = 1
		} else {
			m.fewestPlaces = 1
		}
	}
	if at := strings.LastIndex(whole, ","); at >= 0 {
		m.groupSize = len(whole) - at - 1
	}
	return m
}

// isBare reports whether nothing but digits, marks and a minus is written.
func (m numberMask) isBare() bool {
	return strings.TrimSpace(m.prefix+m.suffix+m.negativeSuffix) == "" && strings.TrimSpace(m.negativePrefix) == "-"
}

func (c column) marks() (decimal, group string) {
	first := func(text string) string { return string([]rune(text)[:1]) }
	return first(cmp.Or(c.decimal, ".")), first(cmp.Or(c.group, ","))
}

// readNumber is the expression that reads text with a number mask.
func (s *step) readNumber(text string, c column) string {
	m := s.numberMask(c)
	decimal, group := c.marks()
	without := func(text, part string) string {
		if part = strings.TrimSpace(part); part == "" {
			return text
		}
		return fmt.Sprintf("replace(%s, %s, '')", text, literal(part))
	}
	if m.negativePrefix != "-"+m.prefix && !m.isBare() {
		s.refuse("the mask %s has its own spelling of negative numbers", c.mask)
	}
	text = without(without(text, m.prefix), m.suffix)
	if m.groupSize > 0 && group != decimal {
		text = fmt.Sprintf("replace(%s, %s, '')", text, literal(group))
	}
	if decimal != "." {
		text = fmt.Sprintf("replace(%s, %s, '.')", text, literal(decimal))
	}
	text = emptyAsNull("trim(" + text + ")")
	exact := castTo(text, bigNumber)
	switch {
	case m.percent && c.typ.Kind == expr.Int:
		return castTo("trunc("+exact+" / 100)", c.typ)
	case m.percent:
		return "(" + castTo(text, c.typ) + " / 100)"
	case c.typ.Kind == expr.Int:
		return castTo("trunc("+exact+")", c.typ)
	}
	return castTo(text, c.typ)
}

// writeNumber is the expression that writes a number with its mask.
func (s *step) writeNumber(value string, c column) string {
	m := s.numberMask(c)
	if m.scientific {
		s.refuse("the mask %s writes an exponent", c.mask)
	}
	if c.typ.Kind == expr.Float && m.mostPlaces > 0 && m.mostPlaces < int(bigNumber.Scale) {
		s.differs("a Number that ends on a half, such as 2.675 to two places, may be rounded the other way: Java goes by its binary value")
	}
	if m.percent {
		value = "(" + value + " * 100)"
	}
	signed := m.prefix == "" && m.negativePrefix == "-" && m.suffix == m.negativeSuffix && m.wholeDigits <= 1 && m.groupSize == 0 &&
		(m.wholeDigits == 1 || m.mostPlaces == 0)
	size := value
	if !signed {
		size = "abs(" + value + ")"
	}
	text := m.digits(size, c.typ)
	if decimal, group := c.marks(); decimal != "." || group != "," && m.groupSize > 0 {
		text = fmt.Sprintf("translate(%s, '.,', %s)", text, literal(decimal+group))
	}
	bySign := func(positive, negative string) []string {
		switch {
		case positive != negative:
			return []string{fmt.Sprintf("CASE WHEN %s < 0 THEN %s ELSE %s END", value, literal(negative), literal(positive))}
		case positive != "":
			return []string{literal(positive)}
		}
		return nil
	}
	pieces := []string{text}
	if !signed {
		pieces = append(bySign(m.prefix, m.negativePrefix), text)
	}
	return joined(append(pieces, bySign(m.suffix, m.negativeSuffix)...))
}

// digits writes a number with a point and commas.
func (m numberMask) digits(value string, typ expr.Type) string {
	if typ.Kind != expr.Int && m.mostPlaces < int(bigNumber.Scale) {
		value = halfEven(value, typ, m.mostPlaces)
	}
	if typ.Kind != expr.Int || m.mostPlaces > 0 {
		value = castTo(value, expr.DecimalType(expr.MaxPrecision, m.mostPlaces))
	}
	text := castTo(value, expr.TextType)
	replace := func(pattern, with string) {
		text = fmt.Sprintf("regexp_replace(%s, %s, %s)", text, literal(pattern), literal(with))
	}
	if spare := m.mostPlaces - m.fewestPlaces; spare > 0 {
		replace(fmt.Sprintf("0{1,%d}$", spare), "")
		if m.fewestPlaces == 0 {
			text = "rtrim(" + text + ", '.')"
		}
	}
	if m.wholeDigits > 1 {
		text = literal(strings.Repeat("0", m.wholeDigits)) + " || " + text
		replace(fmt.Sprintf("^0*([0-9]{%d})", m.wholeDigits), `\1`)
	} else if m.wholeDigits == 0 && m.mostPlaces > 0 {
		replace(`^0\.`, ".")
	}
	for digits := m.groupSize; m.groupSize > 0 && digits < 19; digits += m.groupSize {
		replace(fmt.Sprintf("^([0-9]+)([0-9]{%d})", m.groupSize), `\1,\2`)
	}
	return text
}

// halfEven rounds as Java's masks do: a half goes to the even digit.
func halfEven(value string, typ expr.Type, places int) string {
	scaled := value
	if places > 0 {
		scaled += " * 1" + strings.Repeat("0", places)
	}
	if typ.Kind == expr.Float {
		value = castTo(value, expr.DecimalType(expr.MaxPrecision, 18))
	}
	return fmt.Sprintf("CASE WHEN abs(%s) %% 2 = 0.5 THEN trunc(%s, %d) ELSE round(%[2]s, %[3]d) END", scaled, value, places)
}
