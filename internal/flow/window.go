package flow

import (
	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Over adds a hidden column for each call, whose arguments are columns or constants.
func (f Flow) Over(by []int, order []plan.SortKey, calls ...*expr.Call) Flow {
	windowCalls := make([]plan.WindowCall, len(calls))
	for i, call := range calls {
		windowCalls[i] = plan.WindowCall{Name: call.Func.Name, Call: call, Hidden: true}
	}
	return Flow{plan.NewWindow(f.Op, by, order, windowCalls), f.Order}
}

// Number adds a last, hidden column with each row's place in its group, from 1.
func (f Flow) Number(by []int, order []plan.SortKey) Flow {
	return f.Over(by, order, expr.Must("row_number"))
}

// Sort hands keys to the tasks that follow.
func (f Flow) Sort(keys []plan.SortKey) Flow {
	return Flow{plan.NewWindow(f.Op, nil, keys, nil), keys}
}

// Slice keeps, in the order of keys, at most limit rows after the first offset. A negative limit keeps all.
func (f Flow) Slice(keys []plan.SortKey, offset, limit int64) Flow {
	numbered := Flow{f.Op, keys}.Number(nil, keys)
	var from, to expr.Expr
	if offset > 0 {
		from = expr.Must(">", numbered.Last(), expr.Const(expr.IntValue(offset)))
	}
	if end := offset + limit; limit >= 0 && end >= offset {
		to = expr.Must("<=", numbered.Last(), expr.Const(expr.IntValue(end)))
	}
	return numbered.Where(expr.And(from, to)).Tidy()
}

// Window computes calls over one window, and returns results with each of them read from its new column.
// The existing columns keep their positions.
func (f Flow) Window(by []int, order []plan.SortKey, calls []*expr.Call, results []plan.Output) (Flow, []plan.Output, error) {
	f, lowered, err := f.overColumns(calls)
	if err != nil || len(calls) == 0 {
		return f, results, err
	}
	width := len(f.Schema())
	windowCalls := make([]plan.WindowCall, len(calls))
	for i, call := range calls {
		windowCalls[i] = plan.WindowCall{Name: nameOfCall(call, results), Call: lowered[i], Hidden: true}
		if call.Window != nil {
			windowCalls[i].Frame = call.Window.Frame
		}
	}
	f.Op = plan.NewWindow(f.Op, by, order, windowCalls)
	read := make([]plan.Output, len(results))
	for i, result := range results {
		read[i] = result
		read[i].Expr = expr.Rewrite(result.Expr, func(part expr.Expr) expr.Expr {
			if at := indexOfCall(calls, part); at >= 0 {
				return f.Ref(width + at)
			}
			return nil
		})
	}
	return f, read, nil
}

// Keys computes the expressions of an ORDER BY as columns.
func (f Flow) Keys(keys []expr.Key) (Flow, []plan.SortKey) {
	exprs := make([]expr.Expr, len(keys))
	for i, key := range keys {
		exprs[i] = key.Expr
	}
	f, positions := f.Columns(exprs...)
	var order []plan.SortKey
	for i, key := range keys {
		order = append(order, plan.SortKey{Column: positions[i], Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	return f, order
}
