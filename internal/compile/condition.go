package compile

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

func parseCondition(text string, scope expr.Scope) (expr.Expr, error) {
	e, err := expr.Parse(text, scope)
	if err != nil {
		return nil, err
	}
	return expr.AsCondition(e)
}

// counted is an exit whose rows a condition counts.
type counted struct {
	task *taskEntry
	port string
}

// readCondition reads an arrow's condition as an expression over one row, which holds the counts of some exits.
func (c *compiler) readCondition(text string, env expr.Env) (condition expr.Expr, exits []counted, err error) {
	var asWritten []string // pairs of a count's column and the call that it stands for
	condition, err = parseCondition(text, expr.Scope{
		Env: env,
		Column: func(_, name string) (expr.Expr, error) {
			suggestion := "Write param('" + name + "') for a parameter, rows('task') for a count, or '" + name + "' for text."
			return nil, &expr.Error{Code: expr.CodeUnknownName, Message: name + " means nothing here: a control flow has no columns", Suggestion: suggestion}
		},
		Rows: func(name string) (expr.Expr, error) {
			exit, err := c.findCounted(name)
			exits = append(exits, exit)
			count := &expr.Column{Index: len(exits) - 1, Name: "rows of " + name, Of: expr.IntType}
			asWritten = append(asWritten, count.String(), "rows("+expr.TextValue(name).Literal()+")")
			return count, err
		},
	})
	if fault, ok := errors.AsType[*expr.Error](err); ok {
		respell := strings.NewReplacer(asWritten...)
		fault.Message, fault.Suggestion = respell.Replace(fault.Message), respell.Replace(fault.Suggestion)
	}
	return condition, exits, err
}

func (c *compiler) findCounted(name string) (counted, error) {
	id, port, _ := strings.Cut(name, ".")
	task := c.tasks[id]
	if task == nil {
		fault := expr.Misnamed("unknown-task", "there is no task "+id, id, slices.Sorted(maps.Keys(c.tasks)))
		if c.stores[id] != nil || c.processes[id] != nil {
			fault.Suggestion = "rows() counts the rows of a task; name the one that reads or writes them."
		}
		return counted{}, fault
	}
	if task.Kind == nil || task.isOutput() && cmp.Or(port, plan.Main) == plan.Main {
		return counted{task, plan.Main}, nil
	}
	var known []string
	for _, exit := range task.Kind.ExitsOf(task.Settings) {
		if strings.EqualFold(exit.Port, cmp.Or(port, plan.Main)) {
			return counted{task, exit.Port}, nil
		}
		known = append(known, (&plan.Exit{Task: task.Plan, Port: exit.Port}).ID())
	}
	return counted{}, expr.Misnamed("unknown-exit", id+" has no "+cmp.Or(port, plan.Main)+" exit", name, known)
}

func (c *compiler) checkConditions(step *stepEntry) {
	for _, arrow := range step.Next {
		if arrow.When == "" {
			continue
		}
		text := c.conditions[arrow]
		place := step.place.Part("next", arrow.To.ID, text)
		_, exits, err := c.readCondition(arrow.When, step.inside)
		if err != nil {
			place.FailWith("when", text, "", err)
			continue
		}
		for _, exit := range exits {
			if slices.Contains(arrow.Counted, exit.task.Plan) {
				continue
			}
			arrow.Counted = append(arrow.Counted, exit.task.Plan)
			if process := exit.task.process.Process; !c.isBent() && !committedBefore(step.Step, process) {
				place.Warn("when", "not-counted", "process "+process.Name()+" does not run before this step, so the rows of "+exit.task.ID+" may not have been counted",
					"Move the choice after it; until it commits, rows() is NULL.")
			}
		}
	}
}

// isBent reports whether the control flow has a fault so far, and so may lack an arrow or a process.
func (c *compiler) isBent() bool {
	return slices.ContainsFunc(c.Diagnostics, func(d model.Diagnostic) bool {
		return d.Severity == model.Error && strings.HasPrefix(d.Task, kinds.ControlPrefix)
	})
}

// Holds implements plan.Binder.
func (b binder) Holds(arrow *plan.Arrow, facts plan.Facts) (bool, error) {
	if arrow.When == "" {
		return true, nil
	}
	condition, exits, err := b.origin.readCondition(arrow.When, b.envOf(arrow.From, facts))
	if err != nil {
		return false, err
	}
	counts := make([]expr.Value, len(exits))
	for i, exit := range exits {
		if rows, committed := facts.Rows[exit.task.ID]; committed {
			counts[i] = expr.IntValue(rows[exit.port])
		}
	}
	if failure := expr.FailureOf(condition); failure != nil {
		if cause := failure.Eval(counts); !cause.IsNull() {
			return false, errors.New(cause.Text())
		}
	}
	return condition.Eval(counts).IsTrue(), nil
}
