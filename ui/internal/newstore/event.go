package newstore

import (
	"context"

	"millrace/internal/edit"
	"millrace/internal/probe"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// FromSample asks for a sample event, and adds an event store with the columns found in it.
func FromSample(s *shell.Shell, added Added) {
	s.PickFile("Choose a sample event, in XML or JSON", nil, func(path string) {
		scenario, opening := s.Scenario(), s.Opening()
		new(shell.Worker).Start(func(context.Context) func() {
			outline, err := probe.ExploreEvents(edit.AddEventStore(scenario, "", path))
			return func() {
				switch next, id := edit.AddEventStore(s.Scenario(), outline.Record, path); {
				case s.Opening() != opening:
				case err != nil:
					s.Notify("That is no event. " + look.Sentence(err.Error()))
				default:
					added(outline.Adopt(next, id), id)
				}
			}
		})
	})
}
