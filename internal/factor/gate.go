package factor

import (
	"math"
	"slices"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// gateStores has each process that writes the factor's store judge it as it would be after the commit.
func (l *Lowering) gateStores(q *question) {
	f, gated := l.Factor, false
	for _, process := range l.Plan.Processes {
		switch {
		case isBroken(process):
			gated = true // for all that is known
		case f.Process == process && f.IsChangedBy(process), f.Process == nil && len(writesTo(process, q.own.store)) > 0:
			a := aftermath{process, plan.NewGate(process, f), map[plan.Op]plan.Op{}}
			l.check(a.gate, l.answer(q, a.read))
			gated = true
		}
	}
	if !gated && f.Process != nil {
		l.refuse("process", f.Process.ID+" does not write "+q.own.store.ID+", so the factor cannot abort it", "Name a process that does, or remove the setting.")
	} else if !gated {
		l.Warn("abort", "nothing-to-abort", "no process writes "+q.own.store.ID+", so the factor aborts nothing", "Measure a store that is loaded, or remove abort.")
	}
}

// check makes a gate abort unless a figure is in range. One that has no value is not.
func (l *Lowering) check(gate *plan.Task, rows flow.Flow) {
	f, value := l.Factor, rows.Last()
	outside := []expr.Expr{expr.Must("IS NULL", value)}
	if !math.IsInf(f.Min, 0) {
		outside = append(outside, expr.Must("<", value, float(f.Min)))
	}
	if !math.IsInf(f.Max, 0) {
		outside = append(outside, expr.Must(">", value, float(f.Max)))
	}
	shown, sign := expr.Expr(value), ""
	switch f.Unit {
	case plan.Share:
		shown, sign = expr.Must("*", value, float(100)), "%"
	case plan.Seconds:
		shown, sign = expr.Must("/", value, float(3600)), " h"
	case plan.Number:
	}
	digits := as(as(shown, expr.DecimalType(expr.MaxPrecision, 4)), expr.TextType)
	worded := expr.Must("coalesce", expr.Must("||", expr.Must("regexp_replace", digits, text(`\.?0*$`), text("")), text(sign)), text("without a value"))
	cause := expr.Sentence("%v would be %v, but must be %v", text(f.About), worded, text(f.Expected()))
	assert := plan.NewAssert(rows.Op, expr.Must("CASE", expr.Or(outside...), cause, expr.NullOf(expr.TextType)))
	assert.Shown = nil
	gate.Checks = append(gate.Checks, assert)
}

func writesTo(process *plan.Process, store *plan.Store) []*plan.Write {
	return slices.DeleteFunc(slices.Clone(process.Writes), func(w *plan.Write) bool { return !w.Store.SameData(store) })
}

// aftermath reads stores as they would be after a process, by laying its writes over them with ordinary operators.
type aftermath struct {
	process *plan.Process
	gate    *plan.Task
	copies  map[plan.Op]plan.Op
}

func (a aftermath) read(s *selection) flow.Flow {
	writes := writesTo(a.process, s.store)
	if len(writes) == 0 {
		return asItIs(s)
	}
	for i, w := range slices.Backward(writes) {
		if w.Mode == plan.Replace {
			writes = writes[i:]
			break
		}
	}
	wide := withKeys(s, writes)
	var rows flow.Flow
	if writes[0].Mode != plan.Replace {
		rows = asItIs(wide)
	}
	for _, w := range writes {
		rows = a.apply(w, rows, wide.store.Schema.Pick(wide.columns))
	}
	return rows.Project(rows.Schema().Outputs()[:len(s.columns)])
}

// withKeys adds the columns that the writes find rows by, which a store with another id for the same data may lack.
func withKeys(s *selection, writes []*plan.Write) *selection {
	wide := &selection{s.store, slices.Clone(s.columns)}
	alter := func() {
		copied := *wide.store
		copied.Target, copied.Schema = true, slices.Clip(copied.Schema)
		wide.store = &copied
	}
	if !s.store.Target {
		alter()
	}
	for _, w := range writes {
		for _, key := range w.Key {
			column := w.Store.Schema[w.Columns[key]]
			if wide.store.Schema.Index(column.Name) < 0 {
				alter()
				wide.store.Schema = append(wide.store.Schema, column)
			}
			wide.ref(wide.store.Schema.Index(column.Name))
		}
	}
	return wide
}

func (a aftermath) apply(w *plan.Write, before flow.Flow, schema plan.Schema) flow.Flow {
	given, written := flow.Of(plan.CopyInto(a.gate, w.In, a.copies)), w.Store.Schema.Pick(w.Columns)
	outputs := make([]plan.Output, len(schema))
	for i, column := range schema {
		outputs[i] = plan.Output{Name: column.Name, Expr: expr.NullOf(column.Type)}
		if at := written.Index(column.Name); at >= 0 {
			outputs[i].Expr = as(given.Ref(at), column.Type)
		}
	}
	given = given.Project(outputs)
	var on []flow.Match
	for _, key := range w.Key {
		at := schema.Index(written[key].Name)
		on = append(on, flow.Match{Left: given.Ref(at), Right: given.Ref(at), NullsEqual: true}) // both sides have the same columns
	}
	without := func(left, right flow.Flow) flow.Flow {
		return flow.Pair(left, right, flow.Pairing{Type: plan.Anti, On: on}).Flow
	}
	switch w.Mode {
	case plan.Replace:
		return given
	case plan.Append:
		return flow.Union([]flow.Flow{before, given})
	case plan.Delete:
		return without(before, given)
	case plan.Update, plan.Upsert:
	}
	paired := flow.Pair(before, given, flow.Pairing{Type: plan.Left, On: on})
	updated := schema.Outputs()
	for i, column := range schema {
		if slices.Contains(w.Sets(), written.Index(column.Name)) {
			updated[i].Expr = as(expr.Must("CASE", paired.Found(), paired.Right(i), paired.Ref(i)), column.Type)
		}
	}
	if w.Mode == plan.Update {
		return paired.Project(updated)
	}
	return flow.Union([]flow.Flow{paired.Project(updated), without(given, before)})
}
