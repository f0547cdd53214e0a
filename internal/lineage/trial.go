package lineage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/compile"
	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

// try adds or retypes a column in a copy of the design. What has a new fault there must be edited.
func (g *Graph) try(ctx context.Context, change Change) (*Impact, error) {
	at, err := g.findForTrial(change)
	if err != nil {
		return nil, err
	}
	q := &inquiry{Graph: g, subject: at.owner, direct: map[string]string{}}
	if !at.IsStore {
		q.mustEdit(at.owner, "must give "+at.column)
	}
	if g.scenario == nil || at.IsStore && at.store == nil {
		return q.tryUntyped(at, change.Kind), nil
	}
	columnType := cmp.Or(change.Type, expr.TextType)
	scenario, helper := g.withColumn(at, columnType)
	result := compile.Scenario(ctx, scenario, g.options)
	if len(result.Diagnostics) > 0 {
		q.blame(compile.Scenario(ctx, g.scenario, g.options), result, helper)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if change.Kind == Retype {
		q.reached = q.reach(q.after, at.seeds())
		return q.report(at.column), nil
	}
	q.Graph = Of(scenario, result.Plan, g.options)
	q.subject = q.byID[at.Owner]
	added, err := q.find(cmp.Or(helper, at.Owner) + "." + at.column)
	if err != nil { // a fault that is there already hides it
		added = spot{}
	}
	q.reached = q.reach(q.after, added.seeds())
	impact := q.report(at.column)
	impact.Affected = slices.DeleteFunc(impact.Affected, func(e Effect) bool { return e.Owner == helper })
	return impact, nil
}

func (g *Graph) findForTrial(change Change) (spot, error) {
	at, err := g.find(change.Of)
	switch {
	case err == nil && at.column == "":
		return at, fmt.Errorf("name a column, as %s.COLUMN", at.Owner)
	case change.Kind == Retype && err == nil && change.Type == expr.Type{}:
		return at, fmt.Errorf("name the new type of %s", change.Of)
	case change.Kind == Add && err == nil:
		return at, fmt.Errorf("%s already has a column %s", at.Owner, at.column)
	case change.Kind == Add:
		if at.owner, at.column, err = g.split(change.Of); err == nil {
			at.ports = at.owner.ports
		}
	}
	if err == nil && at.task != nil && at.task.Class == plan.DataOutput {
		return at, fmt.Errorf("%s is an output, whose columns are its store's: ask about those", at.Owner)
	}
	return at, err
}

// tryUntyped is for a program, or a table that no store declares, where there are no types to check.
func (q *inquiry) tryUntyped(at spot, kind ChangeKind) *Impact {
	q.reached = q.reach(q.after, at.seeds())
	if kind == Add && q.scenario == nil {
		q.editNeighbours(q.before, "has an atom that needs another argument")
		q.editNeighbours(q.after, "has an atom that needs another argument")
	}
	return q.report(at.column)
}

// withColumn returns the scenario with a column of this type. After a task, a helping task makes it.
func (g *Graph) withColumn(at spot, t expr.Type) (changed *model.Scenario, helper string) {
	if at.IsStore {
		return g.withStoreColumn(at, t), ""
	}
	helper = at.Owner + "_changed"
	for g.byID[helper] != nil {
		helper += "_"
	}
	exit := at.Owner
	if len(at.ports) > 0 && at.ports[0].name != plan.Main {
		exit += "." + at.ports[0].name
	}
	tasks := g.tasks()
	process := tasks[slices.IndexFunc(tasks, func(task setTask) bool { return task.owner == at.owner })].process
	changed = g.scenario
	for _, task := range tasks {
		for _, arrow := range arrowsOf(task.settings) {
			if arrow.Task == at.Owner {
				changed = changed.Set(redirected(task.settings.Get(arrow.Key), exit, helper), "processes", task.process, "tasks", task.Owner, arrow.Key)
			}
		}
	}
	for _, m := range g.mentions {
		if path := []string{"events", kinds.EvaluatorsKey, strings.TrimPrefix(m.ID, plan.EventsPrefix), "over"}; m.Port != "" {
			changed = changed.Set(redirected(model.Text(strings.TrimSuffix(m.Task+"."+m.Port, "."+plan.Main)), exit, helper), path...)
		}
	}
	return changed.Set(model.Map(
		model.Entry{Key: "kind", Value: model.Text("derive")}, model.Entry{Key: "from", Value: model.Text(exit)},
		model.Entry{Key: "set", Value: model.Map(model.Entry{Key: at.column, Value: model.Text("CAST(NULL AS " + t.String() + ")")})},
	), "processes", process, "tasks", helper), helper
}

func redirected(arrows model.Value, from, to string) model.Value {
	switch arrows.Shape() {
	case model.Sequence:
		var items []model.Value
		for _, item := range arrows.Items() {
			items = append(items, redirected(item, from, to))
		}
		return model.List(items...)
	case model.Mapping:
		for _, entry := range arrows.Entries() {
			arrows = arrows.With(entry.Key, redirected(entry.Value, from, to))
		}
	}
	if strings.EqualFold(strings.TrimSuffix(arrows.Text(), "."+plan.Main), from) {
		return model.Text(to)
	}
	return arrows
}

func (g *Graph) withStoreColumn(at spot, t expr.Type) *model.Scenario {
	settings := g.scenario.Root().Get("stores").Get(at.Owner)
	columns := model.Map()
	for _, column := range at.store.Schema {
		declared := settings.Get("columns").Get(column.Name)
		if !kinds.IsSet(declared) {
			declared = model.Text(column.Type.String())
		}
		columns = columns.With(column.Name, declared)
	}
	column := model.Text(t.String())
	if long := columns.Get(at.column); long.Shape() == model.Mapping {
		if column = long.With("type", column); !t.IsTime() {
			column = column.With("format", model.Value{})
		}
	}
	settings = settings.With("columns", columns.With(at.column, column))
	if at.store.Inline { // its rows would no longer fit, and that would hide every other fault
		settings = settings.With("rows", model.List())
	}
	return g.scenario.Set(settings, "stores", at.Owner)
}

// blame marks what has an error only after the change, or would leave a column unfilled.
func (q *inquiry) blame(before, after *compile.Result, helper string) {
	for _, d := range after.Diagnostics {
		isOld := slices.ContainsFunc(before.Diagnostics, func(old model.Diagnostic) bool { return old.Task == d.Task && old.Message == d.Message })
		if o := q.byID[d.Task]; o != nil && !isOld && (d.Severity == model.Error || d.Code == "unfilled-column") {
			q.mustEdit(o, strings.ReplaceAll(d.Message, cmp.Or(helper, q.subject.Owner), q.subject.Owner))
		}
	}
}
