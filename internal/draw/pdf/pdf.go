// Package pdf writes scenes as one-page vector PDF files.
package pdf

import (
	"fmt"
	"io"
	"math"

	"codeberg.org/go-pdf/fpdf"

	"millrace/internal/draw"
)

const (
	margin      = 24
	pointsAUnit = 0.75  // a scene unit is a CSS pixel, as in the SVG
	longestSide = 14400 // points; readers refuse a larger page
	// quarter is how far along its tangents a spline's handles lie to make a quarter of a circle.
	quarter = 4 * (math.Sqrt2 - 1) / 3
)

type writer struct {
	page    *fpdf.Fpdf
	palette *draw.Palette
	fonts   map[bool]bool // the weights embedded so far
}

// Write writes the whole scene on a page of its own size.
func Write(w io.Writer, scene *draw.Scene, palette *draw.Palette) error {
	area := scene.Bounds().Grow(margin)
	k := min(pointsAUnit, longestSide/max(area.W, area.H))
	size := fpdf.SizeType{Wd: area.W * k, Ht: area.H * k}
	page := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: size})
	page.SetCreator("Millrace", true)
	page.SetCatalogSort(true)
	page.AddPage()
	// From here on coordinates are the scene's. fpdf counts y from the top of the page by itself.
	page.RawWriteStr(fmt.Sprintf("%.8f 0 0 %.8[1]f %f %f cm", k, -k*area.X, size.Ht*(1-k)+k*area.Y))
	page.SetLineCapStyle("round")
	page.SetLineJoinStyle("round")

	out := writer{page, palette, map[bool]bool{}}
	out.item(&draw.Item{Rect: area.Grow(1), Fill: draw.Paper})
	for _, it := range scene.Items() {
		out.item(&it)
	}
	return page.Output(w)
}

func (w *writer) item(it *draw.Item) {
	if it.Fill == draw.None && it.Stroke == draw.None {
		return
	}
	switch r := it.Rect; it.Shape {
	case draw.Box:
		radius := min(it.Radius, r.W/2, r.H/2)
		w.paint(it, func() { w.rounded(r, draw.Pt(radius, radius)) })
	case draw.Ellipse:
		w.paint(it, func() { w.rounded(r, draw.Pt(r.W/2, r.H/2)) })
	case draw.Diamond:
		corners := it.Corners()
		w.polygon(it, corners[:])
	case draw.Cylinder:
		radii := draw.Pt(r.W/2, it.Lid())
		w.paint(it, func() { w.rounded(r, radii) })
		w.paint(it, func() { w.rounded(draw.XYWH(r.X, r.Y, r.W, 2*radii.Y), radii) })
	case draw.Line:
		w.line(it)
	case draw.Text:
		w.text(it)
	case draw.Icon:
		w.icon(it)
	}
}

// paint fills and strokes a path as the item asks.
func (w *writer) paint(it *draw.Item, path func()) {
	style := ""
	if it.Fill != draw.None {
		w.page.SetFillColor(w.rgb(it.Fill, it.Dim))
		style += "F"
	}
	if it.Stroke != draw.None {
		w.page.SetDrawColor(w.rgb(it.Stroke, it.Dim))
		w.page.SetLineWidth(it.StrokeWidth())
		style += "D"
	}
	if it.Dash != draw.Solid {
		on, off := it.Dash.Pattern()
		w.page.SetDashPattern([]float64{on, off}, 0)
		defer w.page.SetDashPattern(nil, 0)
	}
	path()
	w.page.DrawPath(style)
}

func (w *writer) rgb(role draw.Color, dim bool) (r, g, b int) {
	c := w.palette.Resolve(role, dim)
	return int(c.R), int(c.G), int(c.B)
}

// rounded traces a rectangle whose corners are quarters of an ellipse.
func (w *writer) rounded(r draw.Rect, radii draw.Point) {
	across, down := draw.Pt(radii.X, 0), draw.Pt(0, radii.Y)
	w.page.MoveTo(r.X+radii.X, r.Y)
	for _, turn := range [4]struct{ corner, in, out draw.Point }{
		{draw.Pt(r.Right(), r.Y), across, down},
		{draw.Pt(r.Right(), r.Bottom()), down, across.Mul(-1)},
		{draw.Pt(r.X, r.Bottom()), across.Mul(-1), down.Mul(-1)},
		{r.Min(), down.Mul(-1), across},
	} {
		from, to := turn.corner.Sub(turn.in), turn.corner.Add(turn.out)
		w.page.LineTo(from.X, from.Y)
		w.curve(from.Lerp(turn.corner, quarter), to.Lerp(turn.corner, quarter), to)
	}
	w.page.ClosePath()
}

func (w *writer) curve(a, b, to draw.Point) {
	w.page.CurveBezierCubicTo(a.X, a.Y, b.X, b.Y, to.X, to.Y)
}

func (w *writer) trace(points []draw.Point) {
	for i, p := range points {
		if i == 0 {
			w.page.MoveTo(p.X, p.Y)
		} else {
			w.page.LineTo(p.X, p.Y)
		}
	}
}

func (w *writer) polygon(it *draw.Item, corners []draw.Point) {
	w.paint(it, func() {
		w.trace(corners)
		w.page.ClosePath()
	})
}

func (w *writer) line(it *draw.Item) {
	if it.Stroke == draw.None || len(it.Points) < 2 {
		return
	}
	shaft := it.Tips(nil, func(tip draw.Item) {
		if tip.Shape == draw.Line {
			w.polygon(&tip, tip.Points)
		} else {
			w.item(&tip)
		}
	})
	w.paint(&draw.Item{Stroke: it.Stroke, Width: it.Width, Dash: it.Dash, Dim: it.Dim}, func() { w.trace(shaft) })
}

func (w *writer) icon(it *draw.Item) {
	strokes, pen := it.IconStrokes()
	w.paint(&draw.Item{Stroke: it.Stroke, Width: pen, Dim: it.Dim}, func() {
		for _, stroke := range strokes {
			w.trace(stroke)
		}
	})
}
