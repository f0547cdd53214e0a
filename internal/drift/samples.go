package drift

import (
	"cmp"
	"slices"

	"millrace/internal/event"
	"millrace/internal/plan"
)

// compareSamples holds an event store to its sample events, which are all that can be seen of its source.
func (s *search) compareSamples(store *plan.Store) {
	if store.Events.Path == "" {
		return
	}
	var present []int
	for i, column := range store.Schema {
		records, err := event.SampleRecords(store, []int{i})
		switch {
		case err != nil:
			s.note("unreadable", store, "", err.Error())
			return
		case len(records) == 0:
			s.note("missing-source", store, "", "none of its sample events has a record at "+cmp.Or(store.Events.Record, "its root"))
			return
		case slices.ContainsFunc(records, func(r plan.Record) bool { return r.Error != "" || !r.Values[0].IsNull() }):
			present = append(present, i)
		default:
			s.note("lost-column", store, column.Name, "none of its sample events has a value at "+cmp.Or(store.Format(i).Path, column.Name), s.repairLost(store, column, nil)...)
		}
	}
	s.tryRecords(store, present, nil)
}
