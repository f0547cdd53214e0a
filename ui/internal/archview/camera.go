package archview

import (
	"millrace/internal/archgraph"
	"millrace/internal/draw"
	"millrace/internal/views/architecture"
)

const (
	readable = 0.6  // the least zoom at which a picture is shown whole
	near     = 0.85 // the zoom at which a part of one is shown
	margin   = 20

	cornerWidth, cornerHeight = 155, 140 // what the minimap and the zoom buttons cover
)

func (v *view) size() draw.Point {
	size := v.diagram.Size()
	return draw.Pt(float64(size.Width), float64(size.Height))
}

// anchor returns where the selection is in the view, if it can be seen.
func (v *view) anchor() (draw.Point, bool) {
	if v.picture == nil {
		return draw.Point{}, false
	}
	at, shown := v.picture.Anchor(v.focus())
	camera := v.diagram.Camera()
	return camera.ToView(at), shown && camera.Sees(v.size()).Holds(draw.Around(at, 0, 0))
}

// keepInPlace puts the focus where it was in the view, at a zoom that can be read. It gives way only as far as
// it must to show the whole of the module.
func (v *view) keepInPlace(focus architecture.Focus, at draw.Point, zoom float64) {
	zoom = min(max(zoom, near), 1.25)
	anchor, _ := v.picture.Anchor(focus)
	origin, seen, frame := anchor.Sub(at.Mul(1/zoom)), v.size().Mul(1/zoom), v.picture.Bounds(focus.Module).Grow(margin/2)
	if frame.W <= seen.X {
		origin.X = max(min(origin.X, frame.X), frame.Right()-seen.X)
	}
	if frame.H <= seen.Y {
		origin.Y = max(min(origin.Y, frame.Y), frame.Bottom()-seen.Y)
	}
	camera := draw.Camera{Origin: origin, Zoom: zoom}
	if !camera.Sees(v.size()).Holds(v.scene.Bounds()) { // the minimap shows
		camera.Origin = clearOfCorner(origin, seen.Sub(draw.Pt(cornerWidth, cornerHeight).Mul(1/zoom)), frame)
	}
	v.diagram.SetCamera(camera)
}

// clearOfCorner moves a camera's origin the shorter way that brings a frame out from under the minimap, if either way
// keeps it whole. The minimap's corner starts at free, counted from the origin.
func clearOfCorner(origin, free draw.Point, frame draw.Rect) draw.Point {
	across, down := frame.Right()-origin.X-free.X, frame.Bottom()-origin.Y-free.Y
	switch {
	case across <= 0 || down <= 0:
	case frame.H <= free.Y && (down < across || frame.W > free.X):
		origin.Y += down
	case frame.W <= free.X:
		origin.X += across
	}
	return origin
}

// aim shows the whole picture if its words can then be read. Otherwise it starts at the chosen module, or on the left.
func (v *view) aim(chosen draw.Rect) {
	const overview = 0.3 // closed modules still give the shape of the design
	if v.diagram.Fit(); v.diagram.Camera().Zoom >= readable || v.picture.Graph.Level == archgraph.ActivityLevel && v.diagram.Camera().Zoom >= overview {
		return
	}
	all, seen := v.scene.Bounds().Grow(margin), v.size().Mul(1/near)
	if chosen == (draw.Rect{}) {
		chosen = v.picture.Start()
	}
	within := func(centre, extent, low, high float64) float64 {
		if high-low <= extent {
			return (low + high - extent) / 2
		}
		return min(max(centre-extent/2, low), high-extent)
	}
	v.diagram.SetCamera(draw.Camera{Zoom: near, Origin: draw.Pt(
		within(chosen.Center().X, seen.X, all.X, all.Right()),
		min(within(chosen.Center().Y, seen.Y, all.Y, all.Bottom()), chosen.Y-margin))})
}

// name keeps the modules' names readable however far the view is zoomed out.
func (v *view) name() {
	if zoom := v.diagram.Camera().Zoom; v.picture != nil && zoom != v.named {
		v.named = zoom
		v.diagram.SetOverlay(v.picture.Names(zoom))
	}
}
