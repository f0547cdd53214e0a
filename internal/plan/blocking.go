package plan

import (
	"slices"

	"millrace/internal/expr"
)

// Group gives one row for each combination of the By columns, with NULLs equal: those columns, then the
// aggregates. With no By it gives exactly one row, also for no input. The arguments of each aggregate are columns
// of In or constants. It aborts when a sum passes 38 digits.
type Group struct {
	node
	In         Op
	By         []int
	Aggregates []*expr.Call
}

// NewGroup groups rows. The Expr of each aggregate is an *expr.Call.
func NewGroup(in Op, by []int, aggregates []Output) *Group {
	g := &Group{node: node{in.Schema().Pick(by), []Op{in}}, In: in, By: by}
	for _, aggregate := range aggregates {
		g.schema = append(g.schema, Column{aggregate.Name, aggregate.Expr.Type(), aggregate.Hidden})
		g.Aggregates = append(g.Aggregates, aggregate.Expr.(*expr.Call))
	}
	return g
}

// WindowCall is a window function or an aggregate, whose arguments are columns of the input or constants.
type WindowCall struct {
	Name   string
	Call   *expr.Call
	Frame  expr.Frame
	Hidden bool
}

// Window adds a column for each call, computed over the rows that share the By columns (NULLs equal).
// With no calls it changes nothing, and stands for a sort: it waits for all its rows.
type Window struct {
	node
	In    Op
	By    []int
	Order []SortKey // as stated: rows that tie on it are peers
	Calls []WindowCall
}

// NewWindow computes over groups of rows and keeps the rows.
func NewWindow(in Op, by []int, order []SortKey, calls []WindowCall) *Window {
	schema := slices.Clone(in.Schema())
	for _, call := range calls {
		schema = append(schema, Column{call.Name, call.Call.Type(), call.Hidden})
	}
	return &Window{node{schema, []Op{in}}, in, by, order, calls}
}

// OrderFor returns the order that a call sees: none, the stated one or the total one.
func (w *Window) OrderFor(call WindowCall) []SortKey {
	switch call.Call.Ordering(call.Frame) {
	case expr.ByPeers:
		return w.Order
	case expr.ByRows:
		return w.In.Schema().TotalOrder(w.Order)
	}
	return nil
}
