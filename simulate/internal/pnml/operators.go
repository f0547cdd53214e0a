package pnml

import (
	"cmp"
	"slices"
)

type builder func(e *element, operands []*term) (*term, error)

type operator struct {
	least, most int  // operands; a most of 0 is no limit
	keepsSort   bool // its operands have the sort of its result, but for a multiplicity
	build       builder
}

var (
	less    = operator{2, 2, false, order("<", -1, -1)}
	atMost  = operator{2, 2, false, order("<=", -1, 0)}
	greater = operator{2, 2, false, order(">", 1, 1)}
	atLeast = operator{2, 2, false, order(">=", 0, 1)}
)

// operators holds, by tag, those whose children are all operands.
var operators = map[string]operator{
	"tuple":         {0, 0, false, tuple},
	"numberof":      {1, 0, true, scale},
	"scalarproduct": {2, 2, true, scale},
	"add":           {1, 0, true, add},
	"subtract":      {1, 0, true, subtract},
	"cardinality":   {1, 1, false, cardinality},
	"cardinalityof": {2, 2, false, cardinalityOf},
	"contains":      {2, 2, false, containment},
	"successor":     {1, 1, true, neighbour("succ", 1)},
	"predecessor":   {1, 1, true, neighbour("pred", -1)},
	"and":           {1, 0, false, and},
	"or":            {1, 0, false, or},
	"not":           {1, 1, false, not},
	"imply":         {2, 2, false, imply},
	"equality":      {2, 2, false, equality("=", true)},
	"inequality":    {2, 2, false, equality("<>", false)},

	"lessthan": less, "lt": less, "ltp": less, "lessthanorequal": atMost, "leq": atMost,
	"greaterthan": greater, "gt": greater, "gtp": greater, "greaterthanorequal": atLeast, "geq": atLeast,
}

func number(truth bool) int {
	if truth {
		return 1
	}
	return 0
}

// neighbour goes round at the ends of any ordered sort, since tools write it for ranges too.
func neighbour(name string, step int) builder {
	return func(e *element, operands []*term) (*term, error) {
		operand, of := operands[0], operands[0].sort
		if err := expectValues(e, of, operand); err != nil {
			return nil, err
		}
		if of.kind != enumeration && of.kind != intRange {
			return nil, e.fault("%s has no %s, as %s has no order", operand.text, e.tag, of)
		}
		t := derive(of, call(name, operand), operand)
		t.variable, t.shift = operand.variable, (operand.shift+step+of.size)%of.size
		t.value = func(a assignment) int { return (operand.value(a) + step + of.size) % of.size }
		return t, nil
	}
}

// checkComparable lets numbers be compared whatever their ranges are.
func checkComparable(e *element, left, right *term) error {
	isNumber := func(t *term) bool { return t.value != nil && (t.sort.kind == intRange || t.sort.kind == numberKind) }
	if isNumber(left) && isNumber(right) {
		return nil
	}
	return expect(e, left.sort, right)
}

func order(symbol string, lowest, highest int) builder {
	return func(e *element, operands []*term) (*term, error) {
		left, right := operands[0], operands[1]
		if err := cmp.Or(checkComparable(e, left, right), expectValues(e, left.sort, left), expectValues(e, right.sort, right)); err != nil {
			return nil, err
		}
		if left.sort.kind == product {
			return nil, e.fault("<%s> cannot compare tuples", e.tag)
		}
		t := infix(boolSort, symbol, comparison, left, right)
		t.value = func(a assignment) int {
			sign := cmp.Compare(left.sort.start+left.value(a), right.sort.start+right.value(a))
			return number(lowest <= sign && sign <= highest)
		}
		return t, nil
	}
}

func equality(symbol string, wanted bool) builder {
	return func(e *element, operands []*term) (*term, error) {
		left, right := operands[0], operands[1]
		t := infix(boolSort, symbol, comparison, left, right)
		if left.value == nil || right.value == nil {
			t.value = func(a assignment) int { return number(slices.Equal(left.evaluate(a), right.evaluate(a)) == wanted) }
			return t, expect(e, left.sort, right)
		}
		t.value = func(a assignment) int {
			return number((left.sort.start+left.value(a) == right.sort.start+right.value(a)) == wanted)
		}
		if wanted && left.sort.same(right.sort) {
			t.equates = operands
		}
		return t, checkComparable(e, left, right)
	}
}

// connective is true or false, as decisive says, as soon as one operand is.
func connective(e *element, word string, binding precedence, decisive int, operands []*term) (*term, error) {
	if len(operands) == 1 {
		return operands[0], expectValues(e, boolSort, operands...)
	}
	t := infix(boolSort, word, binding, operands...)
	t.value = func(a assignment) int {
		for _, operand := range operands {
			if operand.value(a) == decisive {
				return decisive
			}
		}
		return 1 - decisive
	}
	return t, expectValues(e, boolSort, operands...)
}

func and(e *element, operands []*term) (*term, error) {
	var flat []*term
	for _, operand := range operands {
		flat = append(flat, operand.conditions()...)
	}
	t, err := connective(e, "andalso", conjunction, 0, flat)
	if len(flat) > 1 {
		t.conjuncts = flat
	}
	return t, err
}

func (t *term) conditions() []*term {
	if t.conjuncts != nil {
		return t.conjuncts
	}
	return []*term{t}
}

func or(e *element, operands []*term) (*term, error) {
	return connective(e, "orelse", disjunction, 1, operands)
}

func not(e *element, operands []*term) (*term, error) {
	t := derive(boolSort, call("not", operands...), operands...)
	t.value = func(a assignment) int { return 1 - operands[0].value(a) }
	return t, expectValues(e, boolSort, operands...)
}

func imply(e *element, operands []*term) (*term, error) {
	unless, err := not(e, operands[:1])
	if err != nil {
		return nil, err
	}
	return or(e, []*term{unless, operands[1]})
}
