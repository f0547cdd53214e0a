package sqlgen

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// relation is a step or a table. Its columns are c0, c1..., then the ordinals o0, o1..., and perhaps others.
type relation struct {
	name            string
	width, ordinals int
	ties            bool   // rows may share their ordinals
	tests           string // WHEN clauses that its rows have yet to pass
}

func (r relation) columns() []string     { return numbered("c", r.width) }
func (r relation) ordinalList() []string { return numbered("o", r.ordinals) }
func (r relation) all() []string         { return append(r.columns(), r.ordinalList()...) }

// writer gathers the steps of one statement.
type writer struct {
	*graph
	steps []string
	hooks []*Hook
}

func (g *graph) statement(root *node) *Statement {
	w := &writer{graph: g}
	statement := &Statement{Task: root.task, Result: root.result}
	var last string
	switch {
	case root.result != nil:
		last, statement.Lead = resultSelect(root.result, w.read(root.inputs[0])), soleLead(root)
	case root.stored:
		root.table = w.settle(root, w.evaluate(root))
		last = "SELECT " + list(root.table.all()) + " FROM " + root.table.name
		g.tables++
		root.table.name = Temporary(strconv.Itoa(g.tables))
		statement.Into = root.table.name
	default:
		last = "SELECT count(*) FROM " + w.settle(root, w.evaluate(root)).name
	}
	if script, ok := root.op.(*plan.SQL); ok {
		statement.Script = script
		for _, in := range root.inputs {
			statement.Inputs = append(statement.Inputs, "SELECT "+list(in.table.columns())+" FROM "+in.table.name)
		}
	}
	if statement.Hooks, statement.Select = w.hooks, last; len(w.steps) > 0 {
		statement.Select = "WITH " + strings.Join(w.steps, ",\n") + "\n" + last
	}
	return statement
}

func resultSelect(result *Result, in relation) string {
	order := sortKeys(in.name+".c", result.Order)
	if len(order) == 0 && result.Stable {
		if order = in.ordinalList(); in.ordinals == 0 || in.ties {
			for _, i := range result.Columns {
				order = append(order, in.name+"."+column(i))
			}
		}
	}
	items := renamed(columnsAt(result.Columns), numbered("c", len(result.Columns)))
	return "SELECT " + list(items) + " FROM " + in.name + clause("ORDER BY", order)
}

// read returns a node's rows, from its table or else by evaluating it here.
func (w *writer) read(n *node) relation { return w.settle(n, w.readUnsettled(n)) }

func (w *writer) readUnsettled(n *node) relation {
	if n.stored {
		return n.table
	}
	return w.evaluate(n)
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// step adds a query, named after the node's task, and returns that name.
func (w *writer) step(n *node, query string) string {
	task := notInName.ReplaceAllString(strings.ToLower(n.task.ID), "_")
	name := "s" + strconv.Itoa(len(w.steps)+1) + "_" + task
	w.steps = append(w.steps, name+" AS NOT MATERIALIZED ("+query+")")
	return name
}

// call returns SQL that hands a row to a hook and is false.
func (w *writer) call(hook *Hook, arguments ...string) string {
	w.hooks = append(w.hooks, hook)
	return take(hook.ID, arguments...)
}

// divert has a call take the rows for which a condition is true, which go no further. DuckDB evaluates the call
// for those rows alone. Tests that follow each other share a step, which settle adds.
func (r relation) divert(condition, call string) relation {
	r.tests += " WHEN " + condition + " THEN " + call
	return r
}

// settle adds the step for a relation's tests. Their volatile calls pin its filter in place.
func (w *writer) settle(n *node, in relation) relation {
	if columns := list(in.all()); in.tests != "" {
		in.name = w.step(n, "SELECT "+columns+" FROM (SELECT "+columns+", CASE"+in.tests+" ELSE true END AS kept FROM "+in.name+") WHERE kept")
		in.tests = ""
	}
	return in
}

// countAll has a hook take every row and pass it on.
func (w *writer) countAll(in relation, hook *Hook, arguments ...string) relation {
	return in.divert(w.call(hook, arguments...), "false") // the call is never true
}

// compute spells expressions over a relation, and adds the steps that their shared parts need.
func (w *writer) compute(n *node, in relation, exprs ...expr.Expr) (relation, []string) {
	spelling := expr.SQLWriter{Column: column, Prefix: "x" + strconv.Itoa(len(w.steps)) + "_"}
	values := make([]string, len(exprs))
	for i, e := range exprs {
		values[i] = spelling.Write(e)
	}
	for _, layer := range spelling.Layers {
		in.name = w.step(n, "SELECT *, "+list(layer)+" FROM "+in.name)
	}
	return in, values
}

// project adds a step with new columns and the same ordinals.
func (w *writer) project(n *node, in relation, values []string) relation {
	in.width = len(values)
	in.name = w.step(n, "SELECT "+list(renamed(values, in.columns()), in.ordinalList())+" FROM "+in.name)
	return in
}

func qualified(table string, names []string) []string {
	names = slices.Clone(names)
	for i := range names {
		names[i] = table + "." + names[i]
	}
	return names
}
