package event

import (
	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Evaluate gives an evaluator's result for each row that left its exit. An error fails the ETLet's run.
func Evaluate(evaluator *plan.Evaluator, rows []plan.Row) ([]expr.Value, error) {
	return nil, nil
}
