package event

import (
	"fmt"
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Rules says which ETLets start. Every list that it returns is in file order, without repeats.
type Rules struct {
	events *plan.Events
	paths  map[string]*Path
}

// Results holds what each evaluator made of one run of its ETLet.
type Results map[*plan.Evaluator][]expr.Value

// NewRules compiles the selectors and keys.
func NewRules(events *plan.Events) (*Rules, error) {
	r := &Rules{events, map[string]*Path{}}
	for _, etlet := range events.ETLets {
		texts := []string{etlet.Serialize}
		for _, trigger := range etlet.Triggers {
			texts = append(texts, trigger.Selector)
		}
		for _, text := range texts {
			if text == "" {
				continue
			}
			path, err := CompilePath(text)
			if err != nil {
				return nil, fmt.Errorf("ETLet %s: %s is not an XPath: %w", etlet.ID, text, err)
			}
			r.paths[text] = path
		}
	}
	return r, nil
}

// Matches reports whether an event passes a trigger's selector, if it has one.
func (r *Rules) Matches(e *Event, trigger *plan.Trigger) bool {
	return trigger.Selector == "" || r.paths[trigger.Selector].Matches(e)
}

func (r *Rules) triggered(e *Event, fires func(*plan.ETLet, *plan.Trigger) bool) (started []*plan.ETLet) {
	for _, etlet := range r.events.ETLets {
		if slices.ContainsFunc(etlet.Triggers, func(t *plan.Trigger) bool { return fires(etlet, t) && r.Matches(e, t) }) {
			started = append(started, etlet)
		}
	}
	return started
}

// Started lists the ETLets that an event starts by arriving.
func (r *Rules) Started(e *Event) []*plan.ETLet {
	return r.triggered(e, func(etlet *plan.ETLet, t *plan.Trigger) bool {
		if e.IsTick() {
			return t.Every > 0 && e.document.Attribute("etlet") == etlet.ID
		}
		return t.IsOnArrival() && (t.Event == "" || t.Event == e.Type)
	})
}

// Following lists the ETLets that the end of one starts, by its outcome or its evaluators' results. The caller leaves out
// those that the event has started before.
func (r *Rules) Following(e *Event, ended *plan.ETLet, outcome plan.Outcome, results Results) []*plan.ETLet {
	return r.triggered(e, func(_ *plan.ETLet, t *plan.Trigger) bool {
		if t.Evaluator != nil {
			return t.Evaluator.After == ended && outcome == plan.Success && slices.Contains(results[t.Evaluator], t.Result)
		}
		return t.After == ended && (t.Outcome == outcome || t.Outcome == plan.Complete)
	})
}

// Reach lists the ETLets that an event's flow may come to, whatever the outcomes and results.
func (r *Rules) Reach(e *Event) []*plan.ETLet {
	reached := r.Started(e)
	for {
		wider := r.triggered(e, func(_ *plan.ETLet, t *plan.Trigger) bool { return slices.Contains(reached, t.Cause()) })
		wider = slices.DeleteFunc(slices.Clone(r.events.ETLets), func(etlet *plan.ETLet) bool {
			return !slices.Contains(wider, etlet) && !slices.Contains(reached, etlet)
		})
		if len(wider) == len(reached) {
			return reached
		}
		reached = wider
	}
}

// Key returns the value by which an ETLet serialises an event, or false when it does not serialise.
func (r *Rules) Key(e *Event, etlet *plan.ETLet) (key string, serialised bool) {
	if etlet.Serialize == "" {
		return "", false
	}
	return r.paths[etlet.Serialize].Key(e), true
}

// Answers lists the answers that an evaluator owes for one result.
func Answers(evaluator *plan.Evaluator, result expr.Value) (owed []*plan.Answer) {
	for _, answer := range evaluator.Answers {
		if answer.Result == nil || *answer.Result == result {
			owed = append(owed, answer)
		}
	}
	return owed
}
