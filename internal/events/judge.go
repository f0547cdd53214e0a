package events

import (
	"slices"
	"strconv"
	"time"

	"millrace/internal/events/engine"
	"millrace/internal/expr"
	"millrace/internal/plan"
)

const (
	keptResults = 16
	keptRows    = 20
)

// judge sums up an evaluator's results. It keeps values, and makes text of them only when asked.
type judge struct {
	id      string
	schema  plan.Schema
	count   int64
	results []expr.Value
	counts  []int64 // of results
	numeric []int   // the columns of metrics
	metrics []Metric
	recent  [keptRows]judged // a ring
}

type judged struct {
	at     time.Time
	row    plan.Row
	result expr.Value
}

func newJudge(evaluator *plan.Evaluator) *judge {
	j := &judge{id: evaluator.ID, schema: evaluator.Over.Op.Schema()}
	for _, i := range j.schema.Visible() {
		if j.schema[i].Type.IsNumber() {
			j.numeric, j.metrics = append(j.numeric, i), append(j.metrics, Metric{Name: j.schema[i].Name})
		}
	}
	return j
}

func (j *judge) add(verdict engine.Verdict, at time.Time) {
	for n, row := range verdict.Rows {
		result := verdict.Results[n]
		j.recent[j.count%keptRows] = judged{at, row, result}
		j.count++
		if i := slices.Index(j.results, result); i >= 0 {
			j.counts[i]++
		} else if len(j.results) < keptResults {
			j.results, j.counts = append(j.results, result), append(j.counts, 1)
		}
		for i, column := range j.numeric {
			if !row[column].IsNull() {
				j.metrics[i].add(numberOf(row[column]))
			}
		}
	}
}

func (m *Metric) add(x float64) {
	if m.Count == 0 {
		m.Min, m.Max = x, x
	}
	m.Count, m.Last, m.Min, m.Max, m.Sum = m.Count+1, x, min(m.Min, x), max(m.Max, x), m.Sum+x
}

func (j *judge) stats() EvaluatorStats {
	s := EvaluatorStats{ID: j.id, Count: j.count, Columns: j.schema.Names(), Metrics: slices.Clone(j.metrics)}
	for i, result := range j.results {
		s.Results = append(s.Results, ResultCount{textOf(result), j.counts[i]})
	}
	for n := max(j.count-keptRows, 0); n < j.count; n++ {
		kept := j.recent[n%keptRows]
		shown := Judged{At: kept.at, Result: textOf(kept.result)}
		for _, column := range j.schema.Visible() {
			shown.Row = append(shown.Row, textOf(kept.row[column]))
		}
		s.Recent, s.Last = append(s.Recent, shown), shown.Result
	}
	return s
}

func numberOf(v expr.Value) float64 {
	if v.Kind() == expr.Int {
		return float64(v.Int())
	}
	number, _ := strconv.ParseFloat(v.String(), 64)
	return number
}

func textOf(v expr.Value) string {
	if v.IsNull() {
		return "NULL"
	}
	return v.String()
}
