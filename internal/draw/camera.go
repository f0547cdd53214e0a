package draw

// The limits of Camera.Zoom.
const (
	MinZoom = 0.004
	MaxZoom = 4.0
)

// Camera maps a scene to a viewport.
type Camera struct {
	Origin Point // the scene point at the viewport's top left
	Zoom   float64
}

// ToScene maps a viewport point to the scene.
func (c Camera) ToScene(p Point) Point { return c.Origin.Add(p.Mul(1 / c.Zoom)) }

// ToView maps a scene point to the viewport.
func (c Camera) ToView(p Point) Point { return p.Sub(c.Origin).Mul(c.Zoom) }

// Sees returns the part of the scene in a viewport of the given size.
func (c Camera) Sees(size Point) Rect { return Enclose(c.Origin, c.ToScene(size)) }

// Pan moves the scene by an offset in the viewport.
func (c Camera) Pan(by Point) Camera { return Camera{c.Origin.Sub(by.Mul(1 / c.Zoom)), c.Zoom} }

// ZoomAt zooms by a factor and keeps what is under the viewport point p in place.
func (c Camera) ZoomAt(p Point, factor float64) Camera {
	zoom := min(MaxZoom, max(MinZoom, c.Zoom*factor))
	return Camera{c.ToScene(p).Sub(p.Mul(1 / zoom)), zoom}
}

// Fit returns the camera that centres the area in a viewport, at no more than life size.
func Fit(area Rect, size Point, margin float64) Camera {
	zoom := max(MinZoom, min(1, (size.X-2*margin)/max(1, area.W), (size.Y-2*margin)/max(1, area.H)))
	return Camera{area.Center().Sub(size.Mul(0.5 / zoom)), zoom}
}
