package exprtest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
)

// batch is trials over the same rows, asked in one query because each query costs Spark far more than its rows do.
type batch struct {
	trials []Trial
	// selected holds the place, and then a value and a failure for each trial.
	selected []string
	from     string
}

const widestBatch = 24

// scalarBatches gives the calls over the same columns one writer, so that their shared parts lie in the same layers.
func scalarBatches(d expr.Dialect, calls []scalar) (batches []*batch) {
	var sources []string
	bySource := map[string][]scalar{}
	for _, s := range calls {
		_, from := combinations(s.columns)
		if bySource[from] == nil {
			sources = append(sources, from)
		}
		bySource[from] = append(bySource[from], s)
	}
	for _, from := range sources {
		for some := range slices.Chunk(bySource[from], widestBatch) {
			b, w := &batch{selected: []string{"place"}, from: from}, newWriter(d)
			for _, s := range some {
				failure := expr.FailureOf(s.call)
				if failure == nil {
					failure = expr.NullOf(expr.TextType)
				}
				b.trials, b.selected = append(b.trials, s.trial(d)), append(b.selected, w.Write(s.call), w.Write(failure))
			}
			for _, layer := range w.Layers {
				b.from = "SELECT *, " + strings.Join(layer, ", ") + " FROM (" + b.from + ")"
			}
			b.from = "(" + b.from + ")"
			batches = append(batches, b)
		}
	}
	return batches
}

// mergedBatches joins the select lists of trials whose queries are otherwise the same. One that must raise stays alone.
func mergedBatches(trials []Trial) (batches []*batch) {
	for _, trial := range trials {
		place, rest, _ := strings.Cut(strings.TrimPrefix(trial.SQL, "SELECT "), " AS place, ")
		value, rest, _ := strings.Cut(rest, " AS v, ")
		failure, from, _ := strings.Cut(rest, " AS failure FROM ")
		at := slices.IndexFunc(batches, func(b *batch) bool { return b.from == from && len(b.trials) < widestBatch && !b.trials[0].Raises })
		if at < 0 || trial.Raises {
			at, batches = len(batches), append(batches, &batch{selected: []string{place}, from: from})
		}
		batches[at].trials, batches[at].selected = append(batches[at].trials, trial), append(batches[at].selected, value, failure)
	}
	return batches
}

// query selects texts: the place, and then each trial's value, failure and type.
func (b *batch) query() string {
	named, texts := []string{b.selected[0] + " AS place"}, []string{"CAST(place AS STRING)"}
	for i := range b.trials {
		named = append(named, fmt.Sprintf("%s AS v%d, %s AS f%[2]d", b.selected[1+2*i], i, b.selected[2+2*i]))
		texts = append(texts, fmt.Sprintf("CAST(v%d AS STRING) AS value%[1]d, f%[1]d, typeof(v%[1]d) AS type%[1]d", i))
	}
	return "SELECT " + strings.Join(texts, ", ") + " FROM (SELECT " + strings.Join(named, ", ") + " FROM " + b.from + ")"
}

// check holds the answer to query against the evaluator's.
func (b *batch) check(d expr.Dialect, answer [][]*string, err error) error {
	if err != nil && (!b.trials[0].Raises || !strings.Contains(err.Error(), expr.ErrSumTooLarge.Error())) {
		return fmt.Errorf("%s, or one of the %d after it: %w", b.trials[0].Name, len(b.trials)-1, err)
	}
	var faults []error
	for i, trial := range b.trials {
		var rows []Row
		for _, cells := range answer {
			rows = append(rows, readRow(*cells[0], cells[1+3*i], cells[2+3*i], trial.Of))
		}
		if len(answer) > 0 && !strings.EqualFold(*answer[0][3+3*i], d.Type(trial.Of)) {
			faults = append(faults, fmt.Errorf("%s: the engine gives %s for %s", trial.Name, *answer[0][3+3*i], trial.Of))
		}
		faults = append(faults, trial.Check(rows, err))
	}
	return errors.Join(faults...)
}

func readRow(place string, value, failure *string, of expr.Type) (row Row) {
	row.Place, _ = strconv.ParseInt(place, 10, 64)
	if value != nil {
		var fits bool
		if row.Value, fits = expr.ParseValue(*value, of); !fits {
			row.Value = expr.TextValue(*value + ", which " + expr.Misfit(of))
		}
	}
	if failure != nil {
		row.Failure = *failure
	}
	return row
}
