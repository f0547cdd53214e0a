package factor

import (
	"errors"
	"fmt"
	"slices"

	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/words"
)

// selection is the columns of a store that a factor reads, which are all that is scanned.
type selection struct {
	store   *plan.Store
	columns []int
}

// ref reads a column of the store from the selection's rows.
func (s *selection) ref(column int) *expr.Column {
	if !slices.Contains(s.columns, column) {
		s.columns = append(s.columns, column)
	}
	return &expr.Column{Index: slices.Index(s.columns, column), Name: s.store.Schema[column].Name, Of: s.store.Schema[column].Type}
}

func (s *selection) refs(columns []int) (refs []expr.Expr) {
	for _, column := range columns {
		refs = append(refs, s.ref(column))
	}
	return refs
}

func (s *selection) scope(env expr.Env) expr.Scope {
	return expr.Scope{Env: env, Column: func(qualifier, name string) (expr.Expr, error) {
		if qualifier != "" {
			name = qualifier + "." + name
		}
		if at := s.store.Schema.Index(name); at >= 0 {
			return s.ref(at), nil
		}
		return nil, expr.UnknownColumn(name, s.store.Schema.Names())
	}}
}

// question is a data factor's settings, checked.
type question struct {
	own, parent      *selection
	where, formula   expr.Expr
	keys, parentKeys []expr.Expr
}

func (l *Lowering) lowerData() {
	f, unit := l.Factor, plan.Number
	if f.Measure == Freshness {
		unit, f.AsOf = plan.Seconds, l.Env.Now
	} else if kinds.IsOn(l.get("share")) {
		unit = plan.Share
	}
	f.Aspect = plan.OfData
	l.readRange(unit)
	if l.text("task") != "" {
		l.refuse("task", "a factor counts the rows of a store or of a task, not both", "Remove one.")
	}
	q := &question{own: l.source("store")}
	if q.own == nil {
		return
	}
	if l.text("where") != "" {
		if q.where = l.parse("where", q.own.scope(l.Env)); q.where != nil {
			var err error
			if q.where, err = expr.AsCondition(q.where); err != nil {
				l.FailWith("where", l.get("where"), "", err)
			}
		}
	}
	if l.ask(q); !l.isSound() {
		return
	}
	if len(q.own.columns) == 0 { // rows need a column to be counted by
		q.own.ref(0)
	}
	probe := &plan.Task{ID: plan.GoalPrefix + f.Key(), Label: f.Name(), Line: f.Line}
	f.Query = &plan.Exit{Task: probe, Port: plan.Main, Op: l.answer(q, asItIs).Op}
	probe.Exits = []*plan.Exit{f.Query}
	if f.Aborts && l.isSound() {
		l.gateStores(q)
	}
}

// ask reads the settings that belong to the measure.
func (l *Lowering) ask(q *question) {
	f, store := l.Factor, q.own.store
	columns := l.columns("columns", store)
	counted := "the number of "
	if f.Unit == plan.Share {
		counted = "the share of "
	}
	switch f.Measure {
	case Rows:
		f.About = counted + "rows in " + store.Name()
	case Nulls:
		f.About = counted + "rows with a NULL in " + store.Name() + among(store, columns)
		q.keys = q.own.refs(firstOf(columns, store.Schema.Visible()))
	case Duplicates:
		f.About = counted + "duplicates in " + store.Name() + among(store, firstOf(columns, store.Key))
		q.keys = q.own.refs(firstOf(columns, store.Key, store.Schema.Visible()))
	case Orphans:
		f.About = counted + "orphans in " + store.Name() + among(store, columns)
		l.pairKeys(q, columns)
	case Freshness:
		columns = l.columns("column", store)
		f.About, q.keys = "the age of "+store.Name()+among(store, columns), q.own.refs(columns)
		if len(columns) > 0 && !q.keys[0].Type().IsTime() {
			l.Fail("column", l.get("column"), expr.CodeType, fmt.Sprintf("%s is %s, which has no age", q.keys[0], q.keys[0].Type()), "Name a date or a timestamp.")
		}
	case Expression:
		scope := q.own.scope(l.Env)
		scope.ManyRows = true
		f.About, q.formula = words.Clip(l.text("expr"), 80)+" of "+store.Name(), l.parse("expr", scope)
	}
	if q.where != nil {
		f.About += " where " + words.Clip(l.text("where"), 80)
	}
}

func firstOf(lists ...[]int) []int {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

func among(store *plan.Store, columns []int) string {
	if len(columns) == 0 {
		return ""
	}
	return " (" + words.List(store.Schema.Pick(columns).Names(), "and") + ")"
}

func (l *Lowering) pairKeys(q *question, columns []int) {
	if len(columns) == 0 && !l.Faulty("columns") {
		l.Fail("columns", l.get("columns"), "missing-setting", "orphans needs the columns that refer to the parent", "Name them under columns.")
	}
	if q.parent = l.source("parent"); q.parent == nil {
		return
	}
	parent := q.parent.store
	var namesakes []int
	for _, name := range q.own.store.Schema.Pick(columns).Names() {
		namesakes = append(namesakes, parent.Schema.Index(name))
	}
	if slices.Contains(namesakes, -1) {
		namesakes = nil
	}
	theirs := firstOf(l.columns("parent_columns", parent), namesakes, parent.Key)
	if l.Faulty("columns") || l.Faulty("parent_columns") {
		return
	}
	if len(theirs) != len(columns) {
		l.refuse("parent_columns", "parent_columns must name "+words.Count(len(columns), "column")+" of "+parent.ID, "Name one for each of columns, in the same order.")
		return
	}
	q.keys, q.parentKeys = q.own.refs(columns), q.parent.refs(theirs)
	for i, key := range q.keys {
		other := q.parentKeys[i]
		if wide, ok := expr.Widen(key.Type(), other.Type()); ok {
			q.keys[i], q.parentKeys[i] = as(key, wide), as(other, wide)
		} else if key.Type().Kind != expr.Untyped && other.Type().Kind != expr.Untyped {
			l.Fail("columns", l.get("columns"), expr.CodeType, fmt.Sprintf("%s is %s, but %s.%s is %s", key, key.Type(), parent.ID, other, other.Type()), "Give both the same type.")
		}
	}
}

// source finds the store that a setting names, with its columns. It returns nil after a fault.
func (l *Lowering) source(key string) *selection {
	if l.text(key) == "" {
		l.Fail(key, l.get(key), "missing-setting", l.Factor.Measure+" needs the store to measure", "Name it under "+key+".")
		return nil
	}
	store, err := l.Around.Store(l.text(key))
	if err == nil && (store.Schema == nil || !store.Target) {
		err = l.Around.Learn(store)
	}
	if err == nil && len(store.Schema) == 0 {
		err = &expr.Error{Code: "unknown-schema", Message: "the columns of " + store.ID + " are not known", Suggestion: "Declare them, or correct where the store is."}
	}
	switch {
	case errors.Is(err, kinds.ErrReported):
		l.Factor.Broken = true
	case err != nil:
		l.FailWith(key, l.get(key), "", err)
	default:
		l.Factor.Stores = append(l.Factor.Stores, store)
		return &selection{store: store}
	}
	return nil
}

func (l *Lowering) columns(key string, store *plan.Store) (columns []int) {
	for _, item := range kinds.Items(l.get(key)) {
		if at := store.Schema.Index(item.Text()); at >= 0 {
			columns = append(columns, at)
		} else {
			l.FailWith(key, item, "", expr.UnknownColumn(item.Text(), store.Schema.Names()))
		}
	}
	return columns
}

func (l *Lowering) parse(key string, scope expr.Scope) expr.Expr {
	e, err := expr.Parse(l.text(key), scope)
	if err != nil {
		l.FailWith(key, l.get(key), "", err)
		return nil
	}
	return e
}
