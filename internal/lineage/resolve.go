package lineage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// selection is a table or a SELECT inside a query that is followed by its names alone, since types are not known.
type selection struct {
	alias   string
	names   []string
	columns []int32
	rows    int32

	// others gives a column that is not listed. It is set for a database table, and for a star over one.
	others func(column string) int32
	known  func(column string) []int32 // those of the others that a store declares
}

func (s *selection) index(column string) int {
	return slices.IndexFunc(s.names, func(name string) bool { return strings.EqualFold(name, column) })
}

func (s *selection) surelyHas(column string) bool {
	return s.index(column) >= 0 || s.known != nil && s.known(column) != nil
}

func (s *selection) find(b *builder, column string) int32 {
	if at := s.index(column); at >= 0 {
		return s.columns[at]
	}
	if s.others != nil {
		return s.others(column)
	}
	return b.add(Unknown, b.addGap("its query gives no column named "+column, relation{s.columns, s.rows}))
}

// scope is what a name can mean: a column of the tables of one FROM, or else of those around it.
type scope struct {
	tables []*selection
	ctes   []*selection
	outer  *scope
}

// resolver follows one query. After the first fault its results mean nothing.
type resolver struct {
	*builder
	connection *plan.Connection
	fault      error
}

func (b *builder) resolveQuery(store *plan.Store) (*selection, error) {
	syntax, err := expr.ParseSelect(standardQuery(store))
	if err != nil {
		return nil, errors.New("it is not in PostgreSQL's syntax")
	}
	r := &resolver{builder: b, connection: store.Connection}
	result := r.query(syntax.Select, &scope{})
	return result, r.fault
}

func (r *resolver) refuse(reason string) {
	r.fault = cmp.Or(r.fault, errors.New(reason))
}

func (r *resolver) query(stmt *pg.SelectStmt, outer *scope) *selection {
	s := &scope{ctes: slices.Clip(outer.ctes), outer: outer}
	if stmt == nil || stmt.WithClause.GetRecursive() {
		r.refuse("it is recursive, or more than a SELECT")
		return &selection{rows: r.add(Unknown)}
	}
	for _, node := range stmt.WithClause.GetCtes() {
		cte := node.GetCommonTableExpr()
		s.ctes = append(s.ctes, r.aliased(r.query(cte.Ctequery.GetSelectStmt(), s), cte.Ctename, cte.Aliascolnames))
	}
	out := &selection{rows: r.add(Decides)}
	if stmt.Op != pg.SetOperation_SETOP_NONE {
		r.combine(out, stmt, s)
	}
	for _, item := range stmt.FromClause {
		r.from(item, s, out.rows)
	}
	r.targets(out, stmt, s)
	if len(stmt.DistinctClause) > 0 {
		r.compareAll(out)
	}
	for _, part := range []*pg.Node{stmt.WhereClause, stmt.HavingClause} {
		if part != nil {
			r.link(out.rows, Decides, r.annotate(r.value(part, s), condition, "", textf("where %s", deparsed(part))))
		}
	}
	for _, key := range stmt.GroupClause {
		r.link(out.rows, Decides, r.annotate(r.key(key, out, s, true), grouping, "", textf("group by %s", deparsed(key))))
	}
	for _, key := range slices.Concat(stmt.SortClause, stmt.DistinctClause, stmt.WindowClause, []*pg.Node{stmt.LimitCount, stmt.LimitOffset}) {
		r.link(out.rows, Decides, r.key(cmp.Or(key.GetSortBy().GetNode(), key), out, s, false))
	}
	return out
}

// compareAll has every column decide, as it does where equal rows are found.
func (r *resolver) compareAll(rows *selection) {
	if r.link(rows.rows, Decides, rows.columns...); rows.others != nil {
		r.refuse("it compares whole rows of a table whose columns may not all be declared")
	}
}

func (r *resolver) combine(out *selection, stmt *pg.SelectStmt, s *scope) {
	left, right := r.query(stmt.Larg, s), r.query(stmt.Rarg, s)
	if left.others != nil || right.others != nil || len(left.names) != len(right.names) {
		r.refuse("it pairs by position the columns of a table, whose order is not known")
		return
	}
	r.link(out.rows, Decides, left.rows, right.rows)
	for i, name := range left.names {
		n := r.add(copies, left.columns[i])
		if stmt.Op == pg.SetOperation_SETOP_UNION {
			r.link(n, copies, right.columns[i])
		}
		if stmt.Op != pg.SetOperation_SETOP_UNION || !stmt.All {
			r.link(out.rows, Decides, left.columns[i], right.columns[i])
		}
		out.names, out.columns = append(out.names, name), append(out.columns, n)
	}
}

func (r *resolver) aliased(rows *selection, alias string, names []*pg.Node) *selection {
	renamed := *rows
	renamed.alias, renamed.names = alias, slices.Clone(rows.names)
	if copy(renamed.names, expr.Names(names)); len(names) > 0 && rows.others != nil {
		r.refuse("it renames by position the columns of a table, whose order is not known")
	}
	return &renamed
}

// from adds an item of a FROM to the scope, and has it decide the rows.
func (r *resolver) from(item *pg.Node, s *scope, rows int32) {
	var table *selection
	switch n := item.Node.(type) {
	case *pg.Node_RangeVar:
		for _, cte := range s.ctes {
			if n.RangeVar.Schemaname == "" && strings.EqualFold(cte.alias, n.RangeVar.Relname) {
				table = cte
			}
		}
		if table == nil {
			table = r.table(r.connection, flow.Dotted(n.RangeVar.Schemaname, n.RangeVar.Relname))
		}
		table = r.aliased(table, cmp.Or(n.RangeVar.Alias.GetAliasname(), n.RangeVar.Relname), n.RangeVar.Alias.GetColnames())
	case *pg.Node_RangeSubselect:
		around := s
		if !n.RangeSubselect.Lateral {
			around = &scope{ctes: s.ctes, outer: s.outer}
		}
		alias := n.RangeSubselect.Alias
		table = r.aliased(r.query(n.RangeSubselect.Subquery.GetSelectStmt(), around), alias.GetAliasname(), alias.GetColnames())
	case *pg.Node_JoinExpr:
		r.joinClause(n.JoinExpr, s, rows)
		return
	default:
		r.refuse("it has a function in FROM")
		return
	}
	s.tables = append(s.tables, table)
	r.link(rows, Decides, table.rows)
}

func (r *resolver) joinClause(join *pg.JoinExpr, s *scope, rows int32) {
	if join.IsNatural || join.Alias != nil {
		r.refuse("it has a natural join, or an alias for a whole join")
	}
	first := len(s.tables)
	r.from(join.Larg, s, rows)
	second := len(s.tables)
	r.from(join.Rarg, s, rows)
	if join.Quals != nil {
		r.link(rows, Decides, r.annotate(r.value(join.Quals, s), condition, "", textf("match %s", deparsed(join.Quals))))
	}
	merged := &selection{alias: using, rows: rows}
	for _, name := range expr.Names(join.UsingClause) {
		left, right := r.column(name, &scope{tables: s.tables[first:second]}), r.column(name, &scope{tables: s.tables[second:]})
		r.link(rows, Decides, left, right)
		merged.names, merged.columns = append(merged.names, name), append(merged.columns, r.add(copies, left, right))
	}
	if merged.names != nil {
		s.tables = append(s.tables, merged)
	}
}

// using is the alias of the columns that USING merges. No SQL can spell it.
const using = "\x00"

func (r *resolver) targets(out *selection, stmt *pg.SelectStmt, s *scope) {
	for _, row := range stmt.ValuesLists {
		for i, item := range row.GetList().GetItems() {
			if i == len(out.names) {
				out.names, out.columns = append(out.names, fmt.Sprint("column", i+1)), append(out.columns, r.add(Feeds))
			}
			r.link(out.columns[i], Feeds, r.value(item, s))
		}
	}
	for _, node := range stmt.TargetList {
		target := node.GetResTarget()
		table, column := partsOf(target.Val.GetColumnRef())
		if column == "*" {
			r.star(out, table, s)
			continue
		}
		if column == "" {
			_, column = partsOf(target.Val.GetTypeCast().GetArg().GetColumnRef())
		}
		if names := expr.Names(target.Val.GetFuncCall().GetFuncname()); len(names) > 0 {
			column = names[len(names)-1]
		}
		name, n := cmp.Or(target.Name, column), r.value(target.Val, s)
		if target.Val.GetColumnRef() == nil || !strings.EqualFold(name, column) {
			r.annotate(n, computes, name, deparsed(target.Val))
		}
		out.names, out.columns = append(out.names, name), append(out.columns, n)
	}
}

func (r *resolver) star(out *selection, alias string, s *scope) {
	var open []*selection
	for _, table := range s.tables {
		if alias == "" || strings.EqualFold(alias, table.alias) {
			out.names, out.columns = append(out.names, table.names...), append(out.columns, table.columns...)
			if table.others != nil {
				open = append(open, table)
			}
		}
	}
	if open == nil {
		return
	}
	if out.others != nil { // a second star
		open = append(open, &selection{others: out.others, known: out.known})
	}
	out.others = func(column string) int32 { return r.column(column, &scope{tables: open}) }
	out.known = func(column string) (nodes []int32) {
		for _, table := range open {
			nodes = append(nodes, table.known(column)...)
		}
		return nodes
	}
}
