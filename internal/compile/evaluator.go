package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

func (r *eventsReader) readEvaluator(evaluator *plan.Evaluator) {
	place, offer := r.places[&evaluator.Part], kinds.Offer{}
	if r.Offers[place.ID] = offer; place.Failed() {
		return
	}
	place.Validate("an evaluator", slices.Concat(kinds.Evaluator.Settings, kinds.Common))
	evaluator.After = named(place, "after", "ETLet", r.etlets)
	if evaluator.Over = r.metricsOf(evaluator, place); evaluator.Over != nil {
		rows := flow.Flow{Op: evaluator.Over.Op, Order: evaluator.Over.Order}
		offer[kinds.FlowSide] = rows.Schema()
		if text := place.Settings.Get("result"); text.Text() != "" && !place.Faulty("result") {
			if result, err := expr.Parse(text.Text(), rows.Scope(r.env)); err != nil {
				place.FailWith("result", text, "", err)
			} else if !evaluator.Over.Task.Broken {
				evaluator.Result = expr.Settle(result)
				evaluator.Failure, evaluator.Over.Judges = expr.FailureOf(evaluator.Result), append(evaluator.Over.Judges, evaluator)
			}
		}
	}
	evaluator.Broken = evaluator.Result == nil || evaluator.After == nil
	eachItem(place, "answer", "an answer", kinds.AnswerSettings, func(place *kinds.Place) {
		answer := &plan.Answer{Subject: r.subject(place, "publish", false), URL: r.callURL(place)}
		if kinds.IsSet(place.Settings.Get("result")) {
			answer.Result = new(resultOf(evaluator, place))
		}
		if (answer.Subject == "") == (answer.URL == "") && !place.Failed() {
			place.Fail("publish", model.Value{}, "missing-setting", "an answer has either publish or call", "Give it a subject to publish to, or a URL to call.")
		}
		if !place.Failed() {
			evaluator.Answers = append(evaluator.Answers, answer)
		}
	})
}

// metricsOf finds the exit that an evaluator is over. It returns nil, quietly, when that task has a fault of its own.
func (r *eventsReader) metricsOf(evaluator *plan.Evaluator, place *kinds.Place) *plan.Exit {
	over := place.Settings.Get("over")
	if over.Text() == "" || place.Faulty("over") {
		return nil
	}
	var process *plan.Process
	if evaluator.After != nil {
		process = evaluator.After.Process
	}
	id, port, _ := strings.Cut(over.Text(), ".")
	switch task := r.tasks[id]; {
	case task == nil:
		var known []string
		for _, other := range cmp.Or(process, &plan.Process{}).Tasks {
			known = append(known, other.ID)
		}
		place.FailWith("over", over, "", expr.Misnamed("unknown-task", "there is no task "+id, id, known))
	case process != nil && task.process.Process != process:
		place.Fail("over", over, "unknown-task", fmt.Sprintf("%s belongs to process %s, and ETLet %s runs %s", id, task.process.Name(), evaluator.After.Name(), process.Name()),
			"Name a task of "+process.Name()+", or the ETLet that runs "+task.process.Name()+".")
	case task.isOutput():
		place.Fail("over", over, "unknown-exit", id+" is an output, and no rows leave it", "Name the task before it.")
	default:
		if _, err := r.findCounted(over.Text()); err != nil {
			place.FailWith("over", over, "", err)
		} else if at := slices.IndexFunc(task.exits, func(e *plan.Exit) bool { return strings.EqualFold(e.Port, cmp.Or(port, plan.Main)) }); at >= 0 {
			return task.exits[at]
		}
	}
	return nil
}

// resultOf reads the result that a trigger or an answer waits for, as a value of the evaluator's type.
func resultOf(evaluator *plan.Evaluator, place *kinds.Place) expr.Value {
	if evaluator.Result == nil {
		return expr.Null
	}
	given, want := place.Settings.Get("result"), evaluator.Result.Type()
	if !kinds.IsSet(given) {
		if want.Kind != expr.Bool {
			place.Fail("result", given, "missing-setting", "the trigger does not say which result of "+evaluator.Name()+" it waits for", "Add result: and a value of type "+want.String()+".")
		}
		return expr.BoolValue(true)
	}
	value := readCell(given, want, plan.ColumnFormat{})
	if value.IsNull() {
		place.Fail("result", given, "type-mismatch", fmt.Sprintf("the results of %s are of type %s, and %q %s", evaluator.Name(), want, given.Text(), expr.Misfit(want)),
			"Give a value that its expression can have.")
	}
	return value
}
