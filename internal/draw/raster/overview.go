package raster

import (
	"image"

	"millrace/internal/draw"
)

// Overview paints a minimap, and keeps the scene's picture while only the view moves. The zero value is ready.
type Overview struct {
	painter      Painter
	plain, frame *image.RGBA
	scene        *draw.Scene
	palette      *draw.Palette
}

// OverviewCamera is how an overview of the given size sees a scene.
func OverviewCamera(scene *draw.Scene, size draw.Point) draw.Camera {
	const margin, nearest = 7, 0.15
	all := scene.Bounds()
	zoom := min(nearest, max(1, size.X-2*margin)/max(1, all.W), max(1, size.Y-2*margin)/max(1, all.H))
	return draw.Camera{Origin: all.Center().Sub(size.Mul(0.5 / zoom)), Zoom: zoom}
}

// Paint returns a card of the given pixels and size in viewport units, with the area seen marked on it.
// The image is valid until the next call.
func (o *Overview) Paint(pixels image.Point, size draw.Point, scene *draw.Scene, seen draw.Rect, palette *draw.Palette) *image.RGBA {
	const radius, smallestMark = 8, 6
	bounds := image.Rect(0, 0, max(1, pixels.X), max(1, pixels.Y))
	p, card := &o.painter, draw.XYWH(0, 0, float64(bounds.Dx()), float64(bounds.Dy()))
	f := Frame{Camera: OverviewCamera(scene, size), Scale: card.W / max(1, size.X), Palette: palette}
	if o.plain == nil || o.plain.Rect != bounds || o.scene != scene || o.palette != palette {
		o.plain, o.frame, o.scene, o.palette = image.NewRGBA(bounds), image.NewRGBA(bounds), scene, palette
		p.Clear(o.plain, f)
		p.box(card, radius*f.Scale, f.Scale, palette[draw.Surface], palette[draw.Hairline])
		p.Paint(o.plain, scene, f)
	}
	copy(o.frame.Pix, o.plain.Pix)
	p.begin(o.frame, f)
	// The mark stays on the card, so that a view that has strayed from the scene can be found and brought back.
	room, least := card.Grow(-3*f.Scale), smallestMark*f.Scale
	middle := p.camera.ToView(seen.Center())
	want := draw.Around(middle, max(least, seen.W*p.camera.Zoom), max(least, seen.H*p.camera.Zoom))
	mark := draw.Enclose(
		draw.Pt(max(room.X, min(room.Right()-least, want.X)), max(room.Y, min(room.Bottom()-least, want.Y))),
		draw.Pt(min(room.Right(), max(room.X+least, want.Right())), min(room.Bottom(), max(room.Y+least, want.Bottom()))))
	x0, y0, x1, y1 := p.pixels(mark.Grow(-1))
	for y := y0; y < y1; y++ {
		for x := x0; x < x1; x++ {
			p.mix(x, y, palette[draw.Accent], 24)
		}
	}
	p.box(mark, 3*f.Scale, f.Scale, palette[draw.None], palette[draw.Accent])
	return o.frame
}
