package sqlplan

import (
	"errors"
	"math"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// inner is a subquery's rows, the condition that ties them to the outer row, and its one selected value.
// Both expressions read the outer columns followed by the inner ones.
type inner struct {
	rows  flow.Flow
	where expr.Expr
	value expr.Expr
}

// subquery joins a subquery to the block's rows, and returns the expression for its answer.
func (b *block) subquery(link *pg.SubLink) (expr.Expr, error) {
	if b.postponed {
		return b.postpone(link)
	}
	isIn := link.SubLinkType == pg.SubLinkType_ANY_SUBLINK && (len(link.OperName) == 0 || expr.Names(link.OperName)[0] == "=")
	var tested expr.Expr
	var err error
	switch {
	case isIn:
		if tested, err = b.bind(link.Testexpr, false); err != nil {
			return nil, err
		}
	case link.SubLinkType != pg.SubLinkType_EXISTS_SUBLINK && link.SubLinkType != pg.SubLinkType_EXPR_SUBLINK:
		return nil, expr.Unsupported("ANY, ALL or ARRAY over a subquery")
	}
	sub, err := b.inner(link.Subselect.GetSelectStmt(), link.SubLinkType != pg.SubLinkType_EXISTS_SUBLINK)
	switch {
	case err != nil:
		return nil, err
	case isIn:
		return b.in(tested, sub)
	case link.SubLinkType == pg.SubLinkType_EXISTS_SUBLINK:
		return b.exists(sub.rows, sub.where, b.width()), nil
	}
	return b.scalar(sub)
}

// postpone stands in for a subquery of a grouped SELECT, which can be joined only after the grouping.
func (b *block) postpone(link *pg.SubLink) (expr.Expr, error) {
	trial := &block{lowering: &lowering{syntax: b.syntax, env: b.env}, relation: relation{rows: oneRow()}, tables: b.tables}
	answer, err := trial.subquery(link)
	if err != nil {
		return nil, expr.Unsupported("a subquery that reads the groups")
	}
	b.later = append(b.later, link)
	return &expr.Column{Index: -len(b.later), Name: "subquery", Of: answer.Type()}, nil
}

func (b *block) inner(stmt *pg.SelectStmt, needsValue bool) (inner, error) {
	rows, err := b.query(stmt, b.tables)
	if unknown := new(expr.Error); errors.As(err, &unknown) && unknown.Code == expr.CodeUnknownColumn {
		return b.correlated(stmt, needsValue)
	}
	if err != nil {
		return inner{}, err
	}
	rows = rows.Unordered()
	if needsValue && len(rows.Schema()) != 1 {
		return inner{}, fault("the subquery must select one column", "")
	}
	return inner{rows: rows, value: moved(rows.Ref(0), b.width())}, nil
}

// correlated lowers a plain subquery that reads the outer row in its WHERE or its select list.
func (b *block) correlated(stmt *pg.SelectStmt, needsValue bool) (inner, error) {
	if stmt.Op != pg.SetOperation_SETOP_NONE || stmt.WithClause != nil || stmt.LimitCount != nil || stmt.LimitOffset != nil || stmt.HavingClause != nil ||
		len(stmt.GroupClause)+len(stmt.DistinctClause) > 0 || needsValue && len(stmt.TargetList) != 1 || !needsValue && aggregates(stmt) {
		return inner{}, expr.Unsupported("this correlated subquery")
	}
	from, err := b.from(stmt.FromClause, nil, b.tables)
	if err != nil {
		return inner{}, expr.Unsupported("this correlated subquery")
	}
	scope := expr.Scope{Env: b.env, Column: func(table, column string) (expr.Expr, error) {
		if at, err := from.find(table, column); at < 0 && err == nil {
			return b.resolve(table, column)
		}
		e, err := from.resolve(table, column)
		return moved(e, b.width()), err
	}}
	sub := inner{rows: from.rows}
	if stmt.WhereClause != nil {
		if sub.where, err = b.syntax.Bind(stmt.WhereClause, scope); err == nil {
			sub.where, err = expr.AsCondition(sub.where)
		}
	}
	if scope.ManyRows = true; err == nil && needsValue {
		sub.value, err = b.syntax.Bind(stmt.TargetList[0].GetResTarget().Val, scope)
	}
	return sub, err
}

// attach left-joins rows to the block's. The pairing was read when the block's rows were `width` wide.
func (b *block) attach(rows flow.Flow, where expr.Expr, width int, matches plan.Matches) flow.Paired {
	how := pairingOf(plan.Left, widened(where, width, b.width()), b.width())
	how.Matches = matches
	paired := b.pair(b.rows, rows, how)
	b.rows = paired.Flow
	return paired
}

// widened makes an expression whose inner columns started at `from` read them from `to` on.
func widened(e expr.Expr, from, to int) expr.Expr {
	return flow.Moved(e, func(at int) int {
		if at >= from {
			return at - from + to
		}
		return at
	})
}

func (b *block) exists(rows flow.Flow, where expr.Expr, width int) expr.Expr {
	return b.attach(rows, where, width, plan.FirstMatch).Found()
}

// in is true on a match; otherwise NULL when a NULL on either side might have been one, and false when not.
func (b *block) in(tested expr.Expr, sub inner) (expr.Expr, error) {
	if len(flow.Calls(flow.IsOverRows, sub.value)) > 0 {
		return nil, expr.Unsupported("IN over a correlated aggregate")
	}
	equal, err := expr.Apply("=", tested, sub.value)
	if err != nil {
		return nil, err
	}
	width := b.width()
	found := b.exists(sub.rows, expr.And(sub.where, equal), width)
	var unsure expr.Expr
	if sub.where == nil && readsOnly(sub.value, width, math.MaxInt) { // one row says it all
		rows, at := sub.rows.Columns(expr.Must("IS NULL", moved(sub.value, -width)))
		hasNull := b.attach(rows.Fold("bool_or", at[0]), nil, width, plan.AllMatches).Right(0)
		unsure = expr.Or(hasNull, expr.And(expr.Must("IS NOT NULL", hasNull), expr.Must("IS NULL", tested)))
	} else {
		unsure = b.exists(sub.rows, expr.And(sub.where, expr.Must("IS NULL", equal)), width)
	}
	return expr.Apply("CASE", found, expr.Const(expr.BoolValue(true)), unsure, expr.NullOf(expr.BoolType), expr.Const(expr.BoolValue(false)))
}

func (b *block) scalar(sub inner) (expr.Expr, error) {
	width := b.width()
	if len(flow.Calls(flow.IsOverRows, sub.value)) > 0 {
		return b.scalarAggregate(sub)
	}
	paired := b.attach(sub.rows, sub.where, width, plan.SoleMatch)
	b.rows = b.rows.AbortWhen(paired.Several(), expr.Const(expr.TextValue("a subquery that stands for one value gave more than one row")))
	return expr.Apply("CASE", paired.Found(), widened(sub.value, width, paired.RightAt(0)), expr.NullOf(sub.value.Type()))
}

// scalarAggregate lowers (SELECT sum(x) FROM t WHERE t.k = outer.k) as a join to t grouped by k.
func (b *block) scalarAggregate(sub inner) (expr.Expr, error) {
	width := b.width()
	how := pairingOf(plan.Left, sub.where, width)
	isInner := func(e expr.Expr) bool {
		return e == nil || !slices.ContainsFunc(expr.Columns(e), func(at int) bool { return at < width })
	}
	calls := flow.Calls(flow.IsOverRows, sub.value)
	if len(how.On) == 0 || !isInner(how.Where) || !isInner(sub.value) || slices.ContainsFunc(calls, func(c *expr.Call) bool { return !flow.IsAggregate(c) }) {
		return nil, expr.Unsupported("a subquery that is tied to its row by more than equalities")
	}
	var keys []expr.Expr
	for _, match := range how.On {
		keys = append(keys, match.Right)
	}
	value := moved(sub.value, -width)
	grouped, err := sub.rows.Where(moved(how.Where, -width)).Group(keys, []plan.Output{{Expr: value}})
	if err != nil {
		return nil, err
	}
	if value, err = grouped.Lift(value); err != nil {
		return nil, err
	}
	for i := range how.On {
		how.On[i].Right = grouped.Ref(i)
	}
	how.Where = nil
	paired := b.pair(b.rows, grouped.Flow, how)
	b.rows = paired.Flow
	aggregates := grouped.Op.(*plan.Group).Aggregates
	return expr.Rewrite(value, func(part expr.Expr) expr.Expr {
		column, ok := part.(*expr.Column)
		switch {
		case !ok:
			return nil
		case column.Index >= len(keys) && aggregates[column.Index-len(keys)].Func.Name == "count": // of no rows
			return expr.Must("coalesce", paired.Right(column.Index), expr.Const(expr.IntValue(0)))
		}
		return paired.Right(column.Index)
	}), nil
}
