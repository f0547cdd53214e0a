package finder

import (
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
)

// Steps lists the steps of a control flow that is written down.
func Steps(s *model.Scenario) []Place {
	var places []Place
	kinds.EachStep(s.Root(), func(_ []string, path string, step model.Entry) {
		key := kinds.ControlPrefix + path
		level, _ := edit.SplitStep(key)
		place := Place{Name: edit.StepName(s, key), Detail: "Step in " + edit.LevelName(s, level), Icon: "unknown", Process: level, ID: key}
		if kind := kinds.StepNamed(step.Value.Get("kind").Text()); kind != nil {
			place.Icon = kind.Name
		}
		places = append(places, place)
	})
	return places
}
