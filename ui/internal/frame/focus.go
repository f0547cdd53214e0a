package frame

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

const focusInterval = 120 * time.Millisecond

// focusMemory gives the focus back after a click on the menu bar has taken it, so that Edit > Paste
// reaches the field and View > Fit the half that had it. Fyne tells nobody where the focus goes, so it looks.
type focusMemory struct {
	canvas     fyne.Canvas
	seen, last fyne.Focusable
}

func (m *focusMemory) watch() {
	if focused := m.canvas.Focused(); focused != m.seen {
		if m.seen = focused; m.canvas.Overlays().Top() == nil && m.inContent(focused) {
			m.last = focused
		}
	}
	time.AfterFunc(focusInterval, func() { fyne.Do(m.watch) })
}

// inContent is false of the menu bar, which lies above, and of what has left the window, which is said to be at its corner.
func (m *focusMemory) inContent(focused fyne.Focusable) bool {
	object, ok := focused.(fyne.CanvasObject)
	driver := fyne.CurrentApp().Driver()
	return ok && driver.AbsolutePositionForObject(object).Y > driver.AbsolutePositionForObject(m.canvas.Content()).Y
}

// restore does nothing for a shortcut, which leaves the focus where it is.
func (m *focusMemory) restore() {
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	if ok && driver.CurrentKeyModifiers() == 0 && m.canvas.Focused() == nil && m.canvas.Overlays().Top() == nil && m.inContent(m.last) {
		m.canvas.Focus(m.last)
	}
}
