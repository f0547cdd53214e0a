package formula

import (
	"regexp"
	"strings"

	"millrace/internal/expr"
)

var (
	numberToken = regexp.MustCompile(`^(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`)
	textToken   = regexp.MustCompile(`^"(?:[^"]|"")*"`)
	fieldToken  = regexp.MustCompile(`^\[[^\]]*\]`)
	nameToken   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9._]*`)
)

func (t *translator) skipSpace() { t.rest = strings.TrimSpace(t.rest) }

// take consumes the first of the symbols that comes next, and gives it.
func (t *translator) take(symbols ...string) string {
	t.skipSpace()
	for _, symbol := range symbols {
		if rest, ok := strings.CutPrefix(t.rest, symbol); ok {
			t.rest = rest
			return symbol
		}
	}
	return ""
}

func (t *translator) token(pattern *regexp.Regexp) string {
	t.skipSpace()
	found := pattern.FindString(t.rest)
	t.rest = t.rest[len(found):]
	return found
}

func (t *translator) unexpected() value {
	if t.rest == "" {
		return t.fail("it ends too soon")
	}
	return t.fail("it cannot be read from %.20q on", t.rest)
}

func (t *translator) chain(operand func() value, apply func(op string, a, b value) value, symbols ...string) value {
	v := operand()
	for op := t.take(symbols...); op != ""; op = t.take(symbols...) {
		v = apply(op, v, operand())
	}
	return v
}

func (t *translator) comparison() value {
	if t.depth++; t.depth > maxDepth {
		return t.fail("it is nested too deeply")
	}
	defer func() { t.depth-- }()
	return t.chain(t.concatenation, t.compare, "<>", "<=", ">=", "=", "<", ">")
}

func (t *translator) concatenation() value {
	return t.chain(t.sum, func(_ string, a, b value) value {
		return t.compose(expr.Text, "(%s || %s)", t.text(a), t.text(b))
	}, "&")
}

func (t *translator) sum() value { return t.chain(t.product, t.arithmetic, "+", "-") }

func (t *translator) product() value { return t.chain(t.power, t.arithmetic, "*", "/") }

func (t *translator) power() value { return t.chain(t.signed, t.arithmetic, "^") }

// signed binds tighter than a power, as in every spreadsheet: -2^2 is 4.
func (t *translator) signed() value {
	negative := false
	for sign := t.take("-", "+"); sign != ""; sign = t.take("-", "+") {
		negative = negative != (sign == "-")
	}
	v := t.primary()
	for t.take("%") != "" {
		v = t.arithmetic("/", v, value{sql: "100", kind: expr.Int})
	}
	if negative {
		v = t.number(v)
		return t.compose(v.kind, "(-%s)", v)
	}
	return v
}

func (t *translator) primary() value {
	if t.take("(") != "" {
		v := t.comparison()
		if t.take(")") == "" {
			return t.unexpected()
		}
		return v
	}
	if number := t.token(numberToken); number != "" {
		return numberConstant(number)
	}
	if text := t.token(textToken); text != "" {
		text = strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
		if t.Text != nil && strings.Contains(text, "${") {
			return value{sql: "(" + t.Text(text) + ")", kind: expr.Text}
		}
		return value{sql: quote(text), kind: expr.Text}
	}
	if field := t.token(fieldToken); field != "" {
		column, of, ok := t.Field(field[1 : len(field)-1])
		if !ok {
			return t.fail("no field %s comes in", field)
		}
		return value{sql: expr.QuoteName(column), kind: of.Kind, nullable: true}
	}
	if name := t.token(nameToken); name != "" {
		return t.call(strings.ToUpper(name))
	}
	return t.unexpected()
}

func numberConstant(number string) value {
	switch {
	case strings.ContainsAny(number, "eE"):
		return value{sql: "CAST('" + number + "' AS float)", kind: expr.Float}
	case strings.Contains(number, "."):
		return value{sql: number, kind: expr.Decimal}
	}
	return value{sql: number, kind: expr.Int}
}

func (t *translator) call(name string) value {
	var args []value
	if t.take("(") == "" {
		if name != "TRUE" && name != "FALSE" {
			return t.fail("%s is neither a field nor a call", name)
		}
	} else if t.take(")") == "" {
		separator := ";"
		if t.Hop {
			separator = ","
		}
		for more := true; more; more = t.take(separator) != "" {
			args = append(args, t.comparison())
		}
		if t.take(")") == "" {
			return t.unexpected()
		}
	}
	return t.apply(name, args)
}
