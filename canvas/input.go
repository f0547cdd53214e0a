package canvas

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
)

// input is the clear pane over a Diagram that feeds Fyne's events to the gesture machine.
type input struct {
	widget.BaseWidget
	diagram *Diagram
	machine gesture.Machine
	at      fyne.Position
	down    bool
	overID  bool
}

func newInput(d *Diagram) *input {
	in := &input{diagram: d}
	in.machine.Pan = func(by draw.Point) { d.SetCamera(d.camera.Pan(by)) }
	in.ExtendBaseWidget(in)
	return in
}

// Focus gives the diagram the keyboard.
func (d *Diagram) Focus() {
	if c := fyne.CurrentApp().Driver().CanvasForObject(d); c != nil {
		c.Focus(d.input)
	}
}

func (in *input) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout())
}

func held(modifier fyne.KeyModifier) bool {
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	return ok && driver.CurrentKeyModifiers()&modifier != 0
}

func (in *input) pointer(at fyne.Position) gesture.Pointer {
	in.at, in.machine.Handlers = at, in.diagram.On
	p := in.diagram.pointer(at)
	p.Shift, in.overID = held(fyne.KeyModifierShift), p.Hit != ""
	return p
}

func (in *input) MouseDown(e *desktop.MouseEvent) {
	in.diagram.Focus()
	button := gesture.Primary
	switch e.Button {
	case desktop.MouseButtonSecondary:
		button = gesture.Secondary
	case desktop.MouseButtonTertiary:
		button = gesture.Middle
	}
	in.down = true
	in.machine.Down(in.pointer(e.Position), button)
}

func (in *input) MouseUp(e *desktop.MouseEvent) { in.release(e.Position) }

// DragEnd is all that arrives when the button comes up outside the diagram.
func (in *input) DragEnd() { in.release(in.at) }

func (in *input) release(at fyne.Position) {
	if in.down {
		in.down = false
		in.machine.Up(in.pointer(at), time.Now())
	}
}

func (in *input) Dragged(e *fyne.DragEvent) {
	origin := fyne.CurrentApp().Driver().AbsolutePositionForObject(in)
	in.machine.Move(in.pointer(e.AbsolutePosition.Subtract(origin)))
}

func (in *input) MouseIn(e *desktop.MouseEvent)    { in.MouseMoved(e) }
func (in *input) MouseMoved(e *desktop.MouseEvent) { in.machine.Move(in.pointer(e.Position)) }

func (in *input) MouseOut() {
	if hover := in.diagram.On.Hover; hover != nil && !in.down {
		hover(gesture.Pointer{At: draw.Pt(math.MaxFloat32, math.MaxFloat32)})
	}
}

func (in *input) Cursor() desktop.Cursor {
	if in.overID {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}

// Scrolled pans, sideways with Shift. With Ctrl or Cmd it zooms about the pointer.
func (in *input) Scrolled(e *fyne.ScrollEvent) {
	const panRate, zoomRate, mostPan, mostZoom = 2, 1.0 / 180, 400, 0.4
	limit := func(v, most float64) float64 { return max(-most, min(most, v)) } // Fyne multiplies a quick flick by 125
	d, by := in.diagram, draw.Pt(limit(float64(e.Scrolled.DX)*panRate, mostPan), limit(float64(e.Scrolled.DY)*panRate, mostPan))
	switch {
	case held(fyne.KeyModifierControl | fyne.KeyModifierSuper):
		d.SetCamera(d.camera.ZoomAt(point(e.Position), math.Exp(limit(float64(e.Scrolled.DY)*zoomRate, mostZoom))))
	case held(fyne.KeyModifierShift) && by.X == 0:
		d.SetCamera(d.camera.Pan(draw.Pt(by.Y, 0)))
	default:
		d.SetCamera(d.camera.Pan(by))
	}
	in.machine.Move(in.pointer(e.Position)) // something else is under the pointer now
}

func (in *input) FocusGained()   {}
func (in *input) FocusLost()     {}
func (in *input) TypedRune(rune) {}

func (in *input) TypedKey(e *fyne.KeyEvent) {
	if e.Name == fyne.KeyEscape && in.machine.Cancel() {
		return
	}
	if in.diagram.OnKey != nil {
		in.diagram.OnKey(e.Name)
	}
}
