package portable

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Refusal is something that an engine cannot do with the meaning that it has everywhere else.
type Refusal struct {
	Task   *plan.Task // nil for a setting
	Reason string
}

func (r Refusal) Error() string {
	if r.Task == nil {
		return r.Reason
	}
	return "task " + r.Task.ID + ": " + r.Reason
}

// DialectOf returns the SQL that an engine speaks.
func DialectOf(engine plan.Engine) expr.Dialect {
	return map[plan.Engine]expr.Dialect{plan.OnPostgres: expr.Postgres, plan.OnSpark: expr.Spark}[engine]
}

// Refusals lists, task by task, the operators and expressions that a dialect cannot write. Stores and steps are for engines to judge.
func Refusals(p *plan.Plan, dialect expr.Dialect) (refusals []Refusal) {
	for _, process := range p.Processes {
		refusals = append(refusals, ProcessRefusals(process, dialect)...)
	}
	return refusals
}

// ProcessRefusals is Refusals for one process and its gates.
func ProcessRefusals(process *plan.Process, dialect expr.Dialect) (refusals []Refusal) {
	for _, task := range process.WithGates() {
		for _, op := range task.Ops() {
			for _, reason := range reasonsAgainst(op, dialect) {
				if refusal := (Refusal{task, reason}); reason != "" && !slices.Contains(refusals, refusal) {
					refusals = append(refusals, refusal)
				}
			}
		}
	}
	return refusals
}

func reasonsAgainst(op plan.Op, dialect expr.Dialect) (reasons []string) {
	var exprs []expr.Expr
	switch op := op.(type) {
	case *plan.SQL:
		if op.Refusal != nil {
			return []string{"no engine can run an opaque task; replace it with what does its work"}
		}
		if dialect != expr.DuckDB {
			return []string{dialect.Title() + " cannot run this SELECT, which only DuckDB understands; rewrite it with the usual clauses and functions, or as tasks"}
		}
	case *plan.Values:
		for _, row := range op.Rows {
			for _, v := range row {
				if v.Kind() == expr.Text {
					exprs = append(exprs, expr.Const(v))
				}
			}
		}
	case *plan.Unnest:
		exprs = append(exprs, expr.Const(expr.TextValue(op.Separator)))
	case *plan.Filter:
		exprs = append(exprs, op.Where)
	case *plan.Project:
		exprs = op.Exprs
	case *plan.Assert:
		exprs = append(exprs, op.Failure)
	case *plan.Join:
		if op.Where != nil {
			exprs = append(exprs, op.Where)
		}
	case *plan.Group:
		for _, call := range op.Aggregates {
			exprs = append(exprs, call)
		}
	case *plan.Window:
		for _, call := range op.Calls {
			reasons = append(reasons, dialect.WindowRefusal(call.Call, call.Frame))
		}
	}
	for _, e := range exprs {
		reasons = append(reasons, dialect.Refusal(e))
	}
	return reasons
}
