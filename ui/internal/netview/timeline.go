package netview

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/ui/internal/look"
)

const timelineHeight, knobSize = 16, 12

// timeline is a slider over the steps of a branch. Fyne's own is twice as high, and the net needs the room.
type timeline struct {
	widget.BaseWidget
	step, steps int
	onJump      func(step int)
}

func newTimeline(onJump func(step int)) *timeline {
	t := &timeline{onJump: onJump}
	t.ExtendBaseWidget(t)
	return t
}

func (t *timeline) set(step, steps int) {
	if step != t.step || steps != t.steps {
		t.step, t.steps = step, steps
		t.Refresh()
	}
}

func (t *timeline) Tapped(e *fyne.PointEvent) {
	part := float64((e.Position.X - knobSize/2) / max(1, t.Size().Width-knobSize))
	if step := int(math.Round(max(0, min(part, 1)) * float64(t.steps))); step != t.step {
		t.onJump(step)
	}
}

func (t *timeline) Dragged(e *fyne.DragEvent) { t.Tapped(&e.PointEvent) }

func (t *timeline) DragEnd() {}

func (t *timeline) CreateRenderer() fyne.WidgetRenderer {
	return &timelineRenderer{t, look.NewFill(draw.Hairline, draw.None, 2), look.NewFill(draw.Accent, draw.None, 2), look.NewFill(draw.Border, draw.None, knobSize/2)}
}

type timelineRenderer struct {
	timeline          *timeline
	track, done, knob *look.Fill
}

func (r *timelineRenderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{r.track, r.done, r.knob}
}
func (r *timelineRenderer) MinSize() fyne.Size { return fyne.NewSize(60, timelineHeight) }
func (r *timelineRenderer) Destroy()           {}

func (r *timelineRenderer) Layout(size fyne.Size) {
	const thickness = 4
	x := float32(int((size.Width - knobSize) * float32(r.timeline.step) / float32(max(1, r.timeline.steps))))
	r.track.Move(fyne.NewPos(0, (size.Height-thickness)/2))
	r.track.Resize(fyne.NewSize(size.Width, thickness))
	r.done.Move(r.track.Position())
	r.done.Resize(fyne.NewSize(x+thickness, thickness))
	r.knob.Move(fyne.NewPos(x, (size.Height-knobSize)/2))
	r.knob.Resize(fyne.NewSquareSize(knobSize))
}

func (r *timelineRenderer) Refresh() {
	if r.knob.Color, r.done.Color = draw.Accent, draw.Accent; r.timeline.steps == 0 {
		r.knob.Color, r.done.Color = draw.Border, draw.None
	}
	r.Layout(r.timeline.Size())
	for _, part := range r.Objects() {
		part.Refresh()
	}
}
