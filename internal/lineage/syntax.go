package lineage

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// partsOf returns the table, if any, and the column of a reference. The column of a star is *, and of nil empty.
func partsOf(ref *pg.ColumnRef) (table, column string) {
	for _, field := range ref.GetFields() {
		if table, column = column, field.GetString_().GetSval(); field.GetAStar() != nil {
			column = "*"
		}
	}
	return table, column
}

// choosers are the parts of an expression that choose its value, or the rows that it is computed from.
var choosers = map[protoreflect.FullName]bool{
	"pg_query.CaseExpr.arg": true, "pg_query.CaseWhen.expr": true,
	"pg_query.FuncCall.agg_filter": true, "pg_query.FuncCall.over": true, "pg_query.FuncCall.agg_order": true,
}

// eachChild calls f for the nearest nodes below a part of a syntax tree.
func eachChild(parent protoreflect.Message, f func(child *pg.Node, chooses bool)) {
	parent.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		visit := func(message protoreflect.Message) {
			chooses := choosers[field.FullName()]
			if child, ok := message.Interface().(*pg.Node); ok {
				f(child, chooses)
			} else {
				eachChild(message, func(child *pg.Node, inner bool) { f(child, chooses || inner) })
			}
		}
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range value.List().Len() {
				visit(value.List().Get(i).Message())
			}
		default:
			visit(value.Message())
		}
		return true
	})
}

// deparsed is the text of an expression.
func deparsed(node *pg.Node) lazy {
	return func() string {
		stmt := &pg.SelectStmt{TargetList: []*pg.Node{pg.MakeResTargetNodeWithVal(node, 0)}, Op: pg.SetOperation_SETOP_NONE, LimitOption: pg.LimitOption_LIMIT_OPTION_DEFAULT}
		if node.GetGroupingSet() != nil { // which is no expression
			return "grouping sets"
		}
		text, err := pg.Deparse(&pg.ParseResult{Stmts: []*pg.RawStmt{{Stmt: &pg.Node{Node: &pg.Node_SelectStmt{SelectStmt: stmt}}}}})
		if err != nil {
			return "an expression"
		}
		return strings.TrimPrefix(text, "SELECT ")
	}
}
