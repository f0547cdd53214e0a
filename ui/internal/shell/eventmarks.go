package shell

import "millrace/internal/views/design"

// eventMarking is what the events diagram shows of a running container.
type eventMarking struct {
	eventMarks   design.EventMarks
	onEventMarks []func()
}

// EventMarks returns what is on show.
func (m *eventMarking) EventMarks() design.EventMarks { return m.eventMarks }

// OnEventMarks subscribes to changes of EventMarks.
func (m *eventMarking) OnEventMarks(f func()) { m.onEventMarks = append(m.onEventMarks, f) }

// SetEventMarks replaces the marks. Their maps must not change afterwards.
func (m *eventMarking) SetEventMarks(marks design.EventMarks) {
	m.eventMarks = marks
	tell(m.onEventMarks)
}
