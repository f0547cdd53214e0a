// Package gesture turns presses, moves and releases into clicks, drags and pans.
package gesture

import (
	"time"

	"millrace/internal/draw"
)

const (
	dragDistance    = 4 // viewport units before a press becomes a drag
	doubleClickTime = 400 * time.Millisecond
)

// Button is a mouse button.
type Button uint8

// The buttons.
const (
	Primary Button = iota
	Secondary
	Middle
)

// Pointer is where the mouse is, and what is under it.
type Pointer struct {
	At    draw.Point // in the scene
	View  draw.Point // in the viewport
	Hit   string     // the id of the item there, or ""
	Shift bool
}

// Drag is a drag in progress: a preview that changes something once, on Drop.
type Drag interface {
	Move(Pointer)
	Drop(Pointer)
	Cancel()
}

// Handlers receive gestures. Any may be nil.
type Handlers struct {
	Hover       func(Pointer) // the pointer moved with no button down
	Press       func(Pointer) // the primary button went down
	Click       func(Pointer) // and came up again without a drag
	DoubleClick func(Pointer)
	Menu        func(Pointer) // the secondary button was clicked
	// Drag is asked when a press starts to move. If it returns nil the diagram pans.
	Drag func(start Pointer) Drag
}

type state uint8

const (
	idle state = iota
	pressed
	panning
	dragging
	cancelled // the button is still down, but means nothing
)

// Machine follows one pointer.
type Machine struct {
	Handlers
	Pan func(by draw.Point)

	state       state
	button      Button
	start, last Pointer
	drag        Drag
	clicked     Pointer
	clickedAt   time.Time
}

func call(handler func(Pointer), p Pointer) {
	if handler != nil {
		handler(p)
	}
}

// Down reports a pressed button. It abandons any gesture in progress.
func (m *Machine) Down(p Pointer, button Button) {
	m.Cancel()
	m.state, m.button, m.start, m.last = pressed, button, p, p
	if button == Primary {
		call(m.Press, p)
	}
}

// Move reports a move.
func (m *Machine) Move(p Pointer) {
	if m.state == pressed && p.View.Sub(m.start.View).Len() >= dragDistance {
		m.state = panning
		if m.button == Primary && m.Drag != nil {
			if m.drag = m.Drag(m.start); m.drag != nil {
				m.state = dragging
			}
		}
	}
	switch m.state {
	case idle:
		call(m.Hover, p)
	case panning:
		m.Pan(p.View.Sub(m.last.View))
		m.last = p
	case dragging:
		m.drag.Move(p)
	}
}

// Up reports a released button.
func (m *Machine) Up(p Pointer, now time.Time) {
	if m.state == pressed {
		m.Move(p) // a quick drag may report no move in between
	}
	was, drag := m.state, m.drag
	m.state, m.drag = idle, nil
	switch {
	case was == dragging:
		drag.Drop(p)
	case was != pressed || m.button == Middle:
	case m.button == Secondary:
		call(m.Menu, p)
	case m.DoubleClick != nil && now.Sub(m.clickedAt) < doubleClickTime && p.View.Sub(m.clicked.View).Len() < dragDistance:
		m.clickedAt = time.Time{}
		m.DoubleClick(p)
	default:
		m.clicked, m.clickedAt = p, now
		call(m.Click, p)
	}
}

// Cancel abandons the gesture in progress and reports whether there was one.
func (m *Machine) Cancel() bool {
	if m.state == idle || m.state == cancelled {
		return false
	}
	if m.state == dragging {
		m.drag.Cancel()
	}
	m.state, m.drag = cancelled, nil
	return true
}
