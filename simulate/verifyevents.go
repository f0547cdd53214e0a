package simulate

import (
	"context"
	"errors"
	"strings"

	"millrace/internal/words"
	"millrace/simulate/internal/flows"
)

// eventMarkings stands in for DefaultMaxMarkings on the events page, where each arc is the run of a whole process.
const eventMarkings = 50_000

// verifyEvents looks for cycles of triggers, samples that fail, and races.
func (s *Session) verifyEvents(ctx context.Context, c *eventSystem, options VerifyOptions, report *Report) error {
	search := &flows.Search{Model: c.model, Full: options.Full, Limit: options.MaxMarkings}
	if search.Limit <= 0 || search.Limit == DefaultMaxMarkings {
		search.Limit = eventMarkings
	}
	if options.Progress != nil {
		search.Progress = func(states, arcs int) {
			options.Progress(VerifyProgress{Markings: states, Explored: states, Arcs: arcs})
		}
	}
	err := search.Run(ctx)
	switch {
	case errors.Is(err, flows.ErrLimit):
		report.Stopped = StoppedAtMarkings
	case err != nil && ctx.Err() != nil:
		report.Stopped = StoppedByCancel
	case err != nil:
		return err
	case len(search.Order) == 0 && len(c.model.Cycles()) == 0:
		return errors.New("no sample event triggers an ETLet, so there is nothing to verify")
	}
	report.events, report.doubt, report.Notes = len(c.model.Samples), c.doubt(), c.notes(search.Order)
	c.measure(search, report)
	found := &eventFindings{eventSystem: c, options: recorded(s.options), report: report}
	for _, cycle := range c.model.Cycles() {
		found.addCycle(cycle)
	}
	ctx = context.WithoutCancel(ctx) // what was found is still told
	for _, race := range search.Races {
		if err := found.addRace(ctx, race, search.Cure(race)); err != nil {
			return err
		}
	}
	return found.addFailures(ctx, search.Order)
}

func (c *eventSystem) measure(search *flows.Search, report *Report) {
	p := &report.Pages[c.first()]
	p.Reached, p.Complete, p.Reduced, p.askedFull = true, report.Stopped == "", search.Reduced, search.Full
	p.Markings, p.Arcs, p.DeadMarkings = search.States, search.Arcs, 1
	if len(search.Races) > 0 {
		p.OneEnding, p.DeadMarkings = No, 2
	} else if p.Complete {
		p.OneEnding = Yes
	}
	var untried []string
	for _, etlet := range c.model.ETLets {
		fate := TransitionFate{Name: etlet.Name(), Task: partKey(etlet.Part), Fires: NotKnown, Live: No}
		if search.Ran[etlet] || p.OneEnding == Yes {
			fate.Fires = answerOf(search.Ran[etlet])
		}
		if p.Transitions = append(p.Transitions, fate); fate.Fires == No && !isScheduled(etlet) {
			untried = append(untried, etlet.Name())
		}
	}
	if untried != nil {
		report.Notes = append(report.Notes, "No sample starts "+words.List(untried, "or")+".")
	}
}

// concludeEvents gives the verdict on sample events.
func (r *Report) concludeEvents() {
	counts := map[string]int{}
	for _, finding := range r.Findings {
		counts[finding.Code] += finding.Count
	}
	var parts []string
	for _, kind := range [][2]string{{findingRace, "race"}, {findingCycle, "trigger cycle"}, {findingStuckRow, "failure"}} {
		if counts[kind[0]] > 0 {
			parts = append(parts, words.Count(counts[kind[0]], kind[1]))
		}
	}
	samples := words.Count(r.events, "sample event")
	switch {
	case parts != nil:
		r.Verdict, r.Summary = Violated, "With "+samples+", the container has "+words.List(parts, "and")+"."
		if !r.Complete {
			r.Summary += " " + r.whyStopped() + ", so there may be more."
		}
	case !r.Complete:
		r.Verdict, r.Summary = Inconclusive, r.whyStopped()+". No race was found so far, but too many of the "+samples+" share rows to try all their orders."
		if r.Stopped == StoppedByCancel {
			r.Summary = r.whyStopped() + ". Nothing wrong was found so far."
		}
	case r.doubt != "":
		r.Verdict, r.Summary = Inconclusive, "No race was found among "+samples+"."
	default:
		r.Verdict, r.Summary = Holds, "Every allowed order of "+samples+" leaves the same rows, and the triggers have no cycle."
	}
	r.Summary = strings.TrimSpace(r.Summary + " " + r.doubt)
}
