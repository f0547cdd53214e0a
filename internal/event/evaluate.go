package event

import (
	"fmt"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Evaluate gives an evaluator's result for each row that left its exit. An error fails the ETLet's run.
func Evaluate(evaluator *plan.Evaluator, rows []plan.Row) ([]expr.Value, error) {
	results := make([]expr.Value, len(rows))
	for i, row := range rows {
		if evaluator.Failure != nil {
			if cause := evaluator.Failure.Eval(row); !cause.IsNull() {
				return nil, fmt.Errorf("evaluator %s: %s", evaluator.Name(), cause.Text())
			}
		}
		results[i] = evaluator.Result.Eval(row)
	}
	return results, nil
}
