package pnml

import (
	"strconv"
	"strings"

	"millrace/internal/words"
)

// maxExpanded bounds the terms that named operators unfold to, as each may call the one before it twice.
const maxExpanded = 500_000

// term compiles an expression. The sort that its context expects, if known, only settles what a file leaves open.
func (s *scope) term(e *element, expected *sort) (*term, error) {
	if s.arguments != nil {
		if s.expanded++; s.expanded > maxExpanded {
			return nil, e.fault("the named operators unfold to more than the limit of %d terms", maxExpanded)
		}
	}
	switch e.tag {
	case "subterm":
		if len(e.children) != 1 {
			return nil, e.fault("<subterm> must hold one term")
		}
		return s.term(e.first(), expected)
	case "variable":
		return s.variableUse(e)
	case "useroperator":
		return s.userOperator(e, expected)
	case "dotconstant", "booleanconstant", "numberconstant", "finiteintrangeconstant":
		return literal(e, expected)
	case "all", "empty":
		of, err := s.sortIn(e)
		if err != nil {
			return nil, err
		}
		if e.tag == "all" {
			return selection(of, of.String()+".all()", func(int) bool { return true }), nil
		}
		return &term{sort: of, text: "empty", bag: func(assignment) []item { return nil }}, nil
	case "partitionelementof":
		return s.classOf(e)
	}
	op, known := operators[e.tag]
	if !known {
		return nil, unsupported(e, "operator")
	}
	operands, err := s.operands(e, expected)
	if err != nil {
		return nil, err
	}
	if len(operands) < op.least || op.most > 0 && len(operands) > op.most {
		return nil, e.fault("<%s> cannot have %s", e.tag, words.Count(len(operands), "operand"))
	}
	t, err := op.build(e, operands)
	if err == nil && t.cost > maxExpanded {
		return nil, e.fault("this expression unfolds to more than the limit of %d terms", maxExpanded)
	}
	return t, err
}

func (s *scope) operands(e *element, expected *sort) ([]*term, error) {
	operands := make([]*term, len(e.children))
	for i, c := range e.children {
		var own *sort
		switch {
		case expected == nil:
		case e.tag == "tuple" && len(e.children) > 1:
			if len(expected.parts) == len(e.children) {
				own = expected.parts[i]
			}
		case e.tag == "tuple" || operators[e.tag].keepsSort:
			own = expected
		}
		var err error
		if operands[i], err = s.term(c, own); err != nil {
			return nil, err
		}
	}
	return operands, nil
}

func (s *scope) variableUse(e *element) (*term, error) {
	if argument := s.arguments[e.attribute("refvariable")]; argument != nil {
		return argument, nil
	}
	declaration, err := s.find(e, "refvariable", "variable", "variabledecl")
	if err != nil {
		return nil, err
	}
	v, err := s.variable(declaration)
	if err != nil {
		return nil, err
	}
	return variableTerm(v), nil
}

func (s *scope) userOperator(e *element, expected *sort) (*term, error) {
	target, err := s.find(e, "declaration", "constant or operator", "feconstant", "partitionelement", "namedoperator")
	if err != nil {
		return nil, err
	}
	if target.tag != "namedoperator" {
		return s.namedConstant(target, expected)
	}
	arguments, err := s.operands(e, nil)
	if err != nil {
		return nil, err
	}
	body, err := s.expand(e, target, arguments)
	if err != nil {
		return nil, err
	}
	named := *body
	if named.text, named.binding = target.name(), atom; len(arguments) > 0 {
		named.text = derive(nil, call(target.name(), arguments...)).text
	}
	return &named, nil
}

func (s *scope) namedConstant(e *element, expected *sort) (*term, error) {
	of, err := s.namedSort(s.owners[e])
	if err != nil {
		return nil, err
	}
	if s.constants[e] == nil {
		return nil, e.fault("the constant %s is in no enumeration", e.name())
	}
	t := *s.constants[e]
	if t.sort.same(of) {
		t.sort = of // for its name
	}
	// Where a colour is expected, tools write a part of a partition for all the colours in it.
	if divided := t.sort.divides; divided != nil && expected != nil && expected.same(divided) {
		class := t.value(nil)
		return selection(divided, t.text+".all()", func(value int) bool { return t.sort.classes[value] == class }), nil
	}
	return &t, nil
}

// expand compiles the body of a named operator with arguments in place of its parameters.
func (s *scope) expand(use, operator *element, arguments []*term) (*term, error) {
	parameters, body := operator.child("parameter").all(), operator.child("def").first()
	switch {
	case body == nil:
		return nil, operator.fault("the operator %s has no definition", operator.name())
	case s.busy[operator]:
		return nil, use.fault("the operator %s is defined by itself", operator.name())
	case len(s.busy) > maxCalls:
		return nil, use.fault("operators call one another more than %d deep", maxCalls)
	case len(parameters) != len(arguments):
		return nil, use.fault("the operator %s takes %s, not %d", operator.name(), words.Count(len(parameters), "argument"), len(arguments))
	}
	given := map[string]*term{}
	for i, parameter := range parameters {
		of, err := s.sortIn(parameter)
		if err != nil {
			return nil, err
		}
		if err := expect(use, of, arguments[i]); err != nil {
			return nil, err
		}
		given[parameter.attribute("id")] = arguments[i]
	}
	outer := s.arguments
	s.arguments, s.busy[operator] = given, true
	defer func() { s.arguments = outer; delete(s.busy, operator) }()
	return s.term(body, nil)
}

const maxCalls = 64

func (s *scope) classOf(e *element) (*term, error) {
	declaration, err := s.find(e, "refpartition", "partition", "partition")
	if err != nil {
		return nil, err
	}
	partition, err := s.namedSort(declaration)
	if err != nil {
		return nil, err
	}
	if len(e.children) != 1 {
		return nil, e.fault("<%s> must have one operand", e.tag)
	}
	operand, err := s.term(e.first(), nil)
	if err == nil {
		err = expectValues(e, partition.divides, operand)
	}
	if err != nil {
		return nil, err
	}
	t := derive(partition, call(partition.name, operand), operand)
	t.value = func(a assignment) int { return partition.classes[operand.value(a)] }
	return t, nil
}

func literal(e *element, expected *sort) (*term, error) {
	text := strings.TrimSpace(e.attribute("value"))
	switch e.tag {
	case "dotconstant":
		return constant(dotSort, 0), nil
	case "booleanconstant":
		truth, err := strconv.ParseBool(text)
		if err != nil {
			return nil, e.fault("%q is neither true nor false", text)
		}
		return constant(boolSort, number(truth)), nil
	case "numberconstant":
		n, err := count(e, text)
		return constant(numberSort, n), err
	}
	of := expected
	if written := e.child("finiteintrange"); written != nil && (of == nil || of.kind != intRange) {
		var err error
		if of, err = rangeOf(written); err != nil {
			return nil, err
		}
	}
	if of == nil || of.kind != intRange {
		return nil, e.fault("the constant %s names no range", text)
	}
	value, err := of.parse(text)
	if err != nil {
		return nil, e.fault("%s", err)
	}
	return constant(of, value), nil
}

func count(e *element, text string) (int, error) {
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 10, 31)
	if err != nil {
		return 0, e.fault("%q is not a whole number from 0 to %d", text, tooMany-1)
	}
	return int(n), nil
}

func expect(at *element, of *sort, terms ...*term) error {
	for _, t := range terms {
		if !t.sort.same(of) {
			return at.fault("%s is of the sort %s, where %s is needed", t.text, t.sort, of)
		}
	}
	return nil
}

func expectValues(at *element, of *sort, terms ...*term) error {
	for _, t := range terms {
		if t.value == nil {
			return at.fault("%s is a multiset, where <%s> needs one value", t.text, at.tag)
		}
	}
	return expect(at, of, terms...)
}
