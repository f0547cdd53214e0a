package sqlplan

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// aggregates reports whether the select list or the ORDER BY of this very SELECT calls an aggregate.
func aggregates(stmt *pg.SelectStmt) (found bool) {
	for _, item := range slices.Concat(stmt.TargetList, stmt.SortClause) {
		walk(item, func(node proto.Message) bool {
			if call, ok := node.(*pg.FuncCall); ok && call.Over == nil {
				found = found || expr.IsAggregateName(expr.Names(call.Funcname)[len(call.Funcname)-1])
			}
			_, isSubquery := node.(*pg.SelectStmt)
			return !isSubquery
		})
	}
	return found
}

// group lowers GROUP BY and HAVING, and makes the clauses read the groups.
func (b *block) group(stmt *pg.SelectStmt, c *clauses) error {
	keys, err := b.groupKeys(stmt.GroupClause, c.all[:c.selected])
	if err != nil {
		return err
	}
	inside := slices.Clone(keys)
	for _, call := range flow.Calls(flow.IsAggregate, flow.Exprs(c.all)...) {
		inside = append(inside, call)
	}
	if slices.ContainsFunc(expr.Columns(inside...), func(at int) bool { return at < 0 }) {
		return expr.Unsupported("a subquery inside an aggregate or a GROUP BY")
	}
	grouped, err := b.rows.Group(keys, c.all)
	if err != nil {
		return err
	}
	b.relation, b.postponed = relation{rows: grouped.Flow}, false
	answers := make([]expr.Expr, len(b.later))
	for i, link := range b.later {
		if answers[i], err = b.subquery(link); err != nil {
			return err
		}
	}
	for i := range c.all {
		lifted, err := grouped.Lift(c.all[i].Expr)
		if err != nil {
			return err
		}
		c.all[i].Expr = expr.Rewrite(lifted, func(part expr.Expr) expr.Expr {
			if column, ok := part.(*expr.Column); ok && column.Index < 0 {
				return answers[-column.Index-1]
			}
			return nil
		})
	}
	if having := c.all[len(c.all)-1].Expr; stmt.HavingClause != nil {
		if len(flow.Calls(flow.IsOverRows, having)) > 0 {
			return fault("HAVING cannot hold a window function", "Filter in an outer SELECT.")
		}
		b.rows = b.rows.Where(having)
	}
	return nil
}

func (b *block) groupKeys(items []*pg.Node, selected []plan.Output) ([]expr.Expr, error) {
	// Unlike in ORDER BY, a column of the input wins over a selected one of the same name.
	aliases := slices.Clone(selected)
	for i := range aliases {
		at, err := b.find("", aliases[i].Name)
		aliases[i].Hidden = at >= 0 || err != nil
	}
	var keys []expr.Expr
	for _, item := range items {
		key, err := b.key(item, aliases)
		if err != nil {
			return nil, err
		}
		if len(flow.Calls(flow.IsOverRows, key)) > 0 {
			return nil, fault("GROUP BY cannot hold an aggregate or a window function", "")
		}
		keys = append(keys, expr.Settle(key))
	}
	return keys, nil
}

// overWindows computes the window functions in results, with one operator for each window.
func (b *block) overWindows(results []plan.Output) ([]plan.Output, error) {
	for {
		calls := flow.Calls(flow.IsOverRows, flow.Exprs(results)...)
		if len(calls) == 0 {
			return results, nil
		}
		over := calls[0].Window
		if over == nil || over.Running {
			return nil, fault(calls[0].Func.Name+" needs OVER", "Write OVER (PARTITION BY ... ORDER BY ...) after it.")
		}
		if len(flow.Calls(flow.IsOverRows, expr.Operands(calls[0])...)) > 0 {
			return nil, fault("a window function cannot hold another", "Compute the inner one in a subquery.")
		}
		calls = slices.DeleteFunc(calls, func(call *expr.Call) bool { return !sameWindow(call.Window, over) })
		rows, by := b.rows.Columns(over.By...)
		rows, order := rows.Keys(over.Order)
		var err error
		if b.rows, results, err = rows.Window(by, order, calls, results); err != nil {
			return nil, err
		}
	}
}

func sameWindow(a, b *expr.Over) bool {
	return a != nil && !a.Running && slices.EqualFunc(a.By, b.By, expr.Same) && slices.EqualFunc(a.Order, b.Order, func(x, y expr.Key) bool {
		return expr.Same(x.Expr, y.Expr) && x.Descending == y.Descending && x.NullsFirst == y.NullsFirst
	})
}
