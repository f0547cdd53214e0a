package raster

import (
	"encoding/binary"
	"image/color"
	"math"

	"millrace/internal/draw"
)

// surface is an opaque image. Everything here is in device pixels and clips itself.
type surface struct {
	pix          []byte
	stride, w, h int
}

func round(v float64) int { return floor(v + 0.5) }
func floor(v float64) int { return int(math.Floor(v)) }

// fill paints the pixels from (x0, y0) up to but not including (x1, y1).
func (s *surface) fill(x0, y0, x1, y1 int, c color.RGBA) {
	x0, y0, x1, y1 = max(0, x0), max(0, y0), min(s.w, x1), min(s.h, y1)
	if c.A == 0 || x0 >= x1 || y0 >= y1 {
		return
	}
	packed := uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | 0xff<<24
	first := s.pix[y0*s.stride+4*x0 : y0*s.stride+4*x1]
	for i := 0; i < len(first); i += 4 {
		binary.LittleEndian.PutUint32(first[i:], packed)
	}
	for y := y0 + 1; y < y1; y++ {
		copy(s.pix[y*s.stride+4*x0:], first)
	}
}

// mix covers a pixel, which must be inside the image, by alpha parts in 256.
func (s *surface) mix(x, y int, c color.RGBA, alpha int) {
	p := s.pix[y*s.stride+4*x:][:3]
	p[0] += uint8((int(c.R) - int(p[0])) * alpha >> 8)
	p[1] += uint8((int(c.G) - int(p[1])) * alpha >> 8)
	p[2] += uint8((int(c.B) - int(p[2])) * alpha >> 8)
}

func (s *surface) cover(x, y int, c color.RGBA, coverage float64) {
	if coverage >= 1 {
		s.mix(x, y, c, 256)
	} else if coverage > 0 {
		s.mix(x, y, c, int(coverage*256))
	}
}

// shade paints a pixel whose centre lies depth inside a shape. The stroke lies inside the edge.
func (s *surface) shade(x, y int, depth, pen float64, fill, stroke color.RGBA) {
	if depth <= -0.5 {
		return
	}
	if stroke.A == 0 {
		if fill.A != 0 {
			s.cover(x, y, fill, depth+0.5)
		}
		return
	}
	if fill.A == 0 {
		s.cover(x, y, stroke, min(depth+0.5, pen-depth+0.5))
		return
	}
	s.cover(x, y, stroke, depth+0.5)
	s.cover(x, y, fill, depth-pen+0.5)
}

// clip returns the fractions of ab between which it is within margin of the image.
func (s *surface) clip(a, b draw.Point, margin float64) (from, to float64, ok bool) {
	from, to = 0, 1
	for _, axis := range [2][3]float64{{a.X, b.X - a.X, float64(s.w)}, {a.Y, b.Y - a.Y, float64(s.h)}} {
		start, step, size := axis[0], axis[1], axis[2]
		if step == 0 {
			if start < -margin || start > size+margin {
				return 0, 0, false
			}
			continue
		}
		t0, t1 := (-margin-start)/step, (size+margin-start)/step
		from, to = max(from, min(t0, t1)), min(to, max(t0, t1))
	}
	return from, to, from <= to
}
