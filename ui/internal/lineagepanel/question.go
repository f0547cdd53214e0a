package lineagepanel

import (
	"context"
	"slices"
	"strings"

	"millrace/internal/compile"
	"millrace/internal/expr"
	"millrace/internal/lineage"
	"millrace/internal/plan"
	"millrace/internal/run/portable"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

type mode int

const (
	whereFrom mode = iota
	whatBreaks
	definition
)

// change is one that the panel offers. The zero value drops the column.
type change struct {
	kind  lineage.ChangeKind
	whole bool // of the task or the store, and not of the column
	to    expr.Type
}

var offeredTypes = []expr.Type{expr.IntType, expr.DecimalType(18, 4), expr.FloatType, expr.TextType, expr.BoolType, expr.DateType, expr.TimestampType}

func (c change) title(isStore bool) string {
	switch {
	case c.kind == lineage.Add:
		return "Add a column"
	case c.kind == lineage.Retype:
		return "Retype it as " + c.to.String()
	case c.kind == lineage.Recondition && isStore:
		return "Change which rows it holds"
	case c.kind == lineage.Recondition:
		return "Change the condition"
	case c.kind == lineage.Regroup:
		return "Change the grouping"
	case !c.whole:
		return "Drop the column"
	case isStore:
		return "Drop the store"
	}
	return "Drop the task"
}

type question struct {
	mode             mode
	id, port, column string
	change           change
}

// answer has advice, or else the result for its mode.
type answer struct {
	question // with the column and the change that were taken for it
	design   *shell.Design
	graph    *lineage.Graph

	name                  string
	isStore, takesColumns bool
	columns               []string
	changes               []change

	advice string
	trace  *lineage.Trace
	impact *lineage.Impact
	sql    string
}

// ask works out an answer, on any goroutine. The graph is that of an earlier answer about the same design, or nil.
func ask(ctx context.Context, design *shell.Design, graph *lineage.Graph, sources compile.Sources, q question) *answer {
	a := &answer{question: q, design: design, graph: graph}
	switch {
	case graph != nil:
	case design.Rules != nil:
		a.graph = lineage.OfProgram(design.Rules)
	default:
		a.graph = lineage.Of(design.Scenario, design.Plan, compile.Options{Sources: sources})
	}
	place, found := a.graph.Place(q.id)
	if !found {
		a.column, a.advice = "", [...]string{
			"Choose a task or a store to see where its columns come from.", "Choose a task or a store to see what a change to it would break.",
			"Choose a store to see its rows as one SQL query over the sources.",
		}[q.mode]
		return a
	}
	a.name, a.isStore = place.Label, place.IsStore
	a.offer()
	var err error
	switch {
	case q.mode == definition:
		err = a.define()
	case q.mode == whatBreaks:
		a.impact, err = a.graph.Impact(ctx, a.meant())
	case a.column == "":
		a.advice = "The columns of " + a.name + " are not known yet. They show here once it has no problems."
	default:
		a.trace, err = a.graph.Trace(a.address())
	}
	if err != nil {
		a.advice = look.Sentence(err.Error())
	}
	return a
}

// offer lists the columns and the changes, and settles on one of each.
func (a *answer) offer() {
	a.columns = a.graph.Columns(a.id)
	at := slices.IndexFunc(a.columns, func(name string) bool { return strings.EqualFold(name, a.column) })
	task, _ := a.design.Plan.Task(a.id)
	if at < 0 && task != nil && len(task.Inlets) > 0 { // the column that a task makes says more than one that it passes on
		at = slices.IndexFunc(a.columns, func(name string) bool { return task.Inlets[0].Schema().Index(name) < 0 })
	}
	if a.column = ""; len(a.columns) > 0 {
		a.column, a.changes = a.columns[max(at, 0)], []change{{}}
	}
	if a.takesColumns = task == nil || task.Class != plan.DataOutput; a.takesColumns {
		a.changes = append(a.changes, change{kind: lineage.Add})
	}
	for _, kind := range []lineage.ChangeKind{lineage.Recondition, lineage.Regroup, lineage.Drop} {
		if a.graph.Offers(a.id, kind) {
			a.changes = append(a.changes, change{kind: kind, whole: true})
		}
	}
	if a.column == "" && !a.change.whole && a.change.kind != lineage.Add {
		a.change = change{whole: true}
	}
}

func (a *answer) address() string {
	if task, _ := a.design.Plan.Task(a.id); task != nil {
		if exit := task.Exit(a.port); exit != nil && exit.Op.Schema().Index(a.column) >= 0 {
			return a.id + "." + exit.Port + "." + a.column
		}
	}
	return a.id + "." + a.column
}

func (a *answer) meant() lineage.Change {
	switch {
	case a.change.whole:
		return lineage.Change{Kind: a.change.kind, Of: a.id}
	case a.change.kind == lineage.Add:
		name := "new column"
		for slices.Contains(a.columns, name) {
			name = "other " + name
		}
		return lineage.Change{Kind: lineage.Add, Of: a.id + "." + name}
	}
	return lineage.Change{Kind: a.change.kind, Of: a.address(), Type: a.change.to}
}

// define takes the chosen store, or the one that the chosen output writes.
func (a *answer) define() error {
	store := a.design.Plan.Store(a.id)
	if task, _ := a.design.Plan.Task(a.id); task != nil && len(task.Writes) > 0 {
		store = task.Writes[0].Store
	}
	switch {
	case a.design.Rules != nil:
		a.advice = "A file of rules is its own definition. See the LDL view."
	case a.design.Faulty():
		a.advice = "A definition shows here once the design has no errors."
	case store == nil:
		a.advice = "Choose a store, or an output, to see its rows as one SQL query over the sources."
	case !store.Target:
		a.advice = store.Name() + " is a source: no process writes it."
	default:
		defined, err := portable.Define(a.design.Plan, store, false)
		a.sql = defined.SQL
		return err
	}
	return nil
}
