package formula

import (
	"fmt"

	"millrace/internal/expr"
)

var spelling = map[string]string{"||": "OR", "&&": "AND", "==": "=", "!=": "<>", "%": "%%"}

func (s Scope) combine(symbol string, a, b Term) (Term, error) {
	ours, respelt := spelling[symbol]
	if !respelt {
		ours = symbol
	}
	pattern := "%s " + ours + " %s"
	switch symbol {
	case "&", "|", "^":
		return Term{}, fmt.Errorf("there is no bitwise %s", symbol)
	case "||", "&&":
		return operation(expr.BoolType, pattern, a, b), nil
	case "<", ">", "<=", ">=", "==", "!=":
		return s.compare(pattern, symbol != "==" && symbol != "!=", a, b)
	}
	if symbol == "+" && a.Type.Kind == expr.Text && b.Type.Kind == expr.Text {
		return joined(a, b), nil
	}
	t, err := either(a, b)
	if err != nil || !t.IsNumber() {
		return Term{}, fmt.Errorf("there is no %s %s %s", a.Type, symbol, b.Type)
	}
	switch {
	case symbol == "/" && t.Kind == expr.Int:
		return call(expr.IntType, "div(%s, %s)", a, b), nil
	case symbol == "/" && t.Kind == expr.Decimal:
		s.Differs("A decimal quotient has 6 to 12 places, so its last digits may differ from those of SSIS.")
		t.Type = expr.DecimalType(expr.MaxPrecision, 12)
	case symbol == "*" && t.Kind == expr.Decimal:
		t.Type = expr.DecimalType(expr.MaxPrecision, int(a.Type.Scale)+int(b.Type.Scale))
	case t.Kind == expr.Decimal:
		t.Type = expr.DecimalType(expr.MaxPrecision, int(t.Scale))
	}
	result := operation(t.Type, pattern, a, b)
	result.Type = t
	return result, nil
}

func (s Scope) compare(pattern string, orders bool, a, b Term) (_ Term, err error) {
	switch {
	case a.Type.IsTime() && b.Type.Kind == expr.Text:
		b, err = s.Cast(b, a.Type)
	case b.Type.IsTime() && a.Type.Kind == expr.Text:
		a, err = s.Cast(a, b.Type)
	case orders && a.Type.Kind == expr.Text:
		s.Differs("Text is ordered by code point, where SSIS follows its locale.")
	}
	return operation(expr.BoolType, pattern, a, b), err
}

func joined(a, b Term) Term {
	a.compound = false // the only operator that gives text is ||, which needs no brackets on its left
	both := operation(expr.TextType, "%s || %s", a, b)
	if a.Type.Size > 0 && b.Type.Size > 0 {
		both.Type.Size = a.Type.Size + b.Type.Size
	}
	if a.HasTemplate && b.HasTemplate {
		both.Template, both.HasTemplate, both.Constant = a.Template+b.Template, true, a.Constant && b.Constant
	}
	return both
}

// choose translates "condition ? yes : no", which is NULL when the condition is.
func choose(condition, yes, no Term) (Term, error) {
	t, err := either(yes, no)
	pattern := "CASE %s WHEN true THEN %s WHEN false THEN %s END"
	if condition.NotNull {
		pattern = "CASE WHEN %s THEN %s ELSE %s END"
	}
	chosen := call(t.Type, pattern, condition, yes, no)
	chosen.Type = t
	return chosen, err
}
