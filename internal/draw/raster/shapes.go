package raster

import (
	"image/color"
	"math"

	"millrace/internal/draw"
)

// box snaps to whole pixels, so that only its corners need smoothing.
func (s *surface) box(r draw.Rect, radius, pen float64, fill, stroke color.RGBA) {
	x0, y0 := round(r.X), round(r.Y)
	x1, y1 := max(x0+1, round(r.Right())), max(y0+1, round(r.Bottom()))
	edge := round(pen)
	if stroke.A == 0 {
		edge = 0
	}
	corner := min(round(radius), (x1-x0)/2, (y1-y0)/2)
	if corner < 2 {
		corner = 0
	}
	s.fill(x0+corner, y0, x1-corner, y0+corner, fill)
	s.fill(x0, y0+corner, x1, y1-corner, fill)
	s.fill(x0+corner, y1-corner, x1-corner, y1, fill)
	s.fill(x0+corner, y0, x1-corner, y0+edge, stroke)
	s.fill(x0+corner, y1-edge, x1-corner, y1, stroke)
	s.fill(x0, y0+corner, x0+edge, y1-corner, stroke)
	s.fill(x1-edge, y0+corner, x1, y1-corner, stroke)
	for j := range corner {
		for i := range corner {
			depth := float64(corner) - draw.Pt(float64(corner-i)-0.5, float64(corner-j)-0.5).Len()
			for _, at := range [4][2]int{{x0 + i, y0 + j}, {x1 - 1 - i, y0 + j}, {x0 + i, y1 - 1 - j}, {x1 - 1 - i, y1 - 1 - j}} {
				if at[0] >= 0 && at[0] < s.w && at[1] >= 0 && at[1] < s.h {
					s.shade(at[0], at[1], depth, float64(edge), fill, stroke)
				}
			}
		}
	}
}

// pixels returns the part of the image that a rectangle touches.
func (s *surface) pixels(r draw.Rect) (x0, y0, x1, y1 int) {
	return max(0, floor(r.X)), max(0, floor(r.Y)), min(s.w, floor(r.Right())+1), min(s.h, floor(r.Bottom())+1)
}

func (s *surface) ellipse(r draw.Rect, pen float64, fill, stroke color.RGBA) {
	c, a, b := r.Center(), r.W/2, r.H/2
	x0, y0, x1, y1 := s.pixels(r)
	for y := y0; y < y1; y++ {
		v := (float64(y) + 0.5 - c.Y) / b
		for x := x0; x < x1; x++ {
			// The implicit function over its gradient is close to the distance near the edge.
			u := (float64(x) + 0.5 - c.X) / a
			k, slope := math.Sqrt(u*u+v*v), math.Sqrt(u*u/(a*a)+v*v/(b*b))
			depth := min(a, b)
			if slope > 0 {
				depth = k * (1 - k) / slope
			}
			s.shade(x, y, depth, pen, fill, stroke)
		}
	}
}

func (s *surface) cylinder(r draw.Rect, lid, pen float64, fill, stroke color.RGBA) {
	x0, x1, edge := round(r.X), round(r.Right()), round(pen)
	top, bottom := round(r.Y+lid), round(r.Bottom()-lid)
	s.ellipse(draw.XYWH(float64(x0), float64(bottom)-lid, float64(x1-x0), 2*lid), pen, fill, stroke)
	s.fill(x0, top, x1, bottom, fill)
	s.fill(x0, top, x0+edge, bottom, stroke)
	s.fill(x1-edge, top, x1, bottom, stroke)
	s.ellipse(draw.XYWH(float64(x0), float64(top)-lid, float64(x1-x0), 2*lid), pen, fill, stroke)
}

// convex paints a convex polygon of up to four corners, given clockwise.
func (s *surface) convex(corners []draw.Point, pen float64, fill, stroke color.RGBA) {
	var inward [4]draw.Point
	for i, a := range corners {
		d := corners[(i+1)%len(corners)].Sub(a).Unit()
		inward[i] = draw.Pt(-d.Y, d.X)
	}
	x0, y0, x1, y1 := s.pixels(draw.Enclose(corners...))
	for y := y0; y < y1; y++ {
		for x := x0; x < x1; x++ {
			depth := math.MaxFloat64
			for i, a := range corners {
				if d := (float64(x)+0.5-a.X)*inward[i].X + (float64(y)+0.5-a.Y)*inward[i].Y; d < depth {
					depth = d
				}
			}
			s.shade(x, y, depth, pen, fill, stroke)
		}
	}
}

// segment paints a stroke with round ends, visiting only the pixels beside it.
func (s *surface) segment(a, b draw.Point, pen float64, c color.RGBA) {
	from, to, ok := s.clip(a, b, pen+1)
	if !ok || c.A == 0 {
		return
	}
	a, b = a.Lerp(b, from), a.Lerp(b, to)
	reach, d := pen/2+0.5, b.Sub(a)
	box := draw.Enclose(a, b)
	x0, y0, x1, y1 := s.pixels(box.Grow(reach))
	for y := y0; y < y1; y++ {
		cy, left, right := float64(y)+0.5, x0, x1
		if math.Abs(d.Y) > 1 {
			mid, spread := a.X+(cy-a.Y)*d.X/d.Y, reach*d.Len()/math.Abs(d.Y)
			left, right = max(x0, floor(mid-spread)), min(x1, floor(mid+spread)+1)
		}
		for x := left; x < right; x++ {
			if cx := float64(x) + 0.5; d.Y == 0 && cx > box.X && cx < box.Right() {
				s.cover(x, y, c, reach-math.Abs(cy-a.Y))
			} else {
				s.cover(x, y, c, reach-draw.Pt(cx, cy).SegmentDistance(a, b))
			}
		}
	}
}

// hairline is the cheap, faint line of a diagram seen from far away.
func (s *surface) hairline(a, b draw.Point, c color.RGBA, alpha int) {
	if y := floor(a.Y); y == floor(b.Y) { // most are level
		for x, end := max(0, round(min(a.X, b.X))), min(s.w, round(max(a.X, b.X))); x < end && y >= 0 && y < s.h && c.A != 0; x++ {
			s.mix(x, y, c, alpha)
		}
		return
	}
	from, to, ok := s.clip(a, b, 0)
	if !ok || c.A == 0 {
		return
	}
	a, b = a.Lerp(b, from), a.Lerp(b, to)
	steps := round(max(math.Abs(b.X-a.X), math.Abs(b.Y-a.Y)))
	step := b.Sub(a).Mul(1 / float64(max(1, steps)))
	for range steps {
		if x, y := int(a.X), int(a.Y); x >= 0 && x < s.w && y >= 0 && y < s.h {
			s.mix(x, y, c, alpha)
		}
		a = a.Add(step)
	}
}
