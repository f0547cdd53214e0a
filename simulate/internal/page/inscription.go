package page

import (
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/words"
)

const (
	// Past fieldsShown fields, a record leaves out those that say nothing new.
	fieldsShown  = 6
	longestField = 80
)

// Pattern is the inscription of an arc that takes or reads from a place: the variables that it binds.
func (t *Transition) Pattern(place *Place) string {
	if t.Once() {
		return t.listName(place)
	}
	var fields []string
	for _, name := range place.Schema.Names() {
		fields = append(fields, expr.QuoteName(name))
	}
	if len(fields) > fieldsShown {
		fields = append(fields[:fieldsShown-1], "…")
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// listName is the variable that stands for all the rows of a place.
func (t *Transition) listName(place *Place) string {
	switch {
	case len(t.Takes)+len(t.Reads) == 1:
		return "rows"
	case place.From != nil:
		return place.From.Task.ID + "_rows"
	}
	return place.Source.ID + "_rows"
}

// Result is the inscription of an arc that gives to a place: what it gives, in the variables of the patterns.
func (t *Transition) Result(place *Place) string {
	switch t.Sort {
	case Gathers:
		return "rows"
	case Blocks:
		var lists []string
		for _, from := range slices.Concat(t.Takes, t.Reads) {
			lists = append(lists, t.listName(from))
		}
		return t.Task.ID + "(" + strings.Join(lists, ", ") + ")"
	}
	var leaf plan.Op
	for op, at := range t.unit.places {
		if at == t.Takes[0] {
			leaf = op
		}
	}
	values := valuesOf(t.unit.outlets[t.outlet].op, leaf)
	visible := place.Schema.Visible()
	var fields []string
	for n, i := range visible {
		name, value := expr.QuoteName(place.Schema[i].Name), words.Clip(values[i].String(), longestField)
		if name != value {
			fields = append(fields, name+" = "+value)
		} else if len(visible) <= fieldsShown || n == 0 {
			fields = append(fields, name)
		}
	}
	if len(fields) < len(visible) {
		fields = append(fields, "…")
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// valuesOf writes the columns of op in terms of a row of leaf and the rows that it is matched with.
func valuesOf(op, leaf plan.Op) []expr.Expr {
	values := make([]expr.Expr, len(op.Schema()))
	for i := range values {
		values[i] = op.Schema().Ref(i)
	}
	switch op := op.(type) {
	case *plan.Filter, *plan.Assert:
		return valuesOf(op.Inputs()[0], leaf)
	case *plan.Project:
		below := valuesOf(op.In, leaf)
		for i, e := range op.Exprs {
			values[i] = expr.Rewrite(e, func(part expr.Expr) expr.Expr {
				if column, ok := part.(*expr.Column); ok {
					return below[column.Index]
				}
				return nil
			})
		}
	case *plan.Join:
		copy(values, slices.Concat(valuesOf(op.Left, leaf), valuesOf(op.Right, leaf)))
	case *plan.Union:
		if i := slices.IndexFunc(op.Inputs(), func(in plan.Op) bool { return dependsOn(in, leaf) }); i >= 0 {
			return valuesOf(op.Inputs()[i], leaf)
		}
	}
	return values
}
