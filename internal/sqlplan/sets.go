package sqlplan

import (
	"fmt"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

func (l *lowering) setOperation(stmt *pg.SelectStmt, tables []Table) (flow.Flow, error) {
	var sides []flow.Flow
	for _, side := range []*pg.SelectStmt{stmt.Larg, stmt.Rarg} {
		rows, err := l.query(side, tables)
		if err != nil {
			return rows, err
		}
		sides = append(sides, rows.Unordered())
	}
	rows := [][]plan.Output{literalsOf(sides[0]), literalsOf(sides[1])}
	if err := alignTypes(rows); err != nil {
		return flow.Flow{}, err
	}
	left, right := sides[0].Compute(rows[0]), sides[1].Compute(rows[1])
	if stmt.Op == pg.SetOperation_SETOP_UNION {
		both := flow.Union([]flow.Flow{left, right})
		if !stmt.All {
			both = both.Distinct()
		}
		return both, nil
	}
	if !stmt.All {
		left = left.Distinct()
	}
	return flow.Subtract(left, right, stmt.Op == pg.SetOperation_SETOP_INTERSECT), nil
}

// literalsOf is the outputs of rows, with a selected constant in place of its column, so that
// NULL and '2024-01-31' can take the type of the other side.
func literalsOf(rows flow.Flow) []plan.Output {
	outputs := rows.Outputs()
	if project, ok := rows.Op.(*plan.Project); ok {
		for i, e := range project.Exprs {
			if literal, ok := e.(*expr.Constant); ok && literal.Of.Kind == expr.Text {
				if outputs[i].Expr = literal; literal.Value.IsNull() {
					outputs[i].Expr = expr.NullOf(expr.Type{})
				}
			}
		}
	}
	return outputs
}

// alignTypes gives the outputs at each position one type.
func alignTypes(rows [][]plan.Output) error {
	for _, row := range rows {
		if len(row) != len(rows[0]) {
			return fault(fmt.Sprintf("one part has %d columns and another %d", len(rows[0]), len(row)), "Give them the same number.")
		}
	}
	for i := range rows[0] {
		column := make([]expr.Expr, len(rows))
		for j, row := range rows {
			column[j] = row[i].Expr
		}
		unified, err := expr.Apply("coalesce", column...)
		if err != nil {
			return err
		}
		for j, row := range rows {
			row[i].Expr = unified.Args[j]
		}
	}
	return nil
}

func (l *lowering) values(lists []*pg.Node) (flow.Flow, error) {
	cells := make([][]plan.Output, len(lists))
	for i, list := range lists {
		for j, node := range list.GetList().GetItems() {
			e, err := l.constant(node)
			if err != nil {
				return flow.Flow{}, err
			}
			cells[i] = append(cells[i], plan.Output{Name: "column" + strconv.Itoa(j+1), Expr: e})
		}
	}
	if err := alignTypes(cells); err != nil {
		return flow.Flow{}, err
	}
	var schema plan.Schema
	for _, cell := range cells[0] {
		schema = append(schema, plan.Column{Name: cell.Name, Type: cell.Expr.Type()})
	}
	rows := make([]plan.Row, len(cells))
	for i, row := range cells {
		if failure := flow.FailureOf(row); failure != nil && !failure.Eval(nil).IsNull() {
			return flow.Flow{}, fault("in VALUES, "+failure.Eval(nil).Text(), "")
		}
		for _, cell := range row {
			rows[i] = append(rows[i], cell.Expr.Eval(nil))
		}
	}
	return flow.Of(plan.NewValues(schema, rows)), nil
}
