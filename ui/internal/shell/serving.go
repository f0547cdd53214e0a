package shell

import "millrace/internal/draw"

// Server is the event container, as the other parts see it.
type Server interface {
	// Start serves the design, or says why it cannot.
	Start()
	// Stop finishes the events that are waiting. Asked again, it leaves them for the next start.
	Stop()
	// StopThen is Stop with a dialog that shows what is left. It calls then once the container has closed.
	StopThen(then func())
}

// Serving is what the toolbar says of the container.
type Serving struct {
	Active bool // from the start until it has closed
	Text   string
	Color  draw.Color
}

// serving is the window's container, and who wants to know of it.
type serving struct {
	// Server is set once the Events panel is installed.
	Server Server

	state               Serving
	onServing, onServed []func()
}

// Serving returns the container's state.
func (s *serving) Serving() Serving { return s.state }

// OnServing subscribes to changes of Serving.
func (s *serving) OnServing(f func()) { s.onServing = append(s.onServing, f) }

// SetServing replaces the container's state.
func (s *serving) SetServing(state Serving) {
	if state != s.state {
		s.state = state
		tell(s.onServing)
	}
}

// OnServed subscribes to the news that events have changed the targets, which comes every few seconds at most.
func (s *serving) OnServed(f func()) { s.onServed = append(s.onServed, f) }

// TellServed says that events have changed the targets.
func (s *serving) TellServed() { tell(s.onServed) }

// WindDown calls then once no container runs in this window.
func (s *serving) WindDown(then func()) {
	if s.state.Active {
		s.Server.StopThen(then)
	} else {
		then()
	}
}
