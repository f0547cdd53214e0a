package raster

import (
	"image"
	"image/color"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
)

const (
	subpixels    = 3       // positions of a glyph within a pixel
	maskBudget   = 4 << 20 // bytes; zooming would otherwise keep every size ever seen
	maskOverhead = 160
)

type glyphKey struct {
	face          *font.Face
	id            font.GID
	size, shifted int32 // in quarter pixels; in subpixels
}

type iconKey struct {
	name string
	size int
}

type maskCache struct {
	glyphs map[glyphKey]*image.Alpha
	icons  map[iconKey]*image.Alpha
	bytes  int
	filler vector.Rasterizer
}

func (c *maskCache) makeRoom(mask *image.Alpha) {
	if c.glyphs == nil || c.bytes > maskBudget {
		c.glyphs, c.icons, c.bytes = map[glyphKey]*image.Alpha{}, map[iconKey]*image.Alpha{}, 0
	}
	c.bytes += len(mask.Pix) + maskOverhead
}

func (p *Painter) text(it *draw.Item, r draw.Rect, c color.RGBA) {
	run := typeset.Shape(it.Text, it.Font.Bold)
	size := it.Font.Size * p.camera.Zoom
	left := r.X + (r.W-run.Width*size)*float64(it.Align)/2
	baseline := p.camera.ToView(draw.Pt(0, it.Baseline())).Y
	if size < smallestText { // a faint bar says that there is something to read from nearer
		p.hairline(draw.Pt(left, baseline-size/3), draw.Pt(left+run.Width*size, baseline-size/3), c, 70)
		return
	}
	for _, g := range run.Glyphs {
		x := left + float64(g.X)*size
		if x < -2*size || x > float64(p.w)+size {
			continue
		}
		key := glyphKey{g.Face, g.ID, int32(round(size * 4)), int32((x - math.Floor(x)) * subpixels)}
		mask := p.masks.glyphs[key]
		if mask == nil {
			mask = p.masks.fillGlyph(g, key)
			p.masks.makeRoom(mask)
			p.masks.glyphs[key] = mask
		}
		p.stamp(mask, floor(x), round(baseline+float64(g.Y)*size), c)
	}
}

// fillGlyph returns a mask whose coordinates are relative to the glyph's origin.
func (c *maskCache) fillGlyph(g typeset.Glyph, key glyphKey) *image.Alpha {
	segments, unitsPerEm := typeset.Outline(g)
	k, shift := float32(key.size)/4/unitsPerEm, float32(key.shifted)/subpixels
	var box image.Rectangle
	for i := range segments {
		for _, q := range segments[i].ArgsSlice() {
			x, y := floor(float64(q.X*k+shift)), floor(float64(-q.Y*k))
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	mask := image.NewAlpha(box)
	if box.Empty() {
		return mask
	}
	f := &c.filler
	f.Reset(box.Dx(), box.Dy())
	for i, s := range segments {
		var x, y [3]float32
		for n, q := range s.Args {
			x[n], y[n] = q.X*k+shift-float32(box.Min.X), -q.Y*k-float32(box.Min.Y)
		}
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			if i > 0 {
				f.ClosePath()
			}
			f.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			f.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			f.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			f.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	f.ClosePath()
	f.Draw(mask, box, image.Opaque, image.Point{})
	return mask
}

func (p *Painter) icon(name string, r draw.Rect, c color.RGBA) {
	key := iconKey{name, round(r.W)}
	mask := p.masks.icons[key]
	if mask == nil {
		mask = strokeIcon(key)
		p.masks.makeRoom(mask)
		p.masks.icons[key] = mask
	}
	p.stamp(mask, round(r.X), round(r.Y), c)
}

func strokeIcon(key iconKey) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, key.size, key.size))
	area := surface{w: key.size, h: key.size}
	k := float64(key.size) / draw.IconGrid
	reach := draw.IconPen*k/2 + 0.5
	for _, stroke := range draw.IconStrokes(key.name) {
		for i := 1; i < len(stroke); i++ {
			a, b := stroke[i-1].Mul(k), stroke[i].Mul(k)
			x0, y0, x1, y1 := area.pixels(draw.Enclose(a, b).Grow(reach))
			for y := y0; y < y1; y++ {
				for x := x0; x < x1; x++ {
					coverage := min(1, max(0, reach-draw.Pt(float64(x)+0.5, float64(y)+0.5).SegmentDistance(a, b)))
					mask.Pix[y*mask.Stride+x] = max(mask.Pix[y*mask.Stride+x], uint8(coverage*255))
				}
			}
		}
	}
	return mask
}

func (s *surface) stamp(mask *image.Alpha, atX, atY int, c color.RGBA) {
	box := mask.Rect.Add(image.Pt(atX, atY)).Intersect(image.Rect(0, 0, s.w, s.h))
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for i, alpha := range mask.Pix[mask.PixOffset(box.Min.X-atX, y-atY):][:box.Dx()] {
			if alpha != 0 {
				s.mix(box.Min.X+i, y, c, int(alpha)+1)
			}
		}
	}
}
