package factor

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// reader gives the rows of a selection, in its columns.
type reader func(*selection) flow.Flow

func asItIs(s *selection) flow.Flow { return flow.Of(plan.NewScan(s.store, s.columns, "", false)) }

// answer gives the one row with the factor's figure, a float.
func (l *Lowering) answer(q *question, read reader) flow.Flow {
	rows := read(q.own).Where(q.where)
	switch l.Factor.Measure {
	case Nulls:
		return l.tally(rows, anyNull(q.keys))
	case Duplicates:
		groups := flow.Of(plan.NewGroup(rows.Op, expr.Columns(q.keys...), []plan.Output{{Name: "rows", Expr: expr.Must("count")}}))
		return l.total(groups.Project([]plan.Output{{Name: "part", Expr: expr.Must("-", groups.Last(), integer(1))}, {Name: "whole", Expr: groups.Last()}}))
	case Orphans:
		var keys []plan.Output
		for _, key := range q.parentKeys {
			keys = append(keys, plan.Output{Name: "key", Expr: key})
		}
		parents, how := read(q.parent).Project(keys).Distinct(), flow.Pairing{Type: plan.Left}
		for i, key := range q.keys {
			how.On = append(how.On, flow.Match{Left: key, Right: parents.Ref(i)})
		}
		paired := flow.Pair(rows, parents, how)
		return l.tally(paired.Flow, expr.Must("NOT", expr.Or(paired.Found(), anyNull(q.keys))))
	case Freshness:
		latest, now := as(expr.Must("max", q.keys[0]), expr.TimestampType), expr.Const(expr.TimeValue(l.Env.Now, expr.Timestamp))
		rows = l.fold(rows, latest)
		return figure(rows, expr.Must("date_diff", expr.Const(expr.TextValue("second")), rows.Last(), now))
	case Expression:
		return l.evaluate(rows, q.formula)
	}
	return l.evaluate(rows, expr.Must("count"))
}

func (l *Lowering) evaluate(rows flow.Flow, formula expr.Expr) flow.Flow {
	calls := flow.Calls(flow.IsOverRows, formula)
	if formula.Type().Kind == expr.Bool {
		formula = expr.Must("CASE", formula, integer(1), expr.Must("NOT", formula), integer(0), expr.NullOf(expr.IntType))
	}
	switch {
	case len(calls) == 0 || slices.ContainsFunc(calls, func(c *expr.Call) bool { return !flow.IsAggregate(c) }):
		l.Fail("expr", l.get("expr"), expr.CodeType, "the expression must give one figure for all the rows", "Use an aggregate, such as sum(amount) or count(*).")
	case formula.Type().Kind == expr.Untyped: // its column has a fault of its own
		l.Factor.Broken = true
	case !formula.Type().IsNumber():
		l.Fail("expr", l.get("expr"), expr.CodeType, "the expression is "+formula.Type().String()+", but a factor is a number", "Count, add or compare.")
	default:
		if rows = l.fold(rows, formula); !l.Failed() {
			return figure(rows, rows.Last())
		}
	}
	return rows
}

// fold computes an expression over the aggregates of all the rows.
func (l *Lowering) fold(rows flow.Flow, formula expr.Expr) flow.Flow {
	grouped, err := rows.Group(nil, []plan.Output{{Name: "figure", Expr: formula}})
	if err == nil {
		formula, err = grouped.Lift(formula)
	}
	if err != nil {
		l.FailWith("expr", l.get("expr"), "", err)
		return rows
	}
	return grouped.Compute([]plan.Output{{Name: "figure", Expr: formula}})
}

// tally counts the rows that meet a condition.
func (l *Lowering) tally(rows flow.Flow, condition expr.Expr) flow.Flow {
	return l.total(rows.Project([]plan.Output{{Name: "part", Expr: expr.Must("CASE", condition, integer(1), integer(0))}, {Name: "whole", Expr: integer(1)}}))
}

// total adds up the first column, as a share of the second if the factor is one. No rows give 0.
func (l *Lowering) total(rows flow.Flow) flow.Flow {
	sum := func(column int) expr.Expr {
		return as(expr.Must("coalesce", expr.Must("sum", rows.Ref(column)), integer(0)), expr.FloatType)
	}
	if l.Factor.Unit == plan.Share {
		return l.evaluate(rows, expr.Must("coalesce", expr.Must("/", sum(0), expr.Must("nullif", sum(1), float(0))), float(0)))
	}
	return l.evaluate(rows, sum(0))
}

func figure(rows flow.Flow, value expr.Expr) flow.Flow {
	return rows.Project([]plan.Output{{Name: "figure", Expr: as(value, expr.FloatType)}})
}

func anyNull(values []expr.Expr) expr.Expr {
	var tests []expr.Expr
	for _, value := range values {
		tests = append(tests, expr.Must("IS NULL", value))
	}
	return expr.Or(tests...)
}

// as casts a value, and gives NULL where there is no such cast.
func as(e expr.Expr, t expr.Type) expr.Expr {
	if e.Type() == t {
		return e
	}
	if cast, err := expr.Cast(e, t); err == nil {
		return cast
	}
	return expr.NullOf(t)
}

func integer(n int64) expr.Expr { return expr.Const(expr.IntValue(n)) }

func float(f float64) expr.Expr { return expr.Const(expr.FloatValue(f)) }

func text(s string) expr.Expr { return expr.Const(expr.TextValue(s)) }
