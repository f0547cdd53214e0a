package compile

import (
	"slices"
	"strings"
	"time"

	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/model"
)

const shortestPeriod = 100 * time.Millisecond

func (r *eventsReader) readTriggers(etlet *plan.ETLet) {
	eachItem(r.places[&etlet.Part], "triggers", "a trigger", kinds.TriggerSettings, func(place *kinds.Place) {
		if trigger := r.readTrigger(place); !place.Failed() {
			etlet.Triggers = append(etlet.Triggers, trigger)
		}
	})
}

func (r *eventsReader) readTrigger(place *kinds.Place) *plan.Trigger {
	has := func(key string) bool { return kinds.IsSet(place.Settings.Get(key)) }
	causes := slices.DeleteFunc([]string{"event", "after", "evaluator", "every"}, func(key string) bool { return !has(key) })
	if len(causes) > 1 {
		place.Fail(causes[1], place.Settings.Get(causes[1]), "bad-value", "a trigger cannot have both "+causes[0]+" and "+causes[1], "Make two triggers, either of which starts the ETLet; or narrow one with a selector.")
	} else if len(causes) == 0 && !has("selector") {
		place.Fail("event", model.Value{}, "missing-setting", "the trigger does not say what starts the ETLet", "Give it one of event, selector, after, evaluator and every.")
	}
	for _, pair := range [][2]string{{"outcome", "after"}, {"result", "evaluator"}, {"start", "every"}, {"end", "every"}} {
		if has(pair[0]) && !has(pair[1]) && !place.Failed() {
			place.Fail(pair[0], place.Settings.Get(pair[0]), "bad-value", pair[0]+" has no meaning without "+pair[1], "Add "+pair[1]+", or remove it.")
		}
	}
	trigger := &plan.Trigger{Line: place.Line, Event: strings.TrimSpace(r.fill(place, "event")), Selector: readXPath(place, "selector")}
	switch {
	case place.Failed():
	case has("after"):
		trigger.After, trigger.Outcome = named(place, "after", "ETLet", r.etlets), plan.Outcome(kinds.Chosen(kinds.TriggerSettings, place.Settings, "outcome"))
	case has("evaluator"):
		if trigger.Evaluator = named(place, "evaluator", "evaluator", r.evaluators); trigger.Evaluator != nil {
			trigger.Result = resultOf(trigger.Evaluator, place)
		}
	case has("every"):
		r.readSchedule(trigger, place)
	case has("event") && trigger.Event == "":
		place.Fail("event", place.Settings.Get("event"), "bad-value", "the event's type is empty", "Name the type, such as ORDER_CHANGED.")
	}
	return trigger
}

func (r *eventsReader) readSchedule(trigger *plan.Trigger, place *kinds.Place) {
	every := place.Settings.Get("every")
	if trigger.Every, _ = kinds.ParseDuration(every.Text()); trigger.Every < shortestPeriod {
		place.Fail("every", every, "bad-value", "every must be at least "+shortestPeriod.String(), "Write 30s or 10m, for example.")
	}
	trigger.Start, trigger.End = r.moment(place, "start", 0), r.moment(place, "end", 24*time.Hour-time.Microsecond)
	if !trigger.End.IsZero() && trigger.End.Before(trigger.Start) {
		place.Fail("end", place.Settings.Get("end"), "bad-value", "the schedule ends before it starts", "Swap start and end.")
	}
}

// moment reads a timestamp, or a date and then this far into its day. It is zero when there is none.
func (r *eventsReader) moment(place *kinds.Place, key string, intoDay time.Duration) time.Time {
	text := strings.TrimSpace(r.fill(place, key))
	if text == "" {
		return time.Time{}
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.Add(intoDay)
	}
	for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", time.RFC3339} {
		if at, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return at
		}
	}
	place.Fail(key, place.Settings.Get(key), "bad-value", key+" must be a date or a timestamp", "Write 2026-08-25, 2026-08-25 06:00 or 2026-08-25 06:00+02:00.")
	return time.Time{}
}

// checkTriggering warns of ETLets that can never start, and of triggers that lead round in a circle.
func (r *eventsReader) checkTriggering() {
	inDoubt := func(etlet *plan.ETLet) bool {
		return r.places[&etlet.Part].Failed() || slices.ContainsFunc(etlet.Triggers, func(t *plan.Trigger) bool { return t.Evaluator != nil && t.Evaluator.After == nil })
	}
	warned := map[*plan.ETLet]bool{}
	for _, etlet := range r.events.ETLets {
		place := r.places[&etlet.Part]
		causes, cycle := causesOf(etlet)
		canStart := slices.ContainsFunc(causes, func(e *plan.ETLet) bool {
			return inDoubt(e) || slices.ContainsFunc(e.Triggers, func(t *plan.Trigger) bool { return t.Cause() == nil })
		})
		switch {
		case inDoubt(etlet) || warned[etlet]:
		case len(etlet.Triggers) == 0:
			place.Warn("triggers", "never-triggered", "nothing triggers ETLet "+etlet.Name(), "Give it a trigger: an event type, a selector, another ETLet, an evaluator or a schedule.")
		case cycle != nil:
			names := []string{etlet.Name()}
			for _, member := range cycle {
				names, warned[member] = append(names, member.Name()), true
			}
			suggestion := "An ETLet runs at most once for an event, so the trigger that closes the cycle does nothing there. Remove it."
			if !canStart {
				suggestion = "No event or schedule starts any of them. Give the first a trigger of that kind instead."
			}
			place.Warn("triggers", "trigger-cycle", "the triggers form a cycle: "+words.Clip(strings.Join(names, " → "), 300), suggestion)
		}
	}
}

// causesOf lists an ETLet and all that can lead to it; and the shortest way from it back to itself, if there is one.
func causesOf(etlet *plan.ETLet) (causes, cycle []*plan.ETLet) {
	causes = []*plan.ETLet{etlet}
	leadsTo := map[*plan.ETLet]*plan.ETLet{}
	for i := 0; i < len(causes); i++ {
		for _, trigger := range causes[i].Triggers {
			if cause := trigger.Cause(); cause != nil && leadsTo[cause] == nil {
				if leadsTo[cause] = causes[i]; cause != etlet {
					causes = append(causes, cause)
				}
			}
		}
	}
	for at := leadsTo[etlet]; at != nil; at = leadsTo[at] {
		if cycle = append(cycle, at); at == etlet {
			break
		}
	}
	return causes, cycle
}
