package pnml

import (
	"cmp"
	"slices"
)

// selection is one token of each colour that is chosen.
func selection(of *sort, text string, chosen func(value int) bool) *term {
	return &term{sort: of, text: text, bag: func(assignment) (items []item) {
		for value := range of.size {
			if chosen(value) {
				items = append(items, item{value, 1})
			}
		}
		return items
	}}
}

func checkColours(e *element, operands ...*term) error {
	for _, operand := range operands {
		if operand.sort.kind == numberKind {
			return e.fault("%s is an unbounded integer, which is not supported as a colour", operand.text)
		}
	}
	return nil
}

// tuple with multisets among its components is their product.
func tuple(e *element, operands []*term) (*term, error) {
	if len(operands) == 1 {
		return operands[0], nil
	}
	parts := make([]*sort, len(operands))
	for i, operand := range operands {
		parts[i] = operand.sort
	}
	of, err := productOf(e, parts)
	if err := cmp.Or(checkColours(e, operands...), err); err != nil {
		return nil, err
	}
	t := derive(of, call("", operands...), operands...)
	t.components = operands
	if !slices.ContainsFunc(operands, func(operand *term) bool { return operand.value == nil }) {
		t.value = func(a assignment) (value int) {
			for _, operand := range operands {
				value = value*operand.sort.size + operand.value(a)
			}
			return value
		}
		return t, nil
	}
	t.bag = func(a assignment) []item {
		items := []item{{0, 1}}
		for _, operand := range operands {
			tails, longer := operand.evaluate(a), []item(nil)
			for _, head := range items {
				for _, tail := range tails {
					longer = append(longer, item{head.value*operand.sort.size + tail.value, times(head.count, tail.count)})
				}
			}
			items = longer
		}
		return items
	}
	return t, nil
}

// scale is a multiplicity and what it multiplies. Some tools leave out a multiplicity of 1, or list several terms.
func scale(e *element, operands []*term) (*term, error) {
	factor := constant(numberSort, 1)
	if len(operands) > 1 {
		factor, operands = operands[0], operands[1:]
	}
	operand, err := add(e, operands)
	if err := cmp.Or(err, expectValues(e, numberSort, factor)); err != nil {
		return nil, err
	}
	t := derive(operand.sort, factor.within(multiple)+"`"+operand.within(multiple), factor, operand)
	t.binding = multiple
	t.bag = func(a assignment) []item {
		n := factor.value(a)
		if n == 0 {
			return nil
		}
		items := operand.evaluate(a)
		for i := range items {
			items[i].count = times(items[i].count, n)
		}
		return items
	}
	if len(factor.variables) == 0 && factor.value(nil) > 0 {
		t.includes = []*term{operand}
	}
	return t, nil
}

func add(e *element, operands []*term) (*term, error) {
	of := operands[0].sort
	if err := cmp.Or(checkColours(e, operands...), expect(e, of, operands...)); err != nil || len(operands) == 1 {
		return operands[0], err
	}
	t := infix(of, "++", sum, operands...)
	t.includes = operands
	t.bag = func(a assignment) (items []item) {
		for _, operand := range operands {
			if items = append(items, operand.evaluate(a)...); len(items) > 2*of.size {
				items = normal(items)
			}
		}
		return normal(items)
	}
	return t, nil
}

// subtract takes away no more than there is.
func subtract(e *element, operands []*term) (*term, error) {
	t := infix(operands[0].sort, "--", sum, operands...)
	t.bag = func(a assignment) []item {
		items := operands[0].evaluate(a)
		for _, operand := range operands[1:] {
			taken := operand.evaluate(a)
			for i := range items {
				items[i].count -= countOf(taken, items[i].value)
			}
		}
		return normal(items)
	}
	return t, cmp.Or(checkColours(e, operands...), expect(e, t.sort, operands...))
}

func cardinality(_ *element, operands []*term) (*term, error) {
	t := derive(numberSort, call("size", operands...), operands...)
	t.value = func(a assignment) (n int) {
		for _, it := range operands[0].evaluate(a) {
			n = min(n+it.count, tooMany)
		}
		return n
	}
	return t, nil
}

func cardinalityOf(e *element, operands []*term) (*term, error) {
	bag, colour := operands[0], operands[1]
	if colour.value == nil {
		bag, colour = colour, bag
	}
	t := derive(numberSort, call("cf", colour, bag), operands...)
	t.value = func(a assignment) int { return countOf(bag.evaluate(a), colour.value(a)) }
	return t, expectValues(e, bag.sort, colour)
}

func containment(e *element, operands []*term) (*term, error) {
	t := infix(boolSort, ">>=", comparison, operands...)
	t.value = func(a assignment) int { return number(contains(operands[0].evaluate(a), operands[1].evaluate(a))) }
	return t, expect(e, operands[0].sort, operands[1])
}
