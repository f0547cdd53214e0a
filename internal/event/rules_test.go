package event_test

import (
	"strings"
	"testing"
	"time"

	"millrace/internal/event"
	"millrace/internal/expr"
	"millrace/internal/plan"
)

func TestTriggers(t *testing.T) {
	events := &plan.Events{}
	add := func(id string, triggers ...*plan.Trigger) *plan.ETLet {
		etlet := &plan.ETLet{Part: plan.Part{ID: id}, Triggers: triggers}
		events.ETLets = append(events.ETLets, etlet)
		return etlet
	}
	rate := add("rate", &plan.Trigger{Event: "ORDER_CHANGED"}, &plan.Trigger{Selector: "//Order"})
	high := &plan.Evaluator{After: rate}
	add("any", &plan.Trigger{Selector: "/*"})
	add("big", &plan.Trigger{Event: "ORDER_CHANGED", Selector: "//Points > 9"})
	warn := add("warn", &plan.Trigger{Evaluator: high, Result: expr.IntValue(1)})
	add("won", &plan.Trigger{After: rate, Outcome: plan.Success})
	add("lost", &plan.Trigger{After: rate, Outcome: plan.Failure})
	add("either", &plan.Trigger{After: rate, Outcome: plan.Complete, Selector: "//Order"})
	add("last", &plan.Trigger{After: warn, Outcome: plan.Success})
	clock := add(`clock "<&`, &plan.Trigger{Every: time.Minute})
	add("other clock", &plan.Trigger{Every: time.Minute})
	rules, order, bare := must(event.NewRules(events)), parse(orderXML), parse(`<ORDER_CHANGED/>`)
	for want, etlets := range map[string][]*plan.ETLet{
		"rate any":                           rules.Started(order),
		"any":                                rules.Started(parse("<Ping/>")),
		clock.ID:                             rules.Started(parse(string(event.Tick(clock, time.Unix(60, 0)).Raw))),
		"warn won either":                    rules.Following(order, rate, plan.Success, event.Results{high: {expr.IntValue(0), expr.IntValue(1)}}),
		"won":                                rules.Following(bare, rate, plan.Success, event.Results{high: {expr.IntValue(0), expr.Null}}),
		"lost either":                        rules.Following(order, rate, plan.Failure, nil),
		"rate any warn won lost either last": rules.Reach(order),
	} {
		var ids []string
		for _, etlet := range etlets {
			ids = append(ids, etlet.ID)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSchedule(t *testing.T) {
	at := func(clock string) time.Time { return must(time.Parse(time.DateTime, "2001-08-25 "+clock)) }
	show := func(moment time.Time, due bool) string {
		if !due {
			return "-"
		}
		return moment.Format("15:04")
	}
	bounded, open := &plan.Trigger{Every: 10 * time.Minute, Start: at("06:03:00"), End: at("06:23:00")}, &plan.Trigger{Every: 10 * time.Minute}
	for _, c := range []struct {
		schedule        *plan.Trigger
		now, last, next string
	}{
		{bounded, "01:00:00", "-", "06:03"}, {bounded, "06:03:00", "06:03", "06:13"}, {bounded, "06:22:59", "06:13", "06:23"},
		{bounded, "06:23:00", "06:23", "-"}, {bounded, "09:00:00", "06:23", "-"}, {open, "06:03:00", "06:00", "06:10"},
	} {
		if last, next := show(event.LastTick(c.schedule, at(c.now))), show(event.NextTick(c.schedule, at(c.now))); last != c.last || next != c.next {
			t.Errorf("at %s: last %s and next %s, want %s and %s", c.now, last, next, c.last, c.next)
		}
	}
}
