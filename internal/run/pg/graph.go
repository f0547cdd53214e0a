package pg

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// lower returns an operator as a node of the attempt's graph, which has no inlets, and leaves in place of scans.
func (a *attempt) lower(task *plan.Task, op plan.Op) plan.Op {
	if known := a.lowered[op]; known != nil {
		return known
	}
	in := make([]plan.Op, len(op.Inputs()))
	for i, input := range op.Inputs() {
		in[i] = a.lower(task, input)
	}
	var node plan.Op
	switch op := op.(type) {
	case *plan.Inlet:
		node = a.lower(op.From.Task, op.From.Op)
	case *plan.Scan:
		node = a.lowerScan(task, op)
	case *plan.Values:
		node = a.add(task, op)
		a.known[node] = int64(len(op.Rows))
	case *plan.Join:
		node = a.lowerJoin(task, op, in[0], in[1])
	default:
		node = a.add(task, over(op, in...))
	}
	a.lowered[op] = node
	return node
}

func (a *attempt) add(task *plan.Task, node plan.Op) plan.Op {
	a.nodes, a.tasks[node] = append(a.nodes, node), task
	return node
}

// lowerScan makes a doubt one more assert, so that it is checked wherever those are.
func (a *attempt) lowerScan(task *plan.Task, scan *plan.Scan) plan.Op {
	s, schema := a.sources[scan], scan.Schema()
	if s.doubtful {
		schema = withDoubt(schema)
	}
	node := a.add(task, a.leaf(s.query, schema))
	if a.estimates[node] = s.rows; s.table == "" {
		a.known[node] = s.rows
	} else {
		a.reads[node] = []string{s.table}
	}
	if !s.doubtful {
		return node
	}
	doubt := when(schema.Ref(len(schema)-1), expr.Const(expr.TextValue("doubt")))
	return a.add(task, plan.NewProject(a.add(task, plan.NewAssert(node, doubt)), scan.Schema().Outputs()))
}

// lowerJoin turns a join whose right keys do not repeat into a plain left join, which keeps each left row once.
// Rows can then be counted across it, and a lookup needs no ranking of its matches.
func (a *attempt) lowerJoin(task *plan.Task, join *plan.Join, left, right plan.Op) plan.Op {
	if join.Type == plan.Full || len(join.Keys) == 0 || a.estimate(right) > a.estimate(left) || !a.isUnique(task, right, join.Keys) {
		return a.add(task, over(join, left, right))
	}
	lookup := plan.NewJoin(left, right, plan.JoinSpec{Type: plan.Left, Keys: join.Keys, Where: join.Where})
	a.lookups[lookup] = true
	node, outputs := a.add(task, lookup), join.Schema().Outputs()
	switch found := plan.NewFilter(node, lookup.Schema().Ref(lookup.Found())); {
	case join.Type == plan.Anti:
		node = a.add(task, found.Rest())
	case join.Type != plan.Left:
		node = a.add(task, found)
	case join.Matches == plan.SoleMatch:
		outputs[join.Several()].Expr = expr.Const(expr.BoolValue(false))
	}
	return a.add(task, plan.NewProject(node, outputs))
}

// isUnique asks the server, where that takes no more than a pass over a store.
func (a *attempt) isUnique(task *plan.Task, node plan.Op, keys []plan.JoinKey) bool {
	for at := node; len(at.Inputs()) > 0; at = at.Inputs()[0] {
		if _, isJoin := at.(*plan.Join); isJoin || !a.streams(at) {
			return false
		}
	}
	var by []int
	for _, key := range keys {
		by = append(by, key.Right)
	}
	slices.Sort(by)
	by = slices.Compact(by)
	groups := plan.NewGroup(a.rows(node), by, []plan.Output{{Name: "rows", Expr: countRows()}})
	repeated := plan.NewFilter(groups, expr.Must(">", groups.Schema().Ref(len(by)), number(1)))
	return a.numbers(task, "SELECT count(*) FROM ("+a.sql(repeated, nil)+") AS t", 1)[0] == 0
}

// estimate guesses a node's rows as those of its largest store.
func (a *attempt) estimate(node plan.Op) int64 {
	rows := a.known[node]
	for _, below := range plan.Below(node) {
		rows = max(rows, a.estimates[below])
	}
	return rows
}

// streams reports whether a node gives at most one row for each row of its first input, whatever the others are.
func (a *attempt) streams(node plan.Op) bool {
	switch node := node.(type) {
	case *plan.Project, *plan.Filter, *plan.Assert:
		return true
	case *plan.Window:
		return len(node.Calls) == 0
	case *plan.Join:
		return a.lookups[node] || node.Matches != plan.AllMatches
	}
	return false
}

// rootOf returns the node from which another's rows stream.
func (a *attempt) rootOf(node plan.Op) plan.Op {
	for a.streams(node) {
		node = node.Inputs()[0]
	}
	return node
}

// over returns an operator like op with other inputs.
func over(op plan.Op, in ...plan.Op) plan.Op {
	switch op := op.(type) {
	case *plan.Filter:
		if filter := plan.NewFilter(in[0], op.Where); !op.Negated {
			return filter
		}
		return plan.NewFilter(in[0], op.Where).Rest()
	case *plan.Project:
		outputs := op.Schema().Outputs()
		for i := range outputs {
			outputs[i].Expr = op.Exprs[i]
		}
		return plan.NewProject(in[0], outputs)
	case *plan.Assert:
		return plan.NewAssert(in[0], op.Failure)
	case *plan.Union:
		return plan.NewUnion(in...)
	case *plan.Unnest:
		return plan.NewUnnest(in[0], op.Column, op.Separator)
	case *plan.Group:
		return plan.NewGroup(in[0], op.By, aggregatesOf(op))
	case *plan.Window:
		return plan.NewWindow(in[0], op.By, op.Order, op.Calls)
	case *plan.Join:
		return plan.NewJoin(in[0], in[1], op.JoinSpec)
	}
	return op
}

func aggregatesOf(group *plan.Group) []plan.Output {
	outputs := group.Schema().Outputs()[len(group.By):]
	for i, call := range group.Aggregates {
		outputs[i].Expr = call
	}
	return outputs
}
