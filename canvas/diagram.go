// Package canvas holds the one diagram widget behind every view.
package canvas

import (
	"image"

	"fyne.io/fyne/v2"
	fynecanvas "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/draw/raster"
)

const fitMargin = 28

// Diagram shows a scene, with an overlay for what changes often, and pans and zooms it.
// Call its methods on the window's goroutine.
type Diagram struct {
	widget.BaseWidget

	// On receives the pointer's gestures.
	On gesture.Handlers
	// OnKey receives keys pressed while the diagram has the focus.
	OnKey func(fyne.KeyName)
	// OnCamera is called after a pan or a zoom.
	OnCamera func()

	palette        func() *draw.Palette
	scene, overlay *draw.Scene
	hide           func(id string) bool
	camera         draw.Camera
	fitted         bool // it follows the scene and the size until the user takes over
	input          *input
	minimap        *minimap

	raster  *fynecanvas.Raster
	painter raster.Painter
	base    *image.RGBA // the scene alone, kept while only the overlay changes
	frame   *image.RGBA
	painted paintedState
}

type paintedState struct {
	camera  draw.Camera
	palette *draw.Palette
}

// New returns an empty diagram that asks for its palette at each frame.
func New(palette func() *draw.Palette) *Diagram {
	d := &Diagram{palette: palette, camera: draw.Camera{Zoom: 1}, fitted: true}
	d.raster = fynecanvas.NewRaster(d.paint)
	d.raster.ScaleMode = fynecanvas.ImageScalePixels
	d.input, d.minimap = newInput(d), newMinimap(d)
	d.ExtendBaseWidget(d)
	return d
}

// CreateRenderer implements fyne.Widget.
func (d *Diagram) CreateRenderer() fyne.WidgetRenderer { return renderer{d} }

// SetScene shows a scene. Items for which hide, if given, returns true are left out.
func (d *Diagram) SetScene(scene *draw.Scene, hide ...func(id string) bool) {
	d.scene, d.hide, d.painted = scene, nil, paintedState{}
	if len(hide) > 0 {
		d.hide = hide[0]
	}
	if d.fitted {
		d.Fit()
	}
	d.Refresh()
}

// SetOverlay shows a small scene on top, such as a selection or a moving token. Its items
// are hit first. Changing it does not paint the main scene again.
func (d *Diagram) SetOverlay(overlay *draw.Scene) {
	d.overlay = overlay
	d.raster.Refresh()
}

// Camera returns the current pan and zoom.
func (d *Diagram) Camera() draw.Camera { return d.camera }

// SetCamera pans and zooms, and stops the diagram from fitting itself.
func (d *Diagram) SetCamera(camera draw.Camera) {
	d.fitted = false
	d.look(camera)
}

// Fit shows the whole scene, and keeps doing so until the camera is set or moved.
func (d *Diagram) Fit() {
	d.fitted = true
	d.look(draw.Fit(d.scene.Bounds(), d.size(), fitMargin))
}

// Fitted reports whether the diagram is still fitting itself.
func (d *Diagram) Fitted() bool { return d.fitted }

// Zoom zooms about the middle.
func (d *Diagram) Zoom(factor float64) { d.SetCamera(d.camera.ZoomAt(d.size().Mul(0.5), factor)) }

// Reveal pans to an area of the scene unless it is already in view.
func (d *Diagram) Reveal(area draw.Rect) {
	if area != (draw.Rect{}) && !d.camera.Sees(d.size()).Holds(area) {
		d.centre(area.Center())
	}
}

func (d *Diagram) centre(on draw.Point) {
	d.SetCamera(draw.Camera{Origin: on.Sub(d.size().Mul(0.5 / d.camera.Zoom)), Zoom: d.camera.Zoom})
}

// PointerAt describes a position in the window, and reports whether it is over the diagram.
func (d *Diagram) PointerAt(absolute fyne.Position) (gesture.Pointer, bool) {
	p := d.pointer(absolute.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(d)))
	return p, draw.Enclose(draw.Point{}, d.size()).Contains(p.View)
}

func (d *Diagram) pointer(at fyne.Position) gesture.Pointer {
	view := point(at)
	p := gesture.Pointer{At: d.camera.ToScene(view), View: view}
	slack := 5 / d.camera.Zoom
	if p.Hit = d.overlay.Hit(p.At, slack); p.Hit == "" {
		p.Hit = d.scene.HitSeen(p.At, slack, d.camera.Zoom)
	}
	return p
}

func (d *Diagram) size() draw.Point { return sizeOf(d) }

func sizeOf(o fyne.CanvasObject) draw.Point {
	return draw.Pt(float64(o.Size().Width), float64(o.Size().Height))
}

func point(at fyne.Position) draw.Point { return draw.Pt(float64(at.X), float64(at.Y)) }

func (d *Diagram) look(camera draw.Camera) {
	d.camera = camera
	d.Refresh()
	if d.OnCamera != nil {
		d.OnCamera()
	}
}

func (d *Diagram) paint(w, h int) image.Image {
	if bounds := image.Rect(0, 0, max(1, w), max(1, h)); d.base == nil || d.base.Rect != bounds {
		d.base, d.frame, d.painted = image.NewRGBA(bounds), image.NewRGBA(bounds), paintedState{}
	}
	frame := raster.Frame{Camera: d.camera, Scale: float64(max(1, w)) / max(1, d.size().X), Palette: d.palette(), Grid: true, Hide: d.hide}
	if now := (paintedState{frame.Camera, frame.Palette}); now != d.painted {
		d.painter.Clear(d.base, frame)
		d.painter.Paint(d.base, d.scene, frame)
		d.painted = now
	}
	if len(d.overlay.Items()) == 0 {
		return d.base
	}
	copy(d.frame.Pix, d.base.Pix)
	frame.Hide = nil
	d.painter.Paint(d.frame, d.overlay, frame)
	return d.frame
}

type renderer struct{ d *Diagram }

func (r renderer) Destroy()                     {}
func (r renderer) MinSize() fyne.Size           { return fyne.NewSize(120, 80) }
func (r renderer) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{r.d.raster, r.d.input} }

func (r renderer) Refresh() {
	r.d.raster.Refresh()
	r.d.minimap.follow()
}

func (r renderer) Layout(size fyne.Size) {
	r.d.raster.Resize(size)
	r.d.input.Resize(size)
	if r.d.fitted {
		r.d.Fit()
	}
	r.d.minimap.follow()
}
