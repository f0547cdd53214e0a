package edit

import (
	"millrace/internal/kinds"
	"millrace/model"
)

// rejudge puts the evaluators that are over some exits over others. move returns false to leave one, and no value to leave it without metrics.
func rejudge(s *model.Scenario, move func(Source) (model.Value, bool)) *model.Scenario {
	for _, evaluator := range Get(s, "events", kinds.EvaluatorsKey).Entries() {
		if over, moved := move(ParseSource(evaluator.Value.Get("over").Text())); moved {
			s = s.Set(over, "events", kinds.EvaluatorsKey, evaluator.Key, "over")
		}
	}
	return s
}
