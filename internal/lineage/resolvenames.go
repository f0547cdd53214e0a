package lineage

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// key reads an item of GROUP BY or ORDER BY, which may be a result's name or number. In the first, a table's column wins.
func (r *resolver) key(node *pg.Node, out *selection, s *scope, tablesFirst bool) int32 {
	table, column := partsOf(node.GetColumnRef())
	at := int(node.GetAConst().GetIval().GetIval()) - 1
	if at >= 0 && out.others != nil {
		return r.add(Unknown, r.addGap("its query numbers the columns of a star", relation{out.columns, out.rows}))
	}
	if table == "" && column != "" && (!tablesFirst || !slices.ContainsFunc(s.tables, func(t *selection) bool { return t.surelyHas(column) })) {
		at = out.index(column)
	}
	if at >= 0 && at < len(out.columns) {
		return r.add(Feeds, out.columns[at])
	}
	return r.value(node, s)
}

// value returns a new node that all the columns in an expression bear on.
func (r *resolver) value(node *pg.Node, s *scope) int32 {
	to := r.add(Feeds)
	if ref := node.GetColumnRef(); ref != nil {
		r.link(to, copies, r.reference(ref, s))
		return to
	}
	var visit func(*pg.Node, How)
	visit = func(node *pg.Node, how How) {
		switch n := node.GetNode().(type) {
		case nil:
		case *pg.Node_ColumnRef:
			r.link(to, how, r.reference(n.ColumnRef, s))
		case *pg.Node_SubLink:
			visit(n.SubLink.Testexpr, how)
			inner := r.query(n.SubLink.Subselect.GetSelectStmt(), s)
			if r.link(to, Decides, inner.rows); n.SubLink.SubLinkType != pg.SubLinkType_EXISTS_SUBLINK {
				if r.link(to, how, inner.columns...); inner.others != nil {
					r.refuse("it takes a value from a star")
				}
			}
		default:
			eachChild(node.ProtoReflect(), func(child *pg.Node, chooses bool) {
				if chooses {
					visit(child, Decides)
				} else {
					visit(child, how)
				}
			})
		}
	}
	visit(node, Feeds)
	return to
}

func (r *resolver) reference(ref *pg.ColumnRef, s *scope) int32 {
	alias, column := partsOf(ref)
	if column == "*" {
		r.refuse("it takes a whole row as a value")
	}
	if alias == "" {
		return r.column(column, s)
	}
	for ; s != nil; s = s.outer {
		if at := slices.IndexFunc(s.tables, func(t *selection) bool { return strings.EqualFold(t.alias, alias) }); at >= 0 {
			return s.tables[at].find(r.builder, column)
		}
	}
	r.refuse("it reads no table " + alias)
	return r.add(Unknown)
}

// column finds the table of a name that stands alone. Valid SQL has just one, so a table that surely has it is the one.
func (r *resolver) column(name string, s *scope) int32 {
	var open []*selection
	for ; s != nil; s = s.outer {
		nearer := len(open)
		for _, table := range slices.Backward(s.tables) { // so what USING merged comes before its sides
			switch {
			case table.surelyHas(name) && nearer == 0:
				return table.find(r.builder, name)
			case table.surelyHas(name) || table.others != nil:
				open = append(open, table)
			}
		}
	}
	if len(open) == 1 {
		return open[0].find(r.builder, name)
	}
	n := r.addGap("its query does not say which table " + name + " belongs to")
	for _, table := range open {
		if table.surelyHas(name) {
			r.link(n, Unknown, table.find(r.builder, name))
		}
	}
	return r.add(Unknown, n)
}
