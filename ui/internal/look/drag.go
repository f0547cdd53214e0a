package look

import (
	"fyne.io/fyne/v2"

	"millrace/internal/draw"
)

// slip is how far the pointer may wander during a click.
const slip = 6

// Cargo is what a DragRow carries to another pane. Positions are in the window.
type Cargo struct {
	// Hover reports whether the other pane shows the cargo at a position.
	Hover func(at fyne.Position) bool
	Drop  func(at fyne.Position)
}

// DragRow is a line of a list that can be dragged away. Fyne has no drag between widgets, so it follows the pointer itself.
type DragRow struct {
	Button
	Cargo *Cargo // nil if it can only be clicked

	drag *rowDrag
}

type rowDrag struct {
	cargo    *Cargo // a list may give the row to another item meanwhile
	from, at fyne.Position
	ghost    fyne.CanvasObject // nil while the drag may still be a click
}

// NewDragRow returns a row with no cargo.
func NewDragRow(icon, label string, onTap func()) *DragRow {
	r := &DragRow{}
	r.Icon, r.Label, r.OnTap, r.Style = icon, label, onTap, ListRow
	r.ExtendBaseWidget(r)
	return r
}

// Dragged implements fyne.Draggable.
func (r *DragRow) Dragged(e *fyne.DragEvent) {
	if r.drag == nil {
		r.drag = &rowDrag{cargo: r.Cargo, from: e.AbsolutePosition.Subtract(e.Dragged)}
	}
	d := r.drag
	d.at = e.AbsolutePosition
	if by := d.at.Subtract(d.from); d.ghost == nil && max(by.X, -by.X, by.Y, -by.Y) > slip {
		d.ghost = Card(Pad(10, 6, Row(8, Symbol(r.Icon, draw.Accent), NewText(r.Label, Body, draw.Ink, Natural))))
	}
	switch {
	case d.ghost == nil || d.cargo == nil:
	case d.cargo.Hover(d.at):
		Sink(d.ghost)
	default:
		Float(d.ghost, d.at.AddXY(-16, -14))
	}
}

// DragEnd implements fyne.Draggable. Fyne reports no tap once the pointer has moved two units.
func (r *DragRow) DragEnd() {
	d := r.drag
	switch r.drag = nil; {
	case d == nil:
	case d.ghost == nil:
		r.Tapped(nil)
	case d.cargo != nil:
		Sink(d.ghost)
		d.cargo.Drop(d.at)
	}
}
