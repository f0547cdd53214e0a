package exprtest

import (
	"fmt"
	"slices"
	"testing"

	"millrace/internal/expr"
)

// Trials lists the trials of every function. The test fails when a function is not among them,
// or the dialect has neither a spelling of it nor a reason.
func Trials(t testing.TB, d expr.Dialect) (trials []Trial) {
	covered := map[*expr.Function]bool{}
	var cover func(expr.Expr)
	cover = func(x expr.Expr) {
		if call, ok := x.(*expr.Call); ok {
			covered[call.Func] = true
		}
		for _, operand := range expr.Operands(x) {
			cover(operand)
		}
	}
	for _, s := range scalars(t, scalarCalls) {
		cover(s.call)
		trials = append(trials, s.trial(d))
	}
	for _, text := range callsOverRows {
		x, table := parse(t, text)
		cover(x)
		trials = append(trials, overRows(d, text, x, table)...)
	}
	for _, f := range expr.Functions() {
		if !covered[f] {
			t.Errorf("%s is not tried", f.Name)
		}
		if !d.Knows(f) {
			t.Errorf("%s has neither a spelling for %s nor a reason", f.Name, d.Title())
		}
	}
	return trials
}

// Calls gives trials of further scalar calls, which are written as those in edges.go are.
func Calls(t testing.TB, d expr.Dialect, patterns ...string) (trials []Trial) {
	for _, s := range scalars(t, expand(patterns...)) {
		trials = append(trials, s.trial(d))
	}
	return trials
}

// Call gives the trial of one scalar call, in which braces mean nothing special.
func Call(t testing.TB, d expr.Dialect, text string) Trial {
	return scalars(t, []string{text})[0].trial(d)
}

// WithConstants tries the scalar calls with each value in turn as a constant in place of a column, since an engine
// computes such parts while it plans, even in a branch that no row takes. It gives one trial in every so many.
func WithConstants(t testing.TB, d expr.Dialect, every int) (trials []Trial) {
	count := 0
	for _, s := range scalars(t, scalarCalls) {
		for _, column := range s.columns {
			for _, v := range valuesOf(column) {
				if count++; count%every == 0 {
					trials = append(trials, s.with(column, v).trial(d))
				}
			}
		}
	}
	return trials
}

func parse(t testing.TB, text string) (expr.Expr, *edgeTable) {
	table := &edgeTable{}
	x, err := expr.Parse(text, table.scope())
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return x, table
}

type scalar struct {
	name    string
	call    expr.Expr
	columns []*expr.Column
}

func scalars(t testing.TB, texts []string) (all []scalar) {
	for _, text := range texts {
		x, table := parse(t, text)
		all = append(all, scalar{text, x, table.columns})
		if cast, ok := x.(*expr.Call); ok && cast.Func.Name == "CAST" {
			converted, _ := expr.Convert(cast.Args[0], cast.Of)
			all = append(all, scalar{text + " by convert", converted, table.columns})
		}
	}
	return all
}

func (s scalar) with(fixed *expr.Column, v expr.Value) scalar {
	call := expr.Rewrite(s.call, func(e expr.Expr) expr.Expr {
		switch column, ok := e.(*expr.Column); {
		case ok && column.Index == fixed.Index:
			return &expr.Constant{Value: v, Of: fixed.Of}
		case ok && column.Index > fixed.Index:
			return &expr.Column{Index: column.Index - 1, Name: column.Name, Of: column.Of}
		}
		return nil
	})
	return scalar{fmt.Sprintf("%s with %s = %s", s.name, fixed.Name, v.Literal()), call, slices.Delete(slices.Clone(s.columns), fixed.Index, fixed.Index+1)}
}

func (s scalar) trial(d expr.Dialect) Trial {
	trial := Trial{Name: s.name, Of: s.call.Type(), Refusal: d.Refusal(s.call)}
	if trial.Refusal != "" {
		return trial
	}
	failure := expr.FailureOf(s.call)
	if failure == nil {
		failure = expr.NullOf(expr.TextType)
	}
	rows, from := combinations(s.columns)
	w := newWriter(d)
	trial.SQL, trial.inputs = query(w, "place", w.Write(s.call), w.Write(failure), from), rows
	for _, row := range rows {
		trial.want = append(trial.want, Row{Value: s.call.Eval(row), Failure: failure.Eval(row).Text()})
	}
	return trial
}

// overRows tries each frame over the values, each of them thrice, ordered by a key on which pairs of them tie.
func overRows(d expr.Dialect, text string, x expr.Expr, table *edgeTable) (trials []Trial) {
	call := expr.Written(x).(*expr.Call)
	if call.Func.Name == "round" {
		call = call.Args[0].(*expr.Call)
	}
	_, _ = table.scope().Column("", "b9") // three rows for each value
	rows, from := combinations(table.columns)
	for i := range rows {
		rows[i] = append(rows[i], expr.IntValue(int64(i/2)))
	}
	from = "SELECT *, floor((row_number() OVER (ORDER BY place) - 1) / 2) AS peer FROM (" + from + ") AS combined"
	partition := expr.Partition{Rows: rows, ArePeers: func(a, b []expr.Value) bool { return a[len(a)-1] == b[len(b)-1] }}
	noFailure := d.Literal(expr.Null, expr.TextType)
	for _, frame := range []expr.Frame{expr.WholeGroup, expr.UpToRow, expr.UpToPeers} {
		trial := Trial{Name: fmt.Sprintf("%s over frame %d", text, frame), Of: call.Of, Refusal: d.WindowRefusal(call, frame), inputs: rows}
		if trial.Refusal == "" {
			values, err := call.Over(partition, frame)
			for _, v := range values {
				trial.want = append(trial.want, Row{Value: v})
			}
			order := map[expr.Ordering]string{expr.ByPeers: "ORDER BY peer ", expr.ByRows: "ORDER BY place "}[call.Ordering(frame)]
			w := newWriter(d)
			trial.SQL, trial.Raises = query(w, "place", w.WriteOver(call, " OVER ("+order+call.FrameSQL(frame)+")"), noFailure, from), err != nil
		}
		trials = append(trials, trial)
	}
	if call.Func.IsAggregate() {
		for _, count := range []int{0, 3, 9} {
			trials = append(trials, grouped(d, text, call, rows[:min(count, len(rows))], from))
		}
	}
	return trials
}

func grouped(d expr.Dialect, text string, call *expr.Call, rows [][]expr.Value, from string) Trial {
	trial := Trial{Name: fmt.Sprintf("%s of %d rows", text, len(rows)), Of: call.Of, Refusal: d.Refusal(call), inputs: [][]expr.Value{nil}}
	if trial.Refusal != "" {
		return trial
	}
	aggregator := expr.NewAggregator(call)
	for _, row := range rows {
		aggregator.AddRow(row)
	}
	want, err := aggregator.Result()
	w := newWriter(d)
	trial.SQL = query(w, "0", w.WriteOver(call, ""), d.Literal(expr.Null, expr.TextType), fmt.Sprint(from, " ORDER BY place LIMIT ", len(rows)))
	trial.want, trial.Raises = []Row{{Value: want}}, err != nil
	return trial
}
