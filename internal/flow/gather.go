package flow

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Grouped is the result of grouping: the keys, then the aggregates.
type Grouped struct {
	Flow
	keys       []expr.Expr
	aggregates []*expr.Call
}

// IsAggregate reports whether e is a call that folds a group into one row.
func IsAggregate(e expr.Expr) bool {
	call, ok := e.(*expr.Call)
	return ok && call.Func.IsAggregate() && call.Window == nil
}

// IsOverRows reports whether e is an aggregate or a window function.
func IsOverRows(e expr.Expr) bool {
	call, ok := e.(*expr.Call)
	return ok && (call.Func.IsAggregate() || call.Func.IsWindow())
}

// Calls lists the outermost calls in exprs that are wanted, each once.
func Calls(wanted func(expr.Expr) bool, exprs ...expr.Expr) []*expr.Call {
	var found []*expr.Call
	var visit func(expr.Expr)
	visit = func(e expr.Expr) {
		if !wanted(e) {
			for _, operand := range expr.Operands(e) {
				visit(operand)
			}
		} else if indexOfCall(found, e) < 0 {
			found = append(found, e.(*expr.Call))
		}
	}
	for _, e := range exprs {
		visit(e)
	}
	return found
}

func indexOfCall(calls []*expr.Call, e expr.Expr) int {
	return slices.IndexFunc(calls, func(call *expr.Call) bool { return expr.Same(call, e) })
}

// overColumns computes the arguments of calls as columns, and returns the calls over those.
func (f Flow) overColumns(calls []*expr.Call) (Flow, []*expr.Call, error) {
	var args []expr.Expr
	for _, call := range calls {
		if inner := Calls(IsOverRows, expr.Operands(call)...); len(inner) > 0 {
			return f, nil, &expr.Error{Code: expr.CodeType, Message: inner[0].Func.Name + " cannot be inside " + call.Func.Name, Suggestion: "Compute it in a task of its own first."}
		}
		for _, arg := range call.Args {
			if _, constant := arg.(*expr.Constant); !constant {
				args = append(args, arg)
			}
		}
	}
	f, positions := f.Columns(args...)
	lowered := make([]*expr.Call, len(calls))
	for i, call := range calls {
		plain := *call
		plain.Args, plain.Window = slices.Clone(call.Args), nil
		for j, arg := range call.Args {
			if _, constant := arg.(*expr.Constant); !constant {
				plain.Args[j], positions = f.Ref(positions[0]), positions[1:]
			}
		}
		lowered[i] = &plain
	}
	return f, lowered, nil
}

// Group groups by keys, and computes every aggregate in results. Read the results through Grouped.Lift.
func (f Flow) Group(keys []expr.Expr, results []plan.Output) (Grouped, error) {
	grouped := Grouped{keys: keys, aggregates: Calls(IsAggregate, Exprs(results)...)}
	f, by := Of(f.Op).Columns(keys...)
	f, calls, err := f.overColumns(grouped.aggregates)
	if err != nil {
		return grouped, err
	}
	outputs := make([]plan.Output, len(calls))
	for i, call := range calls {
		outputs[i] = plan.Output{Name: nameOfCall(grouped.aggregates[i], results), Expr: call}
	}
	grouped.Op = plan.NewGroup(f.Op, by, outputs)
	return grouped, nil
}

// Exprs lists the expressions of outputs.
func Exprs(outputs []plan.Output) []expr.Expr {
	exprs := make([]expr.Expr, len(outputs))
	for i, output := range outputs {
		exprs[i] = output.Expr
	}
	return exprs
}

// nameOfCall is the name of the result that is just this call, or else the function's.
func nameOfCall(call *expr.Call, results []plan.Output) string {
	for _, result := range results {
		if result.Name != "" && expr.Same(expr.Written(result.Expr), call) {
			return result.Name
		}
	}
	return call.Func.Name
}

// Lift turns an expression over the rows before grouping into one over the groups.
// Columns at negative positions are the caller's own, and stay as they are.
func (g Grouped) Lift(e expr.Expr) (expr.Expr, error) {
	var err error
	lifted := expr.Rewrite(e, func(part expr.Expr) expr.Expr {
		if at := slices.IndexFunc(g.keys, func(key expr.Expr) bool { return expr.Same(key, part) }); at >= 0 {
			return g.Ref(at)
		}
		if at := indexOfCall(g.aggregates, part); at >= 0 {
			return g.Ref(len(g.keys) + at)
		}
		if column, ok := part.(*expr.Column); ok && column.Index >= 0 && err == nil {
			err = &expr.Error{
				Code: expr.CodeType, Message: column.Name + " has many values in a group",
				Suggestion: "Group by it, or put it inside an aggregate such as max(" + column.String() + ").",
			}
		}
		return nil
	})
	return lifted, err
}

// Distinct keeps one of each set of equal rows.
func (f Flow) Distinct() Flow {
	return Of(plan.NewGroup(f.Op, f.Schema().Visible(), nil))
}

// Fold gives one row with one aggregate of a column.
func (f Flow) Fold(function string, column int) Flow {
	return Of(plan.NewGroup(f.Op, nil, []plan.Output{{Name: function, Expr: expr.Must(function, f.Ref(column)), Hidden: true}}))
}
