// Package svg writes scenes as SVG pictures whose text stays text.
package svg

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
)

const margin = 24

type writer struct {
	bytes.Buffer
	palette *draw.Palette
}

// Write writes the whole scene as one svg element, fit for a file or for inlining in HTML.
func Write(w io.Writer, scene *draw.Scene, palette *draw.Palette) error {
	out, area := writer{palette: palette}, scene.Bounds().Grow(margin)
	out.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="%s %s %[1]s %[2]s"`, num(area.W), num(area.H), num(area.X), num(area.Y))
	out.printf(` font-family="Inter, 'Segoe UI', Helvetica, Arial, sans-serif" style="font-variant-ligatures:no-contextual" stroke-linecap="round" stroke-linejoin="round">` + "\n")
	out.item(&draw.Item{Rect: area, Fill: draw.Paper})
	for _, it := range scene.Items() {
		out.item(&it)
	}
	out.printf("</svg>\n")
	_, err := out.WriteTo(w)
	return err
}

// Icon returns one icon as an SVG file for the window. Its strokes are filled outlines, because
// Fyne does not scale a stroke's width with its picture.
func Icon(name string, palette *draw.Palette, color draw.Color) []byte {
	out := writer{palette: palette}
	out.printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]s %[1]s"><path fill="%s" d="`, num(draw.IconGrid), out.color(color, false))
	for _, stroke := range draw.IconStrokes(name) {
		for i := 1; i < len(stroke); i++ {
			out.printf("%sZ", path(capsule(stroke[i-1], stroke[i], draw.IconPen/2)))
		}
	}
	out.printf(`"/></svg>` + "\n")
	return out.Bytes()
}

// capsule is the outline of a stroke with round ends.
func capsule(a, b draw.Point, radius float64) []draw.Point {
	const steps = 4 // to each end
	var outline []draw.Point
	start := math.Atan2(b.Y-a.Y, b.X-a.X) + math.Pi/2
	for half, end := range [2]draw.Point{a, b} {
		for i := range steps + 1 {
			sin, cos := math.Sincos(start + math.Pi*(float64(half)+float64(i)/steps))
			outline = append(outline, end.Add(draw.Pt(cos, sin).Mul(radius)))
		}
	}
	return outline
}

func (w *writer) printf(format string, args ...any) { fmt.Fprintf(&w.Buffer, format, args...) }

func (w *writer) item(it *draw.Item) {
	if it.Shape != draw.Line && it.Fill == draw.None && it.Stroke == draw.None {
		return
	}
	r, c := it.Rect, it.Rect.Center()
	switch it.Shape {
	case draw.Box:
		w.printf(`<rect x="%s" y="%s" width="%s" height="%s" rx="%s"%s/>`, num(r.X), num(r.Y), num(r.W), num(r.H), num(min(it.Radius, r.W/2, r.H/2)), w.paint(it))
	case draw.Ellipse:
		w.printf(`<ellipse cx="%s" cy="%s" rx="%s" ry="%s"%s/>`, num(c.X), num(c.Y), num(r.W/2), num(r.H/2), w.paint(it))
	case draw.Diamond:
		corners := it.Corners()
		w.printf(`<path d="%sZ"%s/>`, path(corners[:]), w.paint(it))
	case draw.Cylinder:
		arc := "a" + num(r.W/2) + " " + num(it.Lid()) + " 0 0 0 "
		w.printf(`<path d="M%s %sv%s%s%s 0v-%[3]s%[4]s-%[5]s 0%[4]s%[5]s 0"%s/>`, num(r.X), num(r.Y+it.Lid()), num(r.H-2*it.Lid()), arc, num(r.W), w.paint(it))
	case draw.Line:
		w.line(it)
	case draw.Text:
		w.text(it)
	case draw.Icon:
		w.icon(it)
	}
	w.printf("\n")
}

func (w *writer) line(it *draw.Item) {
	shaft := it.Tips(nil, func(tip draw.Item) {
		if tip.Shape == draw.Line {
			w.printf(`<path d="%sZ"%s/>`, path(tip.Points), w.paint(&tip))
		} else {
			w.item(&tip)
		}
	})
	w.printf(`<path d="%s"%s/>`, path(shaft), w.paint(&draw.Item{Stroke: it.Stroke, Width: it.Width, Dash: it.Dash, Dim: it.Dim}))
}

// text states its length, so that it fits its box even where the reader lacks our typeface.
func (w *writer) text(it *draw.Item) {
	width, style := typeset.Width(it.Text, it.Font), ""
	if it.Font.Bold {
		style = ` font-weight="600"`
	}
	if typeset.Shape(it.Text, it.Font.Bold).RightToLeft {
		style += ` direction="rtl" text-anchor="end"`
	}
	w.printf(`<text x="%s" y="%s" font-size="%s" textLength="%s" lengthAdjust="spacingAndGlyphs" fill="%s"%s>`,
		num(it.Rect.X+(it.Rect.W-width)*float64(it.Align)/2), num(it.Baseline()), num(it.Font.Size), num(width), w.color(it.Fill, it.Dim), style)
	_ = xml.EscapeText(w, []byte(it.Text)) // a buffer takes every write
	w.printf("</text>")
}

func (w *writer) icon(it *draw.Item) {
	strokes, pen := it.IconStrokes()
	var d strings.Builder
	for _, stroke := range strokes {
		d.WriteString(path(stroke))
	}
	w.printf(`<path d="%s"%s/>`, d.String(), w.paint(&draw.Item{Stroke: it.Stroke, Width: pen, Dim: it.Dim}))
}

func (w *writer) paint(it *draw.Item) string {
	attrs := ` fill="` + w.color(it.Fill, it.Dim) + `"`
	if it.Stroke != draw.None {
		attrs += ` stroke="` + w.color(it.Stroke, it.Dim) + `" stroke-width="` + num(it.StrokeWidth()) + `"`
	}
	if it.Dash != draw.Solid {
		on, off := it.Dash.Pattern()
		attrs += ` stroke-dasharray="` + num(on) + " " + num(off) + `"`
	}
	return attrs
}

func (w *writer) color(role draw.Color, dim bool) string {
	if role == draw.None {
		return "none"
	}
	c := w.palette.Resolve(role, dim)
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}

func path(points []draw.Point) string {
	var d strings.Builder
	command := "M"
	for _, p := range points {
		d.WriteString(command + num(p.X) + " " + num(p.Y))
		command = "L"
	}
	return d.String()
}

func num(v float64) string { return strconv.FormatFloat(math.Round(v*100)/100, 'f', -1, 64) }
