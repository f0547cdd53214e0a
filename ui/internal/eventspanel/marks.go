package eventspanel

import (
	"maps"

	"millrace/internal/edit"
	"millrace/internal/events"
	"millrace/internal/plan"
	"millrace/internal/views/design"
)

// marksOf puts a container's counts on the events diagram.
func marksOf(served *plan.Events, stats events.Stats) design.EventMarks {
	parts, arrows := map[string]design.PartMark{}, map[design.Hop]int64{}
	for _, a := range stats.Adapters {
		key := edit.EventSheet + a.ID
		parts[key], arrows[design.Hop{From: key, To: edit.EventQueue}] = design.PartMark{Count: a.Received}, a.Received
	}
	for i, e := range stats.ETLets {
		key, runs := edit.EventSheet+e.ID, e.Succeeded+e.Failed
		parts[key] = design.PartMark{Count: runs, Failed: e.Failed}
		if source := soleSource(served.ETLets[i]); source != "" {
			arrows[design.Hop{From: source, To: key}] = runs
		}
	}
	for i, e := range stats.Evaluators {
		key := edit.EventSheet + e.ID
		parts[key], arrows[design.Hop{From: edit.EventSheet + served.Evaluators[i].After.ID, To: key}] = design.PartMark{Count: e.Count}, e.Count
	}
	maps.DeleteFunc(parts, func(_ string, mark design.PartMark) bool { return mark.Count == 0 })
	maps.DeleteFunc(arrows, func(_ design.Hop, count int64) bool { return count == 0 })
	if stats.Waiting > 0 {
		parts[edit.EventQueue] = design.PartMark{Text: counted(stats.Waiting, "waiting")}
	}
	return design.EventMarks{Parts: parts, Arrows: arrows}
}

// soleSource returns where an ETLet's only arrow starts, or "" if it has several: runs are not counted by trigger.
func soleSource(etlet *plan.ETLet) (source string) {
	for _, trigger := range etlet.Triggers {
		from := edit.EventQueue
		switch {
		case trigger.Every > 0 || (trigger.Outcome == plan.Failure) != (etlet.Triggers[0].Outcome == plan.Failure): // a failure has an arrow of its own
			return ""
		case trigger.Evaluator != nil:
			from = edit.EventSheet + trigger.Evaluator.ID
		case trigger.After != nil:
			from = edit.EventSheet + trigger.After.ID
		}
		if source != "" && source != from {
			return ""
		}
		source = from
	}
	return source
}
