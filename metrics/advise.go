package metrics

import (
	"context"

	"millrace/internal/advice"
	"millrace/metrics/internal/report"
)

// trialNodes bounds the work of a report: trying a piece of advice measures the whole design again,
// so advice is tried in order until graphs of this many nodes in all have been built.
const trialNodes = 150_000

func (r *Report) advise(ctx context.Context) (all []report.Advice) {
	if r.scenario == nil || r.plan == nil {
		return nil
	}
	left := trialNodes
	for _, a := range advice.For(r.scenario, r.plan) {
		weighed := report.Advice{Advice: a}
		if a.Applies() && left > 0 {
			left -= r.nodes
			if _, after, err := a.Apply(ctx, r.scenario, r.options); err == nil {
				weighed.Before, weighed.After = r.Overall.Values(), Of(after).Overall.Values()
			} else {
				weighed.Action, weighed.Caveat = "", "This is to be done by hand, or "+err.Error()+"."
			}
		}
		all = append(all, weighed)
	}
	return all
}
