package build

import (
	"errors"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/model"
)

// Flow is the rows that leave a task by one exit. The zero Flow is none.
type Flow struct {
	task *task
	port string // "" for the main exit
}

type task struct {
	id, kind string
	step     *Step
	settings model.Value
	inputs   []Flow
	readers  []*task
	checked  map[string]*checked // by port
	declared plan.Schema         // an opaque task's columns
}

func (t *task) connect(input Flow) {
	t.inputs, input.task.readers = append(t.inputs, input), append(input.task.readers, t)
}

// IsZero reports whether there is no flow.
func (f Flow) IsZero() bool { return f.task == nil }

// String is the flow as a scenario names it.
func (f Flow) String() string {
	switch {
	case f.IsZero():
		return ""
	case f.port == "":
		return f.task.id
	}
	return f.task.id + "." + f.port
}

// Port returns another exit of the same task.
func (f Flow) Port(port string) Flow {
	switch {
	case f.IsZero() || port == plan.Main || port == "":
		port = ""
	case f.task.kind == opaqueKind:
		port = slug(port, "exit")
	}
	return Flow{f.task, port}
}

// Columns returns the columns that the flow is known to have.
func (f Flow) Columns() plan.Schema {
	if f.IsZero() {
		return nil
	}
	return slices.Clone(f.task.check(f.port).columns)
}

// Column finds a column without regard to case.
func (f Flow) Column(name string) (plan.Column, bool) {
	columns := f.Columns()
	if at := columns.Index(name); at >= 0 {
		return columns[at], true
	}
	return plan.Column{}, false
}

// Open reports whether the flow may have columns that are not known.
func (f Flow) Open() bool { return !f.IsZero() && f.task.check(f.port).open }

// TypeOf returns the type of an expression over the flow's columns.
func (f Flow) TypeOf(expression string) (expr.Type, error) {
	if f.IsZero() {
		return expr.Type{}, errors.New("no rows come into it")
	}
	const column = "millrace_result"
	trial := &task{id: "millrace_trial", kind: "derive", step: f.task.step, inputs: []Flow{f}, settings: model.Map(From(f), Map("set", Text(column, expression)))}
	f.task.step.b.declareParams("", trial.settings)
	if fault := trial.check("").fault; fault != nil {
		return expr.Type{}, errors.New(fault.Message)
	}
	result, _ := Flow{task: trial}.Column(column)
	return result.Type, nil
}

// Need reports whether the flow has a column, after asking an open source of its rows to give it.
func (f Flow) Need(name string, of expr.Type) bool {
	if _, has := f.Column(name); has {
		return true
	}
	return f.grow(plan.Column{Name: name, Type: of}) != nil
}

// grow adds a column to the nearest open source from which it reaches the flow. It returns how to undo that, or nil.
func (f Flow) grow(column plan.Column) (undo func()) {
	seen := map[Flow]bool{}
	for queue := []Flow{f}; len(queue) > 0 && strings.TrimSpace(column.Name) != ""; queue = queue[1:] {
		source := queue[0]
		if seen[source] || !source.Open() {
			continue
		}
		seen[source] = true
		if undo = source.declare(column); undo != nil {
			if _, has := f.Column(column.Name); has {
				return undo
			}
			undo()
		}
		if source.task.kind != opaqueKind {
			queue = append(queue, source.task.inputs...)
		}
	}
	return nil
}

func (f Flow) declare(column plan.Column) (undo func()) {
	t := f.task
	if t.kind == opaqueKind {
		before := f.Columns()
		t.declared = tidy(append(slices.Clone(before), column))
		t.forget()
		return func() { t.declared = before; t.forget() }
	}
	read := t.openStore()
	if read == nil || read.settings.Get("columns").Get(column.Name).Shape() != model.Absent {
		return nil
	}
	before := read.settings
	read.settings = before.With("columns", before.Get("columns").With(column.Name, model.Text(tidy(plan.Schema{column})[0].Type.String())))
	t.forget()
	return func() { read.settings = before; t.forget() }
}

func (t *task) openStore() *store {
	if read := t.step.b.stores[t.settings.Get("store").Text()]; t.kind == "input" && read != nil && read.open {
		return read
	}
	return nil
}

// forget drops what is known of the columns of a task and of those after it.
func (t *task) forget() {
	if t.checked != nil {
		t.checked = nil
		for _, reader := range t.readers {
			reader.forget()
		}
	}
}

var guesses = []expr.Type{expr.TextType, expr.IntType, expr.FloatType, expr.TimestampType, expr.BoolType}

// supplyColumns asks open inputs for the columns that the task misses, in the first types that suit it.
func (t *task) supplyColumns() {
	attempts := 300
	t.supply(&attempts)
}

func (t *task) supply(attempts *int) bool {
	fault := t.check("").fault
	if fault == nil || fault.Code != "unknown-column" || fault.Wrong == "" {
		return fault == nil
	}
	for _, input := range t.inputs {
		for _, guess := range guesses {
			if *attempts--; *attempts < 0 {
				return false
			}
			if _, has := input.Column(fault.Wrong); has {
				break
			}
			undo := input.grow(plan.Column{Name: fault.Wrong, Type: guess})
			if undo == nil {
				break
			}
			if t.supply(attempts) {
				return true
			}
			undo()
		}
	}
	return false
}

// tidy keeps the visible columns, once each, and makes text of those without a type.
func tidy(schema plan.Schema) plan.Schema {
	var columns plan.Schema
	seen := map[string]bool{}
	for _, column := range schema {
		if folded := strings.ToLower(column.Name); !column.Hidden && !seen[folded] && strings.TrimSpace(folded) != "" {
			if seen[folded] = true; column.Type.Kind == expr.Untyped {
				column.Type = expr.TextType
			}
			columns = append(columns, column)
		}
	}
	return columns
}
