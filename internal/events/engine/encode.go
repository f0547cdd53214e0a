package engine

import (
	"encoding/json"
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// cells is values as they are stored: each as its text, or nil for NULL.
type cells []*string

func cellsOf(values []expr.Value) cells {
	stored, texts := make(cells, len(values)), make([]string, len(values))
	for i, value := range values {
		if !value.IsNull() {
			texts[i], stored[i] = value.String(), &texts[i]
		}
	}
	return stored
}

func valueOf(cell *string, t expr.Type) expr.Value {
	switch {
	case cell == nil:
		return expr.Null
	case t.Kind == expr.Text:
		return expr.TextValue(*cell)
	}
	value, _ := expr.ParseValue(*cell, t) // NULL if the scenario has changed the type since
	return value
}

func encodeRows(rows []plan.Row) []cells {
	stored := make([]cells, len(rows))
	for i, row := range rows {
		stored[i] = cellsOf(row)
	}
	return stored
}

func decodeRows(stored []cells, schema plan.Schema) []plan.Row {
	rows := make([]plan.Row, len(stored))
	for i, row := range stored {
		rows[i] = make(plan.Row, len(schema))
		for j := range min(len(row), len(schema)) {
			rows[i][j] = valueOf(row[j], schema[j].Type)
		}
	}
	return rows
}

type storedVerdict struct {
	Evaluator string  `json:"evaluator"`
	Results   cells   `json:"results"`
	Rows      []cells `json:"rows,omitempty"`
}

func encodeVerdicts(verdicts []Verdict) string {
	if len(verdicts) == 0 {
		return ""
	}
	stored := make([]storedVerdict, len(verdicts))
	for i, v := range verdicts {
		if stored[i] = (storedVerdict{Evaluator: v.Evaluator.ID, Results: cellsOf(v.Results)}); len(v.owed()) > 0 {
			stored[i].Rows = encodeRows(v.Rows)
		}
	}
	text, _ := json.Marshal(stored) // texts cannot fail
	return string(text)
}

// decodeVerdicts leaves out the evaluators that the scenario no longer has.
func decodeVerdicts(text string, events *plan.Events) (verdicts []Verdict, err error) {
	var stored []storedVerdict
	if text != "" {
		err = json.Unmarshal([]byte(text), &stored)
	}
	for _, s := range stored {
		at := slices.IndexFunc(events.Evaluators, func(e *plan.Evaluator) bool { return e.ID == s.Evaluator })
		if at < 0 {
			continue
		}
		v := Verdict{Evaluator: events.Evaluators[at]}
		v.Rows = decodeRows(s.Rows[:min(len(s.Rows), len(s.Results))], v.Evaluator.Over.Op.Schema())
		for _, cell := range s.Results {
			v.Results = append(v.Results, valueOf(cell, v.Evaluator.Result.Type()))
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, err
}
