package eventspanel

import (
	"maps"
	"testing"

	"millrace/internal/edit"
	"millrace/internal/events"
	"millrace/internal/plan"
	"millrace/internal/views/design"
)

func TestArrowsCarryOnlyCountsThatAreKnown(t *testing.T) {
	rate := &plan.ETLet{Part: plan.Part{ID: "rate"}, Triggers: []*plan.Trigger{{}, {}}}
	high := &plan.Evaluator{Part: plan.Part{ID: "high"}, After: rate}
	warn := &plan.ETLet{Triggers: []*plan.Trigger{{Evaluator: high}}}
	either := &plan.ETLet{Triggers: []*plan.Trigger{{After: rate, Outcome: plan.Success}, {After: rate, Outcome: plan.Failure}}}
	got := marksOf(&plan.Events{ETLets: []*plan.ETLet{rate, warn, either}, Evaluators: []*plan.Evaluator{high}}, events.Stats{
		Adapters:   []events.AdapterStats{{ID: "inbox", Received: 9}, {ID: "idle"}},
		ETLets:     []events.ETLetStats{{ID: "rate", Succeeded: 6, Failed: 1}, {ID: "warn", Succeeded: 2}, {ID: "either", Succeeded: 3}},
		Evaluators: []events.EvaluatorStats{{ID: "high", Count: 6}},
	}).Arrows
	want := map[design.Hop]int64{
		{From: "events/inbox", To: edit.EventQueue}: 9, {From: edit.EventQueue, To: "events/rate"}: 7,
		{From: "events/rate", To: "events/high"}: 6, {From: "events/high", To: "events/warn"}: 2,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
