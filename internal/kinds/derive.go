package kinds

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

var derive = &Kind{
	Name: "derive", Title: "Add column", Help: "Computes new columns, or new values for old ones.", Group: groupColumns, Class: plan.FieldDerivation,
	Settings: []Setting{
		fromSetting,
		{Key: "set", Label: "Set", Type: Formulas, Required: true, Help: "A column and its expression. Each may use those before it."},
	},
	Exits:   []Exit{mainExit, errorExit},
	Example: `{kind: derive, from: read, set: {amount: price * quantity, tax: "round(amount * 0.2, 2)"}}`,
	lower:   lowerDerive,
}

func lowerDerive(t *Task) {
	d := newDerivation(t.in("from"))
	for _, entry := range t.Settings.Get("set").Entries() {
		if t.Faulty("set") && entry.Value.Text() == "" {
			d.set(entry.Key, unknown(entry.Key))
			continue
		}
		d.set(entry.Key, t.formula("set", entry.Value, entry.Key, d.scope(t.Env)))
	}
	if t.has("set") || len(d.pending) > 0 {
		d.finish(t)
	}
}

// derivation computes columns in turn, beside the row as it came, and notes the first failure.
type derivation struct {
	came     flow.Flow
	work     flow.Flow     // came's columns, then those computed so far
	pending  []plan.Output // computed together, after work
	result   []plan.Output
	failures []expr.Expr
}

func newDerivation(in flow.Flow) *derivation {
	return &derivation{came: in, work: in, result: in.Outputs()}
}

func (d *derivation) scope(env expr.Env) expr.Scope {
	return expr.Scope{Env: env, Column: func(qualifier, name string) (expr.Expr, error) {
		name = flow.Dotted(qualifier, name)
		if at := flow.IndexOf(d.result, name); at >= 0 {
			return d.result[at].Expr, nil
		}
		names := make([]string, len(d.result))
		for i, column := range d.result {
			names[i] = column.Name
		}
		return nil, expr.UnknownColumn(name, names)
	}}
}

func (d *derivation) set(name string, e expr.Expr) {
	if _, bare := e.(*expr.Constant); bare && e.Type().Kind == expr.Untyped {
		if at := flow.IndexOf(d.result, name); at >= 0 { // a column that is emptied keeps its type
			e = expr.NullOf(d.result[at].Expr.Type())
		}
	}
	e = expr.Settle(e)
	if slices.ContainsFunc(expr.Columns(e), func(at int) bool { return at >= len(d.work.Schema()) }) {
		d.flush()
	}
	d.result = flow.Set(d.result, name, &expr.Column{Index: len(d.work.Schema()) + len(d.pending), Name: name, Of: e.Type()})
	d.pending = append(d.pending, plan.Output{Name: name, Expr: e})
}

func (d *derivation) flush() {
	failure := flow.FailureOf(d.pending)
	for i := range d.pending {
		d.pending[i].Hidden = true
	}
	if failure != nil {
		d.pending = append(d.pending, plan.Output{Name: "error", Expr: failure, Hidden: true})
	}
	d.work, d.pending = d.work.Add(d.pending...), nil
	if failure != nil {
		d.failures = append(d.failures, d.work.Last())
	}
}

// finish gives the task its main exit, and its error exit if that is used.
func (d *derivation) finish(t *Task) {
	d.flush()
	var failure expr.Expr
	switch len(d.failures) {
	case 0:
	case 1:
		failure = d.failures[0]
	default:
		failure = expr.Must("coalesce", d.failures...)
	}
	if !t.isUsed("error") {
		t.exit(plan.Main, d.work.Abort(failure).Project(d.result))
		return
	}
	if failure == nil {
		failure = expr.NullOf(expr.TextType)
	}
	good, bad := d.work.Split(expr.Must("IS NULL", failure))
	t.exit(plan.Main, good.Project(d.result))
	t.exit("error", bad.Project(flow.Set(d.came.Outputs(), "error", failure)))
}
