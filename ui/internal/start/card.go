package start

import (
	"context"
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"millrace/assets"
	"millrace/internal/draw"
	"millrace/internal/draw/raster"
	"millrace/internal/edit"
	"millrace/internal/views/design"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const thumbnailHeight = 72

// card is an example with a small picture of its events diagram, or else of its largest process.
type card struct {
	widget.BaseWidget
	example   assets.Example
	open      func()
	back      *look.Fill
	thumbnail *canvas.Raster
	scene     *draw.Scene
	drawer    shell.Worker
}

func newCard(example assets.Example, open func()) *card {
	c := &card{example: example, open: open, back: look.NewFill(draw.Surface, draw.Hairline, 10)}
	c.thumbnail = canvas.NewRaster(c.paint)
	c.thumbnail.ScaleMode = canvas.ImageScalePixels
	c.ExtendBaseWidget(c)
	return c
}

func (c *card) drawOnce() {
	if c.scene != nil || c.drawer.Busy() {
		return
	}
	c.drawer.Start(func(ctx context.Context) func() {
		scenario := model.Parse("", assets.ExampleSource(c.example.Name))
		drawing := design.Read(scenario, pictured(scenario), false)
		if drawing.Place(ctx, nil) != nil {
			return nil
		}
		scene, err := drawing.Scene(ctx, design.Marks{})
		if err != nil {
			return nil
		}
		return func() {
			c.scene = outline(scene)
			c.thumbnail.Refresh()
		}
	})
}

func pictured(s *model.Scenario) string {
	if edit.HasEvents(s) {
		return edit.EventSheet
	}
	return slices.MaxFunc(edit.Keys(edit.Get(s, "processes")), func(a, b string) int {
		return len(edit.Keys(edit.Tasks(s, a))) - len(edit.Keys(edit.Tasks(s, b)))
	})
}

// outline keeps the shapes and arrows of a drawing, in strokes that still show when it is small.
func outline(scene *draw.Scene) *draw.Scene {
	small := &draw.Scene{}
	for _, item := range scene.Items() {
		switch {
		case item.Shape == draw.Text, item.Shape == draw.Icon, item.Fill == draw.None && item.Stroke == draw.None:
			continue
		case item.Stroke != draw.None && (item.Shape == draw.Box || item.Shape == draw.Diamond):
			item.Fill, item.Stroke = draw.AccentSoft, draw.Accent
		}
		item.Width, item.MinZoom = 4, 0
		small.Add(item)
	}
	return small
}

func (c *card) paint(w, h int) image.Image {
	const margin, largest = 6, 0.3
	picture, size := image.NewRGBA(image.Rect(0, 0, max(1, w), max(1, h))), c.thumbnail.Size()
	view := draw.Pt(float64(max(1, size.Width)), float64(max(1, size.Height)))
	frame := raster.Frame{Camera: draw.Fit(c.scene.Bounds(), view, margin), Scale: float64(max(1, w)) / view.X, Palette: look.Palette()}
	frame.Camera = frame.Camera.ZoomAt(view.Mul(0.5), min(1, largest/frame.Camera.Zoom))
	var painter raster.Painter
	painter.Clear(picture, frame)
	painter.Paint(picture, c.scene, frame)
	return picture
}

func (c *card) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(c.back, look.Pad(8, 8, look.Column(10,
		look.Sized(0, thumbnailHeight, c.thumbnail),
		look.Pad(6, 0, look.Column(4,
			look.NewText(c.example.Title, look.Bold, draw.Ink, look.Elided),
			look.NewText(c.example.Summary, look.Body, draw.Muted, look.Wrapped)))))))
}

func (c *card) light(border draw.Color) {
	c.back.Border = border
	c.back.Refresh()
}

func (c *card) Tapped(*fyne.PointEvent)        { c.open() }
func (c *card) Cursor() desktop.Cursor         { return desktop.PointerCursor }
func (c *card) MouseIn(*desktop.MouseEvent)    { c.light(draw.Accent) }
func (c *card) MouseMoved(*desktop.MouseEvent) {}
func (c *card) MouseOut()                      { c.light(draw.Hairline) }
func (c *card) FocusGained()                   { c.light(draw.Accent) }
func (c *card) FocusLost()                     { c.light(draw.Hairline) }
func (c *card) TypedRune(rune)                 {}

func (c *card) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyReturn || key.Name == fyne.KeySpace {
		c.open()
	}
}
