package sqlplan

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// from lowers a FROM clause. Tables that are listed with commas are joined on the equalities that where has between them.
func (l *lowering) from(items []*pg.Node, where *pg.Node, tables []Table) (relation, error) {
	if len(items) == 0 {
		return relation{rows: oneRow()}, nil
	}
	all, err := l.fromItem(items[0], tables)
	for _, item := range items[1:] {
		if err != nil {
			break
		}
		var next relation
		if next, err = l.fromItem(item, tables); err == nil {
			all = l.join(all, next, flow.Pairing{Type: plan.Inner, On: l.keysIn(where, all, next)})
		}
	}
	return all, err
}

func oneRow() flow.Flow {
	return flow.Of(plan.NewValues(plan.Schema{{Name: "one", Type: expr.IntType, Hidden: true}}, []plan.Row{{expr.IntValue(1)}}))
}

// keysIn finds the parts of a WHERE that can serve as keys. The whole WHERE is still applied, and checked, later.
func (l *lowering) keysIn(where *pg.Node, left, right relation) []flow.Match {
	var keys []flow.Match
	for _, part := range conjuncts(where) {
		if e, err := l.syntax.Bind(part, expr.Scope{Env: l.env, Column: beside(left, right).resolve}); err == nil {
			keys = append(keys, pairingOf(plan.Inner, e, left.width()).On...)
		}
	}
	return keys
}

func conjuncts(node *pg.Node) []*pg.Node {
	switch and := node.GetBoolExpr(); {
	case node == nil:
		return nil
	case and != nil && and.Boolop == pg.BoolExprType_AND_EXPR:
		return and.Args
	}
	return []*pg.Node{node}
}

func (l *lowering) fromItem(node *pg.Node, tables []Table) (relation, error) {
	switch n := node.Node.(type) {
	case *pg.Node_RangeVar:
		var known []string
		for _, table := range slices.Backward(tables) {
			if strings.EqualFold(table.Name, n.RangeVar.Relname) && n.RangeVar.Schemaname == "" {
				return l.aliased(table.Rows, table.Name, n.RangeVar.Alias), nil
			}
			known = append(known, table.Name)
		}
		return relation{}, expr.Misnamed(expr.CodeUnknownName, "a script reads only its inputs, and "+n.RangeVar.Relname+" is none of them", n.RangeVar.Relname, known)
	case *pg.Node_RangeSubselect:
		if n.RangeSubselect.Lateral {
			return relation{}, expr.Unsupported("LATERAL")
		}
		rows, err := l.query(n.RangeSubselect.Subquery.GetSelectStmt(), tables)
		if err != nil {
			return relation{}, err
		}
		return l.aliased(rows.Unordered(), "", n.RangeSubselect.Alias), nil
	case *pg.Node_JoinExpr:
		return l.joinClause(n.JoinExpr, tables)
	}
	return relation{}, expr.Unsupported("a function or a sample in FROM")
}

func (l *lowering) aliased(rows flow.Flow, table string, alias *pg.Alias) relation {
	if alias == nil {
		return newRelation(rows, table)
	}
	return newRelation(l.renamed(rows, alias.Colnames, 0), alias.Aliasname)
}

func (l *lowering) joinClause(n *pg.JoinExpr, tables []Table) (relation, error) {
	if n.Alias != nil || n.JoinUsingAlias != nil {
		return relation{}, expr.Unsupported("an alias for a whole join")
	}
	left, err := l.fromItem(n.Larg, tables)
	if err != nil {
		return left, err
	}
	right, err := l.fromItem(n.Rarg, tables)
	if err != nil {
		return right, err
	}
	using := expr.Names(n.UsingClause)
	if n.IsNatural {
		for _, column := range left.star("") {
			if flow.IndexOf(right.star(""), column.Name) >= 0 {
				using = append(using, column.Name)
			}
		}
	}
	condition, err := l.joinCondition(n.Quals, using, left, right)
	if err != nil {
		return left, err
	}
	joinType := map[pg.JoinType]plan.JoinType{pg.JoinType_JOIN_INNER: plan.Inner, pg.JoinType_JOIN_FULL: plan.Full}[n.Jointype]
	how := pairingOf(cmp.Or(joinType, plan.Left), condition, left.width())
	var joined relation
	if n.Jointype == pg.JoinType_JOIN_RIGHT {
		joined = l.join(right, left, how.Swapped(left.width(), right.width()))
		joined.names = slices.Concat(joined.names[len(right.names):], joined.names[:len(right.names)])
	} else {
		joined = l.join(left, right, how)
	}
	return joined.merged(using), nil
}

func (l *lowering) joinCondition(on *pg.Node, using []string, left, right relation) (expr.Expr, error) {
	if on != nil {
		e, err := l.syntax.Bind(on, expr.Scope{Env: l.env, Column: beside(left, right).resolve})
		if err != nil {
			return nil, err
		}
		return expr.AsCondition(e)
	}
	var equalities []expr.Expr
	for _, column := range using {
		a, err := left.resolve("", column)
		if err != nil {
			return nil, err
		}
		b, err := right.resolve("", column)
		if err != nil {
			return nil, err
		}
		equal, err := expr.Apply("=", a, moved(b, left.width()))
		if err != nil {
			return nil, err
		}
		equalities = append(equalities, equal)
	}
	return expr.And(equalities...), nil
}

func (l *lowering) join(left, right relation, how flow.Pairing) relation {
	paired := l.pair(left.rows, right.rows, how)
	return relation{paired.Flow, slices.Concat(left.names, right.shifted(paired.RightAt(0)))}
}

// merged puts one column first for each USING name, which holds whichever side has it.
func (r relation) merged(using []string) relation {
	var first []name
	for _, column := range using {
		var sides []expr.Expr
		for i, n := range r.names {
			if n.isIn("") && strings.EqualFold(n.column, column) {
				r.names[i].qualifiedOnly, sides = true, append(sides, r.rows.Ref(n.at))
			}
		}
		if len(sides) == 0 { // named twice
			continue
		}
		var at []int
		r.rows, at = r.rows.Columns(expr.Must("coalesce", sides...))
		first = append(first, name{column: sides[0].(*expr.Column).Name, at: at[0]})
	}
	r.names = append(first, r.names...)
	return r
}
