package expr

import pg "github.com/pganalyze/pg_query_go/v6"

// rows binds the count of an exit's rows, which only a control flow knows.
func (b *binder) rows(n *pg.FuncCall) (Expr, error) {
	if b.Rows == nil {
		return nil, faultf("rows() is known only in the conditions of a control flow").coded(CodeUnknownName).suggest("To count rows here, use count(*) in an aggregate task.")
	}
	if len(n.Args) != 1 || n.Args[0].GetAConst().GetSval() == nil {
		return nil, faultf("rows needs a task's id in quotes").suggest("Write rows('task') or rows('task.exit').")
	}
	return b.Rows(n.Args[0].GetAConst().GetSval().Sval)
}

// sample is some value of a type, for a parameter that has none yet.
func sample(t Type) Value {
	for _, text := range []string{"1", "0", "2000-01-01", "true"} {
		if v, ok := ParseValue(text, t); ok {
			return v
		}
	}
	return Null
}
