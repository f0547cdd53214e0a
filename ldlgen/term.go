package ldlgen

import (
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/ldl"
)

var constantKinds = map[expr.Kind]ldl.ConstantKind{
	expr.Int: ldl.Number, expr.Decimal: ldl.Number, expr.Float: ldl.Number,
	expr.Text: ldl.Text, expr.Bool: ldl.Keyword, expr.Date: ldl.Date, expr.Timestamp: ldl.Timestamp,
}

// spellings holds the operators that LDL++ writes otherwise than in lower case. There, % starts a comment.
var spellings = map[string]string{"<>": string(ldl.Unequal), "IS DISTINCT FROM": string(ldl.Differs), "%": "mod", "IN": "is_in"}

func constant(v expr.Value) ldl.Term {
	if v.IsNull() {
		return ldl.Null
	}
	return ldl.Constant{Kind: constantKinds[v.Kind()], Text: v.String()}
}

func text(s string) ldl.Term { return ldl.Constant{Kind: ldl.Text, Text: s} }

func terms(exprs []expr.Expr, row []ldl.Term) []ldl.Term {
	all := make([]ldl.Term, len(exprs))
	for i, e := range exprs {
		all[i] = term(e, row)
	}
	return all
}

// term writes an expression over a row. Choices that an outer join's constants settle are made here.
func term(e expr.Expr, row []ldl.Term) ldl.Term {
	switch e := expr.Written(e).(type) {
	case *expr.Column:
		return row[e.Index]
	case *expr.Constant:
		return constant(e.Value)
	case *expr.Failure:
		return ldl.Call("failure", terms(e.Of, row)...)
	case *expr.Call:
		return call(e, terms(e.Args, row))
	}
	return ldl.Null
}

func call(c *expr.Call, args []ldl.Term) ldl.Term {
	name := c.Func.Name
	switch name {
	case "CAST", "CONVERT":
		args = append(args, text(c.Of.String()))
	case "IS NULL":
		return ldl.Call(string(ldl.Same), args[0], ldl.Null)
	case "IS NOT NULL":
		return ldl.Call(string(ldl.Differs), args[0], ldl.Null)
	case "CASE":
		if args = openBranches(args); len(args) == 1 {
			return args[0]
		}
	case "coalesce":
		if args = slices.Compact(slices.DeleteFunc(args, func(arg ldl.Term) bool { return arg == ldl.Null })); len(args) == 0 {
			return ldl.Null
		} else if len(args) == 1 {
			return args[0]
		}
	case "||":
		joined := args[0]
		for _, arg := range args[1:] {
			joined = ldl.Call(name, joined, arg)
		}
		return joined
	}
	if spelling, ok := spellings[name]; ok {
		name = spelling
	}
	return ldl.Call(strings.ReplaceAll(strings.ToLower(name), " ", "_"), args...)
}

// openBranches drops from a CASE's arguments the branches that are never taken.
func openBranches(args []ldl.Term) (open []ldl.Term) {
	for ; len(args) > 1; args = args[2:] {
		switch args[0] {
		case ldl.True:
			return append(open, args[1])
		case ldl.False, ldl.Null:
		default:
			open = append(open, args[:2]...)
		}
	}
	return append(open, args[0])
}
