package sqlgen

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Witnesses lists the columns from which the engine words an assert's failure.
func Witnesses(op *plan.Assert) []int { return slices.Concat(op.Shown, expr.Columns(op.Failure)) }

// IsSet returns a condition that is true when a text is not NULL, and leaves out the wording.
// DuckDB pays for each part of an expression on every vector, even in a branch that no row takes.
func IsSet(text expr.Expr) expr.Expr {
	switch e := text.(type) {
	case *expr.Failure:
		return IsSet(e.Expansion())
	case *expr.Constant:
		return truth(!e.Value.IsNull())
	case *expr.Call:
		switch e.Func.Name {
		case "concat":
			return truth(true)
		case "coalesce":
			return expr.Or(areSet(e.Args)...)
		case "||":
			return expr.And(areSet(e.Args)...)
		case "CASE":
			return caseIsSet(e)
		}
	}
	return expr.Must("IS NOT NULL", text)
}

func truth(b bool) expr.Expr { return expr.Const(expr.BoolValue(b)) }

func areSet(texts []expr.Expr) []expr.Expr {
	conditions := make([]expr.Expr, len(texts))
	for i, text := range texts {
		conditions[i] = IsSet(text)
	}
	return conditions
}

func caseIsSet(call *expr.Call) expr.Expr {
	args := slices.Clone(call.Args)
	for i := range args {
		if i%2 == 1 || i == len(args)-1 {
			args[i] = IsSet(args[i])
		}
	}
	if otherwise, ok := args[len(args)-1].(*expr.Constant); ok && len(args) == 3 && !otherwise.Value.IsTrue() {
		return expr.And(args[0], args[1])
	}
	return expr.Must("CASE", args...)
}
