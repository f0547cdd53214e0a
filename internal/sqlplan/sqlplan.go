// Package sqlplan lowers a SELECT to plan operators, so that lineage and the net see inside it.
package sqlplan

import (
	"errors"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// Table is a flow that the SQL can name.
type Table struct {
	Name string
	Rows flow.Flow // with no hidden columns
}

// Describer asks the engine for the columns of a SELECT that does not lower.
type Describer interface {
	DescribeQuery(text string, tables []string, inputs []plan.Schema) (plan.Schema, error)
}

// Result is a lowered SELECT.
type Result struct {
	Rows   flow.Flow
	Checks []*plan.Assert
	// Opaque, when not empty, says why the SELECT runs as it was written.
	Opaque string
	// Actions are as the function of that name gives them. They come with a fault too, if the SELECT parses.
	Actions []plan.Action
}

// Lower gives the rows of one SELECT over the tables.
func Lower(text string, tables []Table, env expr.Env, engine Describer) (result Result, err error) {
	syntax, err := expr.ParseSelect(text)
	if err != nil {
		return Result{}, err
	}
	actions, err := survey(syntax.Select)
	defer func() { result.Actions = actions }()
	if err != nil {
		return Result{}, err
	}
	l := &lowering{syntax: syntax, env: env}
	rows, err := l.query(syntax.Select, tables)
	if fault := new(expr.Error); errors.As(err, &fault) && fault.Code == expr.CodeUnsupported {
		return opaque(text, tables, env, engine, fault)
	}
	return Result{Rows: rows, Checks: l.checks}, err
}

type lowering struct {
	syntax *expr.Syntax
	env    expr.Env
	checks []*plan.Assert
}

func (l *lowering) pair(left, right flow.Flow, how flow.Pairing) flow.Paired {
	paired := flow.Pair(left, right, how)
	if paired.Check != nil {
		l.checks = append(l.checks, paired.Check)
	}
	return paired
}

func opaque(text string, tables []Table, env expr.Env, engine Describer, reason *expr.Error) (Result, error) {
	text, err := fillParams(text, env.Params)
	if err != nil {
		return Result{}, err
	}
	var names []string
	var inputs []plan.Op
	var schemas []plan.Schema
	for _, table := range tables {
		names, inputs, schemas = append(names, table.Name), append(inputs, table.Rows.Op), append(schemas, table.Rows.Schema())
	}
	schema, err := engine.DescribeQuery(text, names, schemas)
	if err != nil {
		return Result{}, &expr.Error{Code: reason.Code, Message: reason.Message + ", and the SQL does not run as written: " + err.Error(), Suggestion: reason.Suggestion}
	}
	return Result{Rows: flow.Of(plan.NewSQL(text, names, inputs, schema)), Opaque: reason.Message}, nil
}

// fillParams replaces each param('name') with its value as a literal.
func fillParams(text string, params map[string]string) (string, error) {
	scanned, err := pg.Scan(text)
	if err != nil {
		return "", err
	}
	tokens := scanned.Tokens
	word := func(i int) string { return text[tokens[i].Start:tokens[i].End] }
	var filled strings.Builder
	var done int32
	for i := 0; i+3 < len(tokens); i++ {
		if strings.EqualFold(word(i), "param") && word(i+1) == "(" && tokens[i+2].Token == pg.Token_SCONST && word(i+3) == ")" {
			name := strings.Trim(word(i+2), "'")
			value, ok := params[name]
			if !ok {
				return "", expr.UnknownParam(name, params)
			}
			filled.WriteString(text[done:tokens[i].Start] + " " + expr.SQLLiteral(expr.TextValue(value), expr.TextType) + " ")
			done = tokens[i+3].End
		}
	}
	return filled.String() + text[done:], nil
}

// query lowers a SELECT that stands on its own. Its rows have no hidden columns but sort keys.
func (l *lowering) query(stmt *pg.SelectStmt, tables []Table) (rows flow.Flow, err error) {
	if tables, err = l.with(stmt.WithClause, tables); err != nil {
		return rows, err
	}
	if stmt.Op == pg.SetOperation_SETOP_NONE && len(stmt.ValuesLists) == 0 {
		return l.selection(stmt, tables)
	}
	if len(stmt.ValuesLists) > 0 {
		rows, err = l.values(stmt.ValuesLists)
	} else {
		rows, err = l.setOperation(stmt, tables)
	}
	if err != nil {
		return rows, err
	}
	b := &block{lowering: l, tables: tables, relation: newRelation(rows, "")}
	keys, err := b.sortKeys(stmt.SortClause, rows.Outputs())
	if err != nil {
		return rows, err
	}
	b.rows, rows.Order = b.rows.Keys(keys)
	return l.slice(flow.Flow{Op: b.rows.Op, Order: rows.Order}.Project(rows.Outputs()), stmt)
}

func (l *lowering) with(clause *pg.WithClause, tables []Table) ([]Table, error) {
	if clause.GetRecursive() {
		return nil, expr.Unsupported("WITH RECURSIVE")
	}
	for _, node := range clause.GetCtes() {
		cte := node.GetCommonTableExpr()
		rows, err := l.query(cte.Ctequery.GetSelectStmt(), tables)
		if err != nil {
			return nil, err
		}
		tables = append(slices.Clip(tables), Table{cte.Ctename, l.renamed(rows.Unordered(), cte.Aliascolnames, cte.Location)})
	}
	return tables, nil
}

// renamed gives the first columns the names of an alias's list.
func (l *lowering) renamed(rows flow.Flow, list []*pg.Node, near int32) flow.Flow {
	outputs := rows.Outputs()
	for i, name := range expr.Names(list) {
		if i < len(outputs) {
			outputs[i].Name = l.syntax.Spelling(name, near)
		}
	}
	return rows.Project(outputs)
}

// slice applies LIMIT and OFFSET to rows that have their ORDER BY as their order.
func (l *lowering) slice(rows flow.Flow, stmt *pg.SelectStmt) (flow.Flow, error) {
	if stmt.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES {
		return rows, expr.Unsupported("WITH TIES")
	}
	offset, err := l.count(stmt.LimitOffset, 0)
	if err != nil {
		return rows, err
	}
	limit, err := l.count(stmt.LimitCount, -1)
	switch {
	case err != nil:
		return rows, err
	case offset > 0 || limit >= 0:
		return rows.Slice(rows.Order, offset, limit), nil
	case rows.Order != nil:
		return rows.Sort(rows.Order), nil
	}
	return rows, nil
}

func (l *lowering) count(node *pg.Node, otherwise int64) (int64, error) {
	if node == nil {
		return otherwise, nil
	}
	e, err := l.constant(node)
	if err == nil {
		e, err = expr.Convert(e, expr.IntType)
	}
	if err != nil {
		return 0, err
	}
	switch n := e.Eval(nil); {
	case n.IsNull() && expr.FailureOf(e) == nil:
		return otherwise, nil
	case n.IsNull() || n.Int() < 0:
		return 0, fault("LIMIT and OFFSET need a whole number that is not negative", "")
	default:
		return n.Int(), nil
	}
}

// constant reads an expression that names no column.
func (l *lowering) constant(node *pg.Node) (expr.Expr, error) {
	return l.syntax.Bind(node, expr.Scope{Env: l.env, Column: func(_, name string) (expr.Expr, error) { return nil, expr.UnknownColumn(name, nil) }})
}

func fault(message, suggestion string) error {
	return &expr.Error{Code: expr.CodeType, Message: message, Suggestion: suggestion}
}
