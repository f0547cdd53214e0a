package edit

import (
	"cmp"
	"slices"

	"millrace/internal/factor"
	"millrace/model"
)

// GoalPath is where a goal is in a scenario or, if a factor is named, that factor of it.
func GoalPath(goal, factorID string) []string {
	if factorID == "" {
		return []string{"goals", goal}
	}
	return []string{"goals", goal, "factors", factorID}
}

// AddGoal adds a goal, and returns its id.
func AddGoal(s *model.Scenario, settings model.Value) (*model.Scenario, string) {
	id, _ := freshID(cmp.Or(settings.Get("label").Text(), "goal"), func(id string) bool { return present(Get(s, "goals", id)) })
	return s.Set(settings, "goals", id), id
}

// SetFactor changes a factor, or adds one if the id is empty, and returns its id.
// The settings that its measure has no use for are left out.
func SetFactor(s *model.Scenario, goal, id string, settings model.Value) (*model.Scenario, string) {
	for _, setting := range slices.Backward(factor.Settings) {
		if !setting.Applies(factor.Settings, settings) {
			settings = settings.With(setting.Key, model.Value{})
		}
	}
	if id == "" {
		name := cmp.Or(settings.Get("label").Text(), settings.Get("measure").Text(), "factor")
		id, _ = freshID(name, func(id string) bool { return present(Get(s, GoalPath(goal, id)...)) })
	}
	return s.Set(settings, GoalPath(goal, id)...), id
}

// DeleteGoal removes a goal or, if a factor is named, only that.
func DeleteGoal(s *model.Scenario, goal, factorID string) *model.Scenario {
	path := GoalPath(goal, factorID)
	s = s.Set(model.Value{}, path...)
	if holder := path[:len(path)-1]; len(Get(s, holder...).Entries()) == 0 {
		return s.Set(model.Value{}, holder...)
	}
	return s
}
