package formula

import "millrace/internal/expr"

func (t *translator) arithmetic(op string, a, b value) value {
	switch {
	case a.isTime() && b.isTime() && op == "-":
		return t.compose(expr.Float, "(CAST(date_diff('second', %s, %s) AS float) / 86400)", t.time(b), t.time(a))
	case a.isTime() && (op == "+" || op == "-"):
		return t.shift(a, op, b)
	case b.isTime() && op == "+":
		return t.shift(b, op, a)
	case op == "^":
		return t.compose(expr.Float, "power(%s, %s)", t.number(a), t.number(b))
	case op == "/":
		return t.compose(expr.Float, "(%s / %s)", t.float(a), t.number(b))
	}
	a, b = t.number(a), t.number(b)
	return t.compose(widest(a, b), "(%s "+op+" %s)", a, b)
}

// shift moves a date by a number of days.
func (t *translator) shift(date value, sign string, days value) value {
	if sign == "+" {
		sign = ""
	}
	if days = t.number(days); days.kind == expr.Int {
		return t.compose(date.kind, "date_add('day', "+sign+"%s, %s)", days, t.time(date))
	}
	return t.compose(expr.Timestamp, "date_add('second', CAST("+sign+"%s * 86400 AS int), %s)", days, t.time(date))
}

func (t *translator) compare(op string, a, b value) value {
	a, b = t.settled(a), t.settled(b)
	if a.kind == expr.Untyped {
		a.kind = b.kind
	}
	if b.kind == expr.Untyped {
		b.kind = a.kind
	}
	equality := op == "=" || op == "<>"
	switch {
	case a.isNumber() && b.isNumber():
		a, b = t.number(a), t.number(b)
	case a.isTime() && b.isTime():
		a, b = t.time(a), t.time(b)
	case a.kind == expr.Bool && b.kind == expr.Bool:
		a, b = t.truth(a), t.truth(b)
	case a.kind == expr.Text && b.kind == expr.Text && t.Hop:
		a, b = t.compose(expr.Text, "lower(%s)", t.text(a)), t.compose(expr.Text, "lower(%s)", t.text(b))
	case a.kind == expr.Text && b.kind == expr.Text,
		!t.Hop && equality && min(a.kind, b.kind) == expr.Int && max(a.kind, b.kind) == expr.Text:
		if a.kind != b.kind {
			t.differ("a number and a text are compared as text, so 7 is not equal to 07")
		}
		a, b = t.text(a), t.text(b)
	default:
		return t.fail("it compares a %s with a %s", a.kind, b.kind)
	}
	return t.compose(expr.Bool, "(%s "+op+" %s)", a, b)
}
