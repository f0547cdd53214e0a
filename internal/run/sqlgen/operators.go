package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// evaluate adds the steps of a node, after those of the inputs that stream into it.
func (w *writer) evaluate(n *node) relation {
	out := w.operator(n)
	if n.tally != nil {
		out = w.countAll(out, n.tally)
	}
	return out
}

func (w *writer) operator(n *node) relation {
	switch op := n.op.(type) {
	case *plan.Scan:
		if table := w.Sources[op].Table; table != nil {
			return w.scanTable(n, op, table)
		}
		return w.feed(n)
	case *plan.Values, *plan.SQL:
		return w.feed(n)
	case *plan.Filter:
		return w.filter(n, op)
	case *plan.Project:
		in, values := w.compute(n, w.read(n.inputs[0]), op.Exprs...)
		return w.project(n, in, values)
	case *plan.Assert:
		in, fails := w.compute(n, w.readUnsettled(n.inputs[0]), IsSet(op.Failure))
		return in.divert(fails[0], w.call(w.newHook(n, Fail), columnsAt(Witnesses(op))...))
	case *plan.Union:
		return w.union(n)
	case *plan.Unnest:
		return w.unnest(n, op)
	case *plan.Join:
		return w.join(n, op)
	case *plan.Group:
		return w.group(n, op)
	case *plan.Window:
		return w.window(n, op)
	}
	panic(fmt.Sprintf("sqlgen: no SQL for %T", n.op))
}

func (w *writer) feed(n *node) relation {
	out, hook := relation{width: len(n.op.Schema())}, w.hookOf(n)
	if n.ordered {
		out.ordinals = 1
	}
	w.hooks = append(w.hooks, hook)
	out.name = w.step(n, "SELECT "+list(out.all())+" FROM "+Feed(hook.ID))
	return out
}

func (w *writer) filter(n *node, op *plan.Filter) relation {
	if n.aside {
		return w.replay(n)
	}
	in, where := w.compute(n, w.readUnsettled(n.inputs[0]), op.Where)
	hook := w.hookOf(n)
	var taken []string
	if hook.Kind == Divert {
		taken, n.twin.table = in.all(), relation{width: in.width, ordinals: in.ordinals, ties: in.ties}
		hook.Types = append(Types(op.Schema()), slices.Repeat([]expr.Type{expr.IntType}, in.ordinals)...)
	}
	if op.Negated {
		return in.divert(where[0], w.call(hook, taken...))
	}
	return in.divert(where[0]+" IS NOT TRUE", w.call(hook, taken...))
}

// replay reads the rows that a filter's twin set aside, whose shape that left in the node's table.
func (w *writer) replay(n *node) relation {
	out, hook := n.table, w.newHook(n, Replay)
	hook.From = w.hookOf(n.twin)
	w.hooks = append(w.hooks, hook)
	out.name = w.step(n, "SELECT "+list(renamed(numbered("c", len(out.all())), out.all()))+" FROM "+Feed(hook.ID))
	return out
}

// Types lists the types of a schema's columns.
func Types(schema plan.Schema) []expr.Type {
	all := make([]expr.Type, len(schema))
	for i, c := range schema {
		all[i] = c.Type
	}
	return all
}

// union keeps the rows of one source row together: by its ordinal, then the branch, then the branch's own ordinals.
func (w *writer) union(n *node) relation {
	out := relation{width: len(n.op.Schema())}
	inputs := make([]relation, len(n.inputs))
	for i, in := range n.inputs {
		if inputs[i] = w.read(in); n.ordered {
			out.ordinals, out.ties = max(out.ordinals, inputs[i].ordinals+1), out.ties || inputs[i].ties
		}
	}
	branches := make([]string, len(inputs))
	for i, in := range inputs {
		values := in.columns()
		if n.ordered {
			values = append(values, slices.Insert(in.ordinalList(), 1, ordinal(i))...)
			values = append(values, slices.Repeat([]string{ordinal(0)}, out.ordinals-in.ordinals-1)...)
		}
		branches[i] = "SELECT " + list(renamed(values, out.all())) + " FROM " + in.name
	}
	out.name = w.step(n, strings.Join(branches, " UNION ALL "))
	return out
}

func ordinal(i int) string { return "CAST(" + strconv.Itoa(i) + " AS BIGINT)" }

func (w *writer) unnest(n *node, op *plan.Unnest) relation {
	in := w.read(n.inputs[0])
	pieces := "coalesce(string_split(" + column(op.Column) + ", " + Text(op.Separator) + "), [NULL])"
	out, values := in, in.all()
	values[op.Column] = "unnest(pieces)"
	if n.ordered {
		out.ordinals++
		values = append(values, "unnest(generate_series(1, len(pieces)))")
	}
	out.name = w.step(n, "SELECT "+list(renamed(values, out.all()))+" FROM (SELECT *, "+pieces+" AS pieces FROM "+in.name+")")
	return out
}

func (w *writer) group(n *node, op *plan.Group) relation {
	in, by := w.read(n.inputs[0]), qualified("g", columnsAt(op.By))
	spelling := expr.SQLWriter{Column: func(i int) string { return "g." + column(i) }}
	out, values := relation{width: len(op.Schema())}, slices.Clone(by)
	for _, aggregate := range op.Aggregates {
		values = append(values, spelling.WriteOver(aggregate, ""))
	}
	items := renamed(values, out.columns())
	if len(by) == 0 { // when no aggregate is left, DuckDB would give the one row without reading any
		return w.total(n, in, out, items)
	}
	out.name = w.step(n, "SELECT "+list(items)+" FROM "+in.name+" AS g"+clause("GROUP BY", by))
	return out
}

func (w *writer) total(n *node, in, out relation, items []string) relation {
	out.name = w.step(n, "SELECT "+list(items, []string{"count(*) AS counted"})+" FROM "+in.name+" AS g")
	return w.countAll(out, w.newHook(n, Tally), "counted")
}

func (w *writer) window(n *node, op *plan.Window) relation {
	in := w.read(n.inputs[0])
	in.ordinals = 0
	spelling := expr.SQLWriter{Column: column}
	values := in.columns()
	for _, call := range op.Calls {
		over := clause("PARTITION BY", columnsAt(op.By)) + clause("ORDER BY", sortKeys("c", op.OrderFor(call))) + " " + call.Call.FrameSQL(call.Frame)
		values = append(values, spelling.WriteOver(call.Call, " OVER ("+strings.TrimSpace(over)+")"))
	}
	return w.project(n, in, values)
}
