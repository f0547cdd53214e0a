package pnml

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// assignment holds the value of each variable, by its number.
type assignment []int

// item is some tokens of one colour.
type item struct{ value, count int }

// tooMany is more tokens than a place can count. Arithmetic stops there instead of wrapping.
const tooMany = math.MaxInt32 + 1

func times(a, b int) int { return int(min(uint64(a)*uint64(b), tooMany)) }

// term is a compiled expression: one value, or else a multiset.
type term struct {
	sort      *sort
	value     func(assignment) int
	bag       func(assignment) []item // by ascending value, with no count of 0
	variables []*variable
	cost      int // the operands that evaluating it visits

	text    string
	binding precedence

	// What a search for bindings can see of its shape.
	variable   *variable // it is this variable, moved on by shift
	shift      int
	components []*term // it is a tuple of these
	includes   []*term // its multiset has at least one copy of each of these
	conjuncts  []*term // it is true when all of these are
	equates    []*term // it is true when these two are equal
}

// precedence is how loosely the text of a term holds together.
type precedence int

const (
	atom precedence = iota
	multiple
	sum
	comparison
	conjunction
	disjunction
)

// maxText keeps the text of a huge term from filling a view.
const maxText = 2000

// derive starts a term over operands.
func derive(of *sort, text string, operands ...*term) *term {
	if len(text) > maxText {
		text = strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	t := &term{sort: of, text: text}
	for _, operand := range operands {
		t.variables, t.cost = union(t.variables, operand.variables), t.cost+operand.cost+1
	}
	return t
}

func infix(of *sort, operator string, binding precedence, operands ...*term) *term {
	texts := make([]string, len(operands))
	for i, operand := range operands {
		texts[i] = operand.within(binding)
	}
	t := derive(of, strings.Join(texts, " "+operator+" "), operands...)
	t.binding = binding
	return t
}

func union(variables, more []*variable) []*variable {
	for _, v := range more {
		if !slices.Contains(variables, v) {
			variables = append(variables, v)
		}
	}
	return variables
}

// within is the text as an operand of an operator.
func (t *term) within(outer precedence) string {
	if t.binding >= outer {
		return "(" + t.text + ")"
	}
	return t.text
}

func call(name string, arguments ...*term) string {
	texts := make([]string, len(arguments))
	for i, argument := range arguments {
		texts[i] = argument.text
	}
	return name + "(" + strings.Join(texts, ",") + ")"
}

func constant(of *sort, value int) *term {
	return &term{sort: of, text: of.text(value), value: func(assignment) int { return value }}
}

func variableTerm(v *variable) *term {
	return &term{sort: v.sort, text: v.name, variables: []*variable{v}, variable: v, value: func(a assignment) int { return a[v.number] }}
}

// evaluate returns the term as a multiset, which the caller may change.
func (t *term) evaluate(a assignment) []item {
	if t.value != nil {
		return []item{{t.value(a), 1}}
	}
	return t.bag(a)
}

func countOf(items []item, value int) int {
	if i, found := slices.BinarySearchFunc(items, value, func(it item, value int) int { return cmp.Compare(it.value, value) }); found {
		return items[i].count
	}
	return 0
}

func contains(whole, part []item) bool {
	return !slices.ContainsFunc(part, func(it item) bool { return countOf(whole, it.value) < it.count })
}

// normal sorts items, joins those of one colour, and drops those with no tokens.
func normal(items []item) []item {
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.value, b.value) })
	merged := items[:0]
	for _, it := range items {
		switch last := len(merged) - 1; {
		case it.count <= 0:
		case last >= 0 && merged[last].value == it.value:
			merged[last].count = min(merged[last].count+it.count, tooMany)
		default:
			merged = append(merged, it)
		}
	}
	return merged
}
