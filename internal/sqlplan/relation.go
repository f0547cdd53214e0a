package sqlplan

import (
	"math"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// relation is rows, and the names by which SQL reaches their columns.
type relation struct {
	rows  flow.Flow
	names []name // in the order of *
}

type name struct {
	table, column string
	at            int
	qualifiedOnly bool // one side's copy of a USING column
}

func newRelation(rows flow.Flow, table string) relation {
	r := relation{rows: rows}
	for _, at := range rows.Schema().Visible() {
		r.names = append(r.names, name{table: table, column: rows.Schema()[at].Name, at: at})
	}
	return r
}

func (n name) isIn(table string) bool {
	return table == "" && !n.qualifiedOnly || table != "" && strings.EqualFold(table, n.table)
}

// find returns the position of a column, or -1 when there is none.
func (r relation) find(table, column string) (int, error) {
	found := -1
	for _, n := range r.names {
		if !n.isIn(table) || !strings.EqualFold(column, strings.TrimSuffix(n.column, followed)) {
			continue
		}
		if found >= 0 {
			return -1, &expr.Error{Code: "ambiguous-column", Message: "more than one table has a column " + column, Suggestion: "Write " + n.table + "." + expr.QuoteName(column) + ", with the table that you mean."}
		}
		found = n.at
	}
	return found, nil
}

func (r relation) resolve(table, column string) (expr.Expr, error) {
	at, err := r.find(table, column)
	switch {
	case err != nil:
		return nil, err
	case at >= 0:
		return r.rows.Ref(at), nil
	}
	var known []string
	for _, n := range r.names {
		if n.isIn(table) {
			known = append(known, n.column)
		}
	}
	if table != "" {
		column = table + "." + column
	}
	return nil, expr.UnknownColumn(column, known)
}

// star lists the columns of * or of table.*.
func (r relation) star(table string) []plan.Output {
	var outputs []plan.Output
	for _, n := range r.names {
		if n.isIn(table) {
			outputs = append(outputs, plan.Output{Name: n.column, Expr: r.rows.Ref(n.at)})
		}
	}
	return outputs
}

func (r relation) width() int { return len(r.rows.Schema()) }

// shifted returns the names as they are when the columns start at a later position.
func (r relation) shifted(by int) []name {
	names := slices.Clone(r.names)
	for i := range names {
		names[i].at += by
	}
	return names
}

// beside is the two relations' columns side by side, for reading a condition on a pair. It has no rows.
func beside(left, right relation) relation {
	schema := slices.Concat(left.rows.Schema(), right.rows.Schema())
	return relation{flow.Of(plan.NewValues(schema, nil)), slices.Concat(left.names, right.shifted(left.width()))}
}

// pairingOf turns a condition on a pair into keys, as far as it can, and a condition for the rest.
func pairingOf(joinType plan.JoinType, condition expr.Expr, leftWidth int) flow.Pairing {
	how := flow.Pairing{Type: joinType}
	if condition == nil {
		return how
	}
	var rest []expr.Expr
	for _, part := range expr.Conjuncts(condition) {
		if match, ok := matchOf(part, leftWidth); ok {
			how.On = append(how.On, match)
		} else {
			rest = append(rest, part)
		}
	}
	how.Where = expr.And(rest...)
	return how
}

func matchOf(condition expr.Expr, leftWidth int) (flow.Match, bool) {
	call, ok := condition.(*expr.Call)
	nullsEqual := ok && call.Func.Name == "NOT"
	if nullsEqual {
		call, ok = call.Args[0].(*expr.Call)
	}
	// A key is computed for every row, so one that can fail is left where other conditions may guard it.
	if !ok || call.Func.Name != map[bool]string{false: "=", true: "IS DISTINCT FROM"}[nullsEqual] || expr.FailureOf(call) != nil {
		return flow.Match{}, false
	}
	left, right := call.Args[0], call.Args[1]
	if readsOnly(right, 0, leftWidth) {
		left, right = right, left
	}
	if !readsOnly(left, 0, leftWidth) || !readsOnly(right, leftWidth, math.MaxInt) {
		return flow.Match{}, false
	}
	return flow.Match{Left: left, Right: moved(right, -leftWidth), NullsEqual: nullsEqual}, true
}

// readsOnly reports whether e reads columns, and only those at positions from `from` up to `to`.
func readsOnly(e expr.Expr, from, to int) bool {
	read := expr.Columns(e)
	return len(read) > 0 && slices.Min(read) >= from && slices.Max(read) < to
}

func moved(e expr.Expr, by int) expr.Expr { return flow.Moved(e, func(at int) int { return at + by }) }
