package ldlgen

import (
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/ldl"
	"millrace/internal/plan"
)

var framePrefixes = map[expr.Frame]string{expr.UpToRow: "running_", expr.UpToPeers: "range_"}

func (t *translator) window(op *plan.Window) (rows relation) {
	width := len(op.In.Schema())
	wanted := positions(len(op.Calls), func(i int) bool { return t.needs[op][width+i] })
	results := make([]ldl.Term, len(op.Calls))
	if len(wanted) == 0 { // a sort, which changes no bag
		for _, d := range t.relation(op.In) {
			rows = append(rows, d.giving(d.columns, results))
		}
		return rows
	}
	d := t.whole(op.In, slices.ContainsFunc(wanted, func(i int) bool { return op.Calls[i].Call.Ordering(op.Calls[i].Frame) == expr.ByRows }))
	for _, i := range wanted {
		call, prefix, order := op.Calls[i], "", op.Order
		if call.Call.Func.IsAggregate() {
			prefix = framePrefixes[call.Frame]
		}
		if call.Call.Ordering(call.Frame) == expr.Unordered {
			order = nil
		}
		results[i] = t.result(call.Name)
		d = d.over(symbol(prefix, call.Call), terms(call.Call.Args, d.columns), op.By, order, results[i])
	}
	return relation{d.giving(d.columns, results)}
}

// whole returns an operator's rows as all the rows of one schema, which is what over ranges over.
// Ties break on that schema's columns, so where they matter these must be the operator's own, in order.
func (t *translator) whole(op plan.Op, tiesMatter bool) derivation {
	d := t.single(op)
	if len(d.steps) == 0 {
		return t.settle(op)
	}
	atom, fits := d.steps[0].goal.(*ldl.Atom)
	for _, s := range d.steps[1:] {
		builtin, ok := s.goal.(*ldl.Builtin)
		fits = fits && s.defines != nil && (!ok || builtin.Name != ldl.Over)
	}
	if fits && tiesMatter {
		fits = len(atom.Args) <= len(d.columns) && slices.Equal(atom.Args, d.columns[:len(atom.Args)])
	}
	if !fits {
		return t.settle(op)
	}
	return d
}

func (d derivation) over(function ldl.Term, args []ldl.Term, by []int, order []plan.SortKey, result ldl.Term) derivation {
	keys := make([]ldl.Term, len(order))
	for i, key := range order {
		var how []string
		if key.Descending {
			how = append(how, "desc")
		}
		if key.NullsFirst {
			how = append(how, "nulls first")
		}
		if keys[i] = d.columns[key.Column]; how != nil {
			keys[i] = &ldl.Compound{Form: ldl.Ordered, Name: strings.Join(how, " "), Args: []ldl.Term{keys[i]}}
		}
	}
	lists := []ldl.Term{function, ldl.ListOf(args...), ldl.ListOf(plan.Pick(d.columns, by)...), ldl.ListOf(keys...)}
	return d.define(&ldl.Builtin{Name: ldl.Over, Args: lists, Results: []ldl.Term{result}})
}

// numbered returns an operator's rows with their place in a total order, within groups, as a last column.
func (t *translator) numbered(op plan.Op, by []int, total []plan.SortKey) derivation {
	stated := 0
	for stated < len(total) && !slices.Equal(op.Schema().TotalOrder(total[:stated]), total) {
		stated++
	}
	d, place := t.whole(op, true), t.result("place")
	return d.over(ldl.Constant{Kind: ldl.Symbol, Text: "row_number"}, nil, by, total[:stated], place).giving(d.columns, []ldl.Term{place})
}
