package ldlgen

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/ldl"
)

// test is goals that must all hold. The zero test always holds.
type test struct {
	goals []ldl.Goal
	never bool
}

func (a test) and(b test) test { return test{slices.Concat(a.goals, b.goals), a.never || b.never} }

// negated holds, once, whenever a does not: also where a comparison meets a null.
func (a test) negated() test {
	if a.never || len(a.goals) == 0 {
		return test{never: !a.never}
	}
	if c, ok := a.goals[0].(*ldl.Compare); ok && len(a.goals) == 1 && seesNulls(c.Op) {
		return comparison(opposites[c.Op], c.Left, c.Right)
	}
	return test{goals: []ldl.Goal{&ldl.Not{Goals: a.goals}}}
}

func either(branches []test) test {
	var open [][]ldl.Goal
	for _, branch := range branches {
		if branch.never {
			continue
		}
		if len(branch.goals) == 0 {
			return test{}
		}
		if inner, ok := branch.goals[0].(*ldl.Either); ok && len(branch.goals) == 1 {
			open = append(open, inner.Branches...)
		} else {
			open = append(open, branch.goals)
		}
	}
	switch len(open) {
	case 0:
		return test{never: true}
	case 1:
		return test{goals: open[0]}
	}
	return test{goals: []ldl.Goal{&ldl.Either{Branches: open}}}
}

var comparisons = map[string]ldl.Op{
	"=": ldl.Equal, "<>": ldl.Unequal, "<": ldl.Less, "<=": ldl.AtMost, ">": ldl.Greater, ">=": ldl.AtLeast,
	"IS DISTINCT FROM": ldl.Differs, "IS NULL": ldl.Same, "IS NOT NULL": ldl.Differs,
}

var opposites = map[ldl.Op]ldl.Op{
	ldl.Equal: ldl.Unequal, ldl.Unequal: ldl.Equal, ldl.Less: ldl.AtLeast, ldl.AtLeast: ldl.Less,
	ldl.Greater: ldl.AtMost, ldl.AtMost: ldl.Greater, ldl.Same: ldl.Differs, ldl.Differs: ldl.Same,
}

func seesNulls(op ldl.Op) bool { return op == ldl.Same || op == ldl.Differs }

// is returns the test that a condition has the given value. For a NULL neither value's test holds,
// which is how SQL's NOT differs from negated.
func is(value bool, condition expr.Expr, row []ldl.Term) test {
	if c, ok := expr.Written(condition).(*expr.Call); ok {
		name := c.Func.Name
		switch op, compares := comparisons[name]; {
		case name == "NOT":
			return is(!value, c.Args[0], row)
		case name == "AND" || name == "OR":
			return connect(value, c, row)
		case name == "IN" && value:
			return comparison(ldl.Among, term(c.Args[0], row), ldl.ListOf(terms(c.Args[1:], row)...))
		case compares:
			if !value {
				op = opposites[op]
			}
			sides := append(terms(c.Args, row), ldl.Null)
			return comparison(op, sides[0], sides[1])
		}
	}
	wanted := ldl.False
	if value {
		wanted = ldl.True
	}
	result := term(condition, row)
	if _, settled := result.(ldl.Constant); settled {
		return test{never: result != wanted}
	}
	return comparison(ldl.Equal, result, wanted)
}

func connect(value bool, c *expr.Call, row []ldl.Term) (all test) {
	parts := make([]test, len(c.Args))
	for i, arg := range c.Args {
		parts[i] = is(value, arg, row)
	}
	if (c.Func.Name == "OR") == value {
		return either(parts)
	}
	for _, part := range parts {
		all = all.and(part)
	}
	return all
}

func comparison(op ldl.Op, left, right ldl.Term) test {
	if left == ldl.Null || right == ldl.Null {
		_, isLeftFixed := left.(ldl.Constant)
		_, isRightFixed := right.(ldl.Constant)
		if !seesNulls(op) {
			return test{never: true}
		} else if isLeftFixed && isRightFixed {
			return test{never: (left == right) != (op == ldl.Same)}
		}
	}
	return test{goals: []ldl.Goal{&ldl.Compare{Op: op, Left: left, Right: right}}}
}
