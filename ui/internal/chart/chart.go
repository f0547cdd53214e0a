// Package chart draws a small series of values, one for each run.
package chart

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/ui/internal/look"
)

// Point is one value. A Missing one leaves a gap, and a Bad one is red.
type Point struct {
	Value        float64
	Missing, Bad bool
	Tip          string
}

// Series is what a chart shows.
type Series struct {
	Points    []Point
	Low, High *float64             // the range that is expected; either may be nil
	Bars      bool                 // from zero, in place of a line
	Marked    int                  // the point that stands out, from 1; 0 for none
	Format    func(float64) string // labels the scale; nil makes a bare sparkline
}

// Chart shows a series, and a point's tip while the pointer is on it.
type Chart struct {
	Sketch
	// OnPoint, if set, is called with the index of the point that was clicked.
	OnPoint func(i int)

	series     Series
	left, slot float32 // where the points begin, and the width of each
	hovered    int     // from 1
}

// New returns an empty chart.
func New() *Chart {
	c := &Chart{}
	c.Least, c.Paint = fyne.NewSize(40, 18), c.paint
	c.ExtendBaseWidget(c)
	return c
}

// Set shows a series.
func (c *Chart) Set(series Series) {
	c.series, c.hovered = series, 0
	c.Refresh()
}

// extent spans the values and the expected range. It is never empty.
func (s Series) extent() (low, high float64) {
	var values []float64
	for _, p := range s.Points {
		if !p.Missing {
			values = append(values, p.Value)
		}
	}
	for _, bound := range []*float64{s.Low, s.High} {
		if bound != nil {
			values = append(values, *bound)
		}
	}
	if s.Bars || len(values) == 0 {
		values = append(values, 0)
	}
	low, high = values[0], values[0]
	for _, v := range values {
		low, high = min(low, v), max(high, v)
	}
	return low, high
}

const (
	margin     = 4
	widestSlot = 28
)

func (c *Chart) paint(pen *Pen, size fyne.Size) {
	s := c.series
	if len(s.Points) == 0 {
		return
	}
	low, high := s.extent()
	top, bottom := float32(margin), size.Height-margin
	if c.left = 0; s.Format != nil {
		top, bottom = top+3, bottom-3
		c.left = float32(max(typeset.Width(s.Format(low), look.Small), typeset.Width(s.Format(high), look.Small))) + 8
	}
	y := func(v float64) float32 {
		switch {
		case high > low:
			return bottom - (bottom-top)*float32((v-low)/(high-low))
		case s.Bars:
			return bottom
		}
		return (top + bottom) / 2
	}
	if s.Low != nil || s.High != nil {
		from, to := float32(0), size.Height
		if s.High != nil {
			from = y(*s.High) - 2
		}
		if s.Low != nil {
			to = y(*s.Low) + 2
		}
		pen.Box(c.left, from, size.Width-c.left, to-from, 2, draw.SuccessSoft)
	}
	for i, level := range []float64{low, high} {
		if s.Format != nil && (i == 0 || high > low) {
			pen.Box(c.left, float32(int(y(level))), size.Width-c.left, 1, 0, draw.Hairline)
			pen.Text(s.Format(level), 0, c.left-6, y(level), look.Small, draw.Muted, draw.Right)
		}
	}
	if c.slot = (size.Width - c.left) / float32(len(s.Points)); s.Bars {
		c.slot = min(c.slot, widestSlot)
		c.paintBars(pen, y)
	} else {
		c.paintLine(pen, y)
	}
	if c.hovered > 0 && s.Points[c.hovered-1].Tip != "" && s.Format != nil {
		tip := s.Points[c.hovered-1].Tip
		width := min(size.Width, float32(typeset.Width(tip, look.Small))+14)
		x := max(0, min(c.x(c.hovered-1)-width/2, size.Width-width))
		pen.Box(x, 0, width, 19, 4, draw.Ink)
		pen.Text(tip, x+4, x+width-4, 9.5, look.Small, draw.Surface, draw.Center)
	}
}

func (c *Chart) x(i int) float32 { return c.left + c.slot*(float32(i)+0.5) }

func (c *Chart) isLit(i int) bool { return i+1 == c.series.Marked || i+1 == c.hovered }

func (c *Chart) paintBars(pen *Pen, y func(float64) float32) {
	width := max(1, float32(int(c.slot*0.72)))
	for i, p := range c.series.Points {
		color := draw.Border
		if p.Bad {
			color = draw.Danger
		} else if c.isLit(i) {
			color = draw.Accent
		}
		x := float32(int(c.x(i) - width/2))
		if !p.Missing {
			height := max(2, y(min(0, p.Value))-y(max(0, p.Value)))
			pen.Box(x, y(min(0, p.Value))-height, width, height, 1.5, color)
		}
		if i+1 == c.series.Marked {
			pen.Box(x, y(0)+3, width, 2, 1, draw.Accent)
		}
	}
}

func (c *Chart) paintLine(pen *Pen, y func(float64) float32) {
	points := c.series.Points
	at := func(i int) fyne.Position { return fyne.NewPos(c.x(i), y(points[i].Value)) }
	for i, p := range points {
		if i > 0 && !p.Missing && !points[i-1].Missing {
			pen.Line(at(i-1), at(i), draw.Accent)
		}
	}
	for i, p := range points {
		color, radius := draw.Accent, float32(2)
		if p.Bad {
			color = draw.Danger
		}
		if c.isLit(i) {
			radius = 3.5
		}
		alone := i == len(points)-1 || points[i+1].Missing
		if !p.Missing && (p.Bad || c.isLit(i) || alone || c.slot >= 10) {
			pen.Dot(at(i), radius, color)
		}
	}
}

// pointAt counts from 1, and gives 0 off the points.
func (c *Chart) pointAt(at fyne.Position) int {
	if c.slot <= 0 || at.X < c.left || at.X >= c.left+c.slot*float32(len(c.series.Points)) {
		return 0
	}
	return min(len(c.series.Points), int((at.X-c.left)/c.slot)+1)
}

func (c *Chart) hover(point int) {
	if point != c.hovered {
		c.hovered = point
		c.Refresh()
	}
}

// Tapped implements fyne.Tappable.
func (c *Chart) Tapped(e *fyne.PointEvent) {
	if point := c.pointAt(e.Position); point > 0 && c.OnPoint != nil {
		c.OnPoint(point - 1)
	}
}

// MouseIn implements desktop.Hoverable.
func (c *Chart) MouseIn(e *desktop.MouseEvent) { c.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (c *Chart) MouseMoved(e *desktop.MouseEvent) { c.hover(c.pointAt(e.Position)) }

// MouseOut implements desktop.Hoverable.
func (c *Chart) MouseOut() { c.hover(0) }
