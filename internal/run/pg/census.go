package pg

import (
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// census answers, in one pass, how many rows the nodes that stream from a root have, and how many fail their asserts.
// It keeps every row of the root, and adds to it whatever those nodes compute.
type census struct {
	*attempt
	wide  plan.Op
	views map[plan.Op]view

	flags   []expr.Expr // each true of the rows to count
	answers []func(rows int64)
}

// view finds a node's rows among the wide ones.
type view struct {
	columns []int
	present expr.Expr // nil when every row is the node's
}

func (a *attempt) newCensus(root plan.Op) *census {
	return &census{attempt: a, wide: a.rows(root), views: map[plan.Op]view{root: {columns: span(0, len(root.Schema()))}}}
}

func (c *census) view(node plan.Op) view {
	if known, ok := c.views[node]; ok {
		return known
	}
	v := c.view(node.Inputs()[0])
	switch node := node.(type) {
	case *plan.Project:
		v.columns = c.compute(v, node.Exprs...)
	case *plan.Filter:
		kept := isTrue(node.Where)
		if node.Negated {
			kept = expr.Must("NOT", kept)
		}
		at := c.compute(view{columns: span(0, len(c.wide.Schema()))}, v.and(c.moved(kept, v.columns)))
		v.present = ref(c.wide.Schema(), at[0])
	case *plan.Join:
		width, spec := len(c.wide.Schema()), node.JoinSpec
		spec.Keys = slices.Clone(spec.Keys)
		for i, key := range spec.Keys {
			spec.Keys[i].Left = v.columns[key.Left]
		}
		v.columns = slices.Concat(v.columns, span(width, len(node.Schema())-len(v.columns)))
		if spec.Where != nil {
			spec.Where = c.moved(spec.Where, v.columns)
		}
		c.wide = plan.NewJoin(c.wide, c.rows(node.Right), spec)
	}
	c.views[node] = v
	return v
}

func (v view) and(condition expr.Expr) expr.Expr {
	if v.present == nil {
		return condition
	}
	return expr.And(v.present, condition)
}

// moved returns an expression that finds its columns at other positions.
func (*census) moved(e expr.Expr, to []int) expr.Expr {
	return expr.Rewrite(e, func(part expr.Expr) expr.Expr {
		if c, ok := part.(*expr.Column); ok {
			return &expr.Column{Index: to[c.Index], Name: c.Name, Of: c.Of}
		}
		return nil
	})
}

// compute returns the positions of some expressions over a view, after adding those that are not columns yet.
func (c *census) compute(v view, exprs ...expr.Expr) (positions []int) {
	outputs := c.wide.Schema().Outputs()
	for _, e := range exprs {
		if plain, ok := e.(*expr.Column); ok {
			positions = append(positions, v.columns[plain.Index])
			continue
		}
		positions = append(positions, len(outputs))
		outputs = append(outputs, plan.Output{Name: "value", Expr: c.moved(e, v.columns)})
	}
	if len(outputs) > len(c.wide.Schema()) {
		c.wide = plan.NewProject(c.wide, outputs)
	}
	return positions
}

// ask adds the open questions about the nodes of a root, of those that allow accepts.
func (c *census) ask(root plan.Op, allow func(plan.Op) bool) {
	for _, node := range c.nodes {
		if c.rootOf(node) != root || !allow(node) {
			continue
		}
		if _, ok := c.count(node); !ok {
			origin := c.origin(node)
			c.known[origin] = 0
			c.question(c.view(node).and(expr.Const(expr.BoolValue(true))), func(rows int64) { c.known[origin] = rows })
		}
		_, checked := c.failures[node]
		if assert, ok := node.(*plan.Assert); ok && !checked {
			v := c.view(node)
			c.question(v.and(c.moved(isSet(assert.Failure), v.columns)), func(rows int64) { c.failures[node] = rows })
		}
	}
}

func (c *census) question(flag expr.Expr, answer func(int64)) {
	c.flags, c.answers = append(c.flags, flag), append(c.answers, answer)
}

// tally groups some outputs of the wide rows, and adds a count for each question to the aggregates.
func (c *census) tally(outputs []plan.Output, by []int, aggregates []plan.Output) plan.Op {
	first := len(outputs)
	for _, flag := range c.flags {
		outputs = append(outputs, plan.Output{Name: "flag", Expr: when(flag, expr.Const(expr.BoolValue(true)))})
	}
	flagged := plan.NewProject(c.wide, outputs)
	for i := range c.flags {
		aggregates = append(aggregates, plan.Output{Name: "rows", Expr: expr.Must("count", ref(flagged.Schema(), first+i))})
	}
	return plan.NewGroup(flagged, by, aggregates)
}

// answer adds up the counts at the end of a tally's rows.
func (c *census) answer(task *plan.Task, tally plan.Op) {
	if len(c.flags) == 0 {
		return
	}
	sums := make([]string, len(c.flags))
	for i := range sums {
		sums[i] = "coalesce(sum(" + column(len(tally.Schema())-len(sums)+i) + "), 0)"
	}
	for i, rows := range c.numbers(task, "SELECT "+strings.Join(sums, ", ")+c.from(tally, nil), len(sums)) {
		c.answers[i](rows)
	}
}

// takeCensus settles what nothing else will about the nodes that stream from a root.
func (a *attempt) takeCensus(root plan.Op) {
	c := a.newCensus(root)
	if c.ask(root, func(plan.Op) bool { return true }); len(c.flags) > 0 {
		c.answer(a.tasks[root], c.tally(nil, nil, nil))
	}
}

// group keeps the rows of a Group, and takes the census of its input in the same pass. The rows that
// filters have dropped make one more group, which is then left out.
func (a *attempt) group(node *plan.Group) plan.Op {
	root, task := a.rootOf(node.In), a.tasks[node]
	c := a.newCensus(root)
	v := c.view(node.In)
	if v.present == nil || len(node.By) > 0 { // without keys it must give a row even when all are dropped
		c.ask(root, c.needsNoJoin)
	}
	if len(c.flags) == 0 {
		kept, rows := a.keep(task, over(node, a.rows(node.In)))
		a.known[node] = rows
		return kept
	}
	outputs, by := node.In.Schema().Outputs(), node.By
	for i, position := range v.columns {
		if outputs[i].Expr = ref(c.wide.Schema(), position); v.present != nil {
			outputs[i].Expr = when(v.present, outputs[i].Expr)
		}
	}
	if v.present != nil {
		c.wide = a.fenced(c.wide)
		by, outputs = append(slices.Clone(by), len(outputs)), append(outputs, plan.Output{Name: "present", Expr: v.present})
	}
	kept, rows := a.keep(task, c.tally(outputs, by, aggregatesOf(node)))
	c.answer(task, kept)
	if v.present != nil {
		kept = plan.NewFilter(kept, ref(kept.Schema(), len(node.By)))
		rows = a.numbers(task, "SELECT count(*)"+a.from(kept, nil), 1)[0]
	}
	a.known[node] = rows
	return plan.NewProject(kept, slices.Delete(kept.Schema().Outputs(), len(node.By), len(by))[:len(node.Schema())])
}

// needsNoJoin reports whether a node's rows can be told without one more join.
func (c *census) needsNoJoin(node plan.Op) bool {
	for ; ; node = node.Inputs()[0] {
		if _, ok := c.views[node]; ok {
			return true
		}
		if _, isJoin := node.(*plan.Join); isJoin {
			return false
		}
	}
}
