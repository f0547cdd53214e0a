package designview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"millrace/internal/draw"
	"millrace/internal/views/design/editor"
	"millrace/ui/internal/look"
	"millrace/ui/internal/palette"
)

// AskKind opens the chooser.
func (v *view) AskKind(question editor.KindQuestion) {
	v.diagram.Focus()
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(v.diagram).Add(v.position(question.At))
	if v.editor.InProcess() {
		palette.Choose(question, v.shell.Window.Canvas(), at)
	} else {
		palette.ChooseStep(v.shell, question, v.shell.Window.Canvas(), at)
	}
}

// field is text being typed over the drawing. Enter or leaving it keeps the text, and Esc drops it.
type field struct {
	look.OpenedEntry
	view     *view
	question editor.TextQuestion
	frame    fyne.CanvasObject
	opening  bool // the event that opened it is still being handled
}

// AskText opens a field over the drawing.
func (v *view) AskText(question editor.TextQuestion) {
	v.closeField(true)
	v.holdCamera()
	v.Reveal(question.Over)
	f := &field{view: v, question: question, opening: true}
	f.ExtendBaseWidget(f)
	f.PlaceHolder = question.Hint
	if f.MultiLine, f.Wrapping = question.Multiline, fyne.TextWrap(fyne.TextTruncateClip); f.MultiLine {
		f.Wrapping, f.PlaceHolder = fyne.TextWrapWord, "Write a note. Shift+Enter starts a new line."
	}
	f.SetText(question.Text)
	f.frame = container.NewStack(look.NewFill(draw.Surface, draw.None, 6), look.Field(f))
	v.field = f
	v.typing.Add(f.frame)
	v.placeField()
	v.advise()
	v.shell.Window.Canvas().Focus(f)
	f.TypedShortcut(&fyne.ShortcutSelectAll{})
	fyne.Do(func() { // Fyne clears the focus after a release of the mouse, which may be what asked
		if f.opening = false; v.field == f {
			v.shell.Window.Canvas().Focus(f)
		}
	})
}

func (v *view) placeField() {
	f := v.field
	if f == nil {
		return
	}
	over, room := f.question.Over, v.diagram.Size()
	size := fyne.NewSize(max(150, min(300, float32(over.W*v.diagram.Camera().Zoom)+24)), f.frame.MinSize().Height)
	if f.MultiLine {
		size = fyne.NewSize(250, max(96, min(room.Height, float32(over.H)+30)))
	}
	at := v.position(over.Center()).SubtractXY(size.Width/2, size.Height/2)
	if !f.MultiLine && float32(over.W*v.diagram.Camera().Zoom) > size.Width {
		at.X = v.position(over.Min()).X - 8
	}
	f.frame.Resize(size)
	f.frame.Move(fyne.NewPos(max(0, min(at.X, room.Width-size.Width)), max(0, min(at.Y, room.Height-size.Height))))
}

// FinishTyping implements shell.Drawing.
func (v *view) FinishTyping() {
	if v.field != nil {
		v.closeField(true)
		v.diagram.Focus()
	}
}

func (v *view) closeField(keep bool) {
	f := v.field
	if f == nil {
		return
	}
	v.field = nil
	v.typing.RemoveAll()
	v.typing.Refresh()
	if keep {
		f.question.Answer(f.Text)
	}
	v.advise()
}

// KeepsOwnUndo implements shell.Scratch.
func (*field) KeepsOwnUndo() {}

func (*field) AcceptsTab() bool { return false }

func (f *field) FocusLost() {
	f.Entry.FocusLost()
	// The field's own menu takes the focus for a moment.
	if f.view.field == f && !f.opening && f.view.shell.Window.Canvas().Overlays().Top() == nil {
		f.view.closeField(true)
	}
}

func (f *field) TypedKey(e *fyne.KeyEvent) {
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	newLine := f.MultiLine && ok && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0
	if enter := e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter; enter && !newLine || e.Name == fyne.KeyEscape {
		f.view.closeField(enter)
		f.view.diagram.Focus()
		return
	}
	f.OpenedEntry.TypedKey(e)
}
