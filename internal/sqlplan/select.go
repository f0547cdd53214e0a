package sqlplan

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// block is one SELECT while its clauses are read. A subquery adds columns to its rows and moves none.
type block struct {
	*lowering
	relation
	tables  []Table
	windows []*pg.Node
	// later holds the subqueries that wait until the rows are grouped; -1 is the position of the first.
	later     []*pg.SubLink
	postponed bool
}

func (b *block) bind(node *pg.Node, manyRows bool) (expr.Expr, error) {
	return b.syntax.Bind(node, expr.Scope{Env: b.env, Column: b.resolve, ManyRows: manyRows, Windows: b.windows, Subquery: b.subquery})
}

func (b *block) condition(node *pg.Node, manyRows bool) (expr.Expr, error) {
	if node == nil {
		return expr.Const(expr.BoolValue(true)), nil
	}
	e, err := b.bind(node, manyRows)
	if err != nil {
		return nil, err
	}
	return expr.AsCondition(e)
}

// open lowers FROM and WHERE.
func (l *lowering) open(stmt *pg.SelectStmt, tables []Table) (*block, error) {
	from, err := l.from(stmt.FromClause, stmt.WhereClause, tables)
	if err != nil {
		return nil, err
	}
	b := &block{lowering: l, relation: from, tables: tables, windows: stmt.WindowClause}
	if stmt.WhereClause != nil {
		where, err := b.condition(stmt.WhereClause, false)
		if err != nil {
			return nil, err
		}
		b.rows = b.rows.Where(where)
	}
	return b, nil
}

// clauses is what a SELECT computes after WHERE, in one list so that grouping and windows rewrite it all:
// the select list, the ORDER BY keys, the DISTINCT ON keys and last HAVING.
type clauses struct {
	all      []plan.Output
	selected int
	order    []expr.Key
}

func (l *lowering) selection(stmt *pg.SelectStmt, tables []Table) (flow.Flow, error) {
	b, err := l.open(stmt, tables)
	if err != nil {
		return flow.Flow{}, err
	}
	b.postponed = len(stmt.GroupClause) > 0 || stmt.HavingClause != nil || aggregates(stmt)
	c, err := b.readClauses(stmt)
	if err == nil && b.postponed {
		err = b.group(stmt, c)
	}
	if err == nil {
		c.all, err = b.overWindows(c.all[:len(c.all)-1])
	}
	if err != nil {
		return flow.Flow{}, err
	}
	selected := c.all[:c.selected]
	for i := range c.order {
		c.order[i].Expr = c.all[c.selected+i].Expr
	}
	rows, order := b.rows.Keys(c.order)
	if on := c.all[c.selected+len(c.order):]; len(on) > 0 {
		var by []int
		rows, by = rows.Columns(flow.Exprs(on)...)
		rows = rows.Number(by, order)
		rows = rows.Where(expr.Must("=", rows.Last(), expr.Const(expr.IntValue(1))))
	} else if len(stmt.DistinctClause) > 0 {
		return l.distinct(rows, selected, c.order, stmt)
	}
	rows.Order = order
	return l.slice(rows.Compute(selected), stmt)
}

func (l *lowering) distinct(rows flow.Flow, selected []plan.Output, order []expr.Key, stmt *pg.SelectStmt) (flow.Flow, error) {
	rows = rows.Compute(selected).Distinct()
	for _, key := range order {
		at := slices.IndexFunc(selected, func(o plan.Output) bool { return expr.Same(o.Expr, key.Expr) })
		if at < 0 {
			return rows, fault("with DISTINCT, ORDER BY can only use what is selected", "Select "+key.Expr.String()+" too.")
		}
		rows.Order = append(rows.Order, plan.SortKey{Column: at, Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	return l.slice(rows, stmt)
}

func (b *block) readClauses(stmt *pg.SelectStmt) (*clauses, error) {
	selected, err := b.selectList(stmt.TargetList)
	if err != nil {
		return nil, err
	}
	c := &clauses{all: slices.Clip(selected), selected: len(selected)}
	if c.order, err = b.sortKeys(stmt.SortClause, selected); err != nil {
		return nil, err
	}
	for _, key := range c.order {
		c.all = append(c.all, plan.Output{Expr: key.Expr})
	}
	for _, node := range stmt.DistinctClause {
		if node.Node != nil {
			on, err := b.key(node, selected)
			if err != nil {
				return nil, err
			}
			c.all = append(c.all, plan.Output{Expr: on})
		}
	}
	having, err := b.condition(stmt.HavingClause, true)
	c.all = append(c.all, plan.Output{Expr: having})
	return c, err
}

func (b *block) selectList(targets []*pg.Node) ([]plan.Output, error) {
	var selected []plan.Output
	for _, node := range targets {
		target := node.GetResTarget()
		if fields := target.Val.GetColumnRef().GetFields(); len(fields) > 0 && fields[len(fields)-1].GetAStar() != nil {
			table := append([]string{""}, expr.Names(fields)...)
			columns := b.star(table[len(table)-1])
			if len(columns) == 0 {
				return nil, fault("there is no table "+table[len(table)-1]+" for * to stand for", "Name it under FROM.")
			}
			selected = append(selected, columns...)
			continue
		}
		e, err := b.bind(target.Val, true)
		if err != nil {
			return nil, err
		}
		selected = append(selected, plan.Output{Name: b.nameOf(target, e, selected), Expr: e})
	}
	if len(selected) == 0 {
		return nil, fault("the SELECT has no columns", "List them, or write *.")
	}
	return selected, nil
}

// nameOf names a selected column as PostgreSQL does, and by its place where that gives no name of its own.
func (b *block) nameOf(target *pg.ResTarget, e expr.Expr, before []plan.Output) string {
	if target.Name != "" {
		return b.syntax.Alias(target.Name, target.Location)
	}
	node := target.Val
	for node.GetTypeCast() != nil {
		node = node.GetTypeCast().Arg
	}
	if names := expr.Names(node.GetFuncCall().GetFuncname()); len(names) > 0 && flow.IndexOf(before, names[len(names)-1]) < 0 {
		return names[len(names)-1]
	}
	if read := expr.Columns(e); node.GetColumnRef() != nil && len(read) == 1 {
		return b.rows.Schema()[read[0]].Name
	}
	return "column" + strconv.Itoa(len(before)+1)
}

func (b *block) sortKeys(items []*pg.Node, selected []plan.Output) ([]expr.Key, error) {
	var keys []expr.Key
	for _, item := range items {
		e, err := b.key(item.GetSortBy().Node, selected)
		if err != nil {
			return nil, err
		}
		keys = append(keys, expr.KeyOf(e, item.GetSortBy()))
	}
	return keys, nil
}

// key reads an item of ORDER BY or GROUP BY: the number or the name of a selected column, or an expression.
func (b *block) key(node *pg.Node, selected []plan.Output) (expr.Expr, error) {
	if number := node.GetAConst().GetIval(); number != nil {
		if number.Ival < 1 || int(number.Ival) > len(selected) {
			return nil, fault("there is no selected column number "+strconv.Itoa(int(number.Ival)), "")
		}
		return selected[number.Ival-1].Expr, nil
	}
	if names := expr.Names(node.GetColumnRef().GetFields()); len(names) == 1 && flow.IndexOf(selected, names[0]) >= 0 {
		return selected[flow.IndexOf(selected, names[0])].Expr, nil
	}
	return b.bind(node, true)
}
