package pdf

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/go-text/typesetting/font/opentype"

	"millrace/assets"
	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
)

// text writes a line in our embedded typeface. A line that needs another typeface, or shaping that fpdf
// cannot do, is drawn as outlines over an invisible stand-in, which keeps it searchable and selectable.
func (w *writer) text(it *draw.Item) {
	run := typeset.Shape(it.Text, it.Font.Bold)
	width := run.Width * it.Font.Size
	if width == 0 {
		return
	}
	at := draw.Pt(it.Rect.X+(it.Rect.W-width)*float64(it.Align)/2, it.Baseline())
	w.useFont(it.Font)
	w.page.SetTextColor(w.rgb(it.Fill, it.Dim))
	if typeset.IsPlain(it.Text) {
		w.stretched(it.Text, at, width)
		return
	}
	w.paint(&draw.Item{Fill: it.Fill, Dim: it.Dim}, func() {
		for _, g := range run.Glyphs {
			w.outline(g, at, it.Font.Size)
		}
	})
	var actual strings.Builder
	for _, unit := range utf16.Encode([]rune(it.Text)) {
		fmt.Fprintf(&actual, "%04X", unit)
	}
	w.page.RawWriteStr("/Span <</ActualText <FEFF" + actual.String() + ">>> BDC 3 Tr")
	w.stretched(strings.Repeat("n", len(run.Glyphs)), at, width)
	w.page.RawWriteStr("0 Tr EMC")
}

func (w *writer) useFont(font draw.Font) {
	family := "InterRegular"
	if font.Bold {
		family = "InterSemiBold"
	}
	if !w.fonts[font.Bold] {
		w.fonts[font.Bold] = true
		w.page.AddUTF8FontFromBytes(family, "", slices.Clone(assets.Font(font.Bold))) // fpdf writes into what it is given
	}
	w.page.SetFont(family, "", font.Size)
}

// stretched makes up for the kerning that fpdf leaves out, so that text fits its box as on the screen.
func (w *writer) stretched(text string, at draw.Point, width float64) {
	if natural := w.page.GetStringWidth(text); natural > 0 {
		w.page.RawWriteStr(fmt.Sprintf("%.2f Tz", 100*width/natural))
		w.page.Text(at.X, at.Y, text)
	}
}

func (w *writer) outline(g typeset.Glyph, start draw.Point, size float64) {
	segments, unitsPerEm := typeset.Outline(g)
	origin, k := start.Add(draw.Pt(float64(g.X), float64(g.Y)).Mul(size)), size/float64(unitsPerEm)
	var pen draw.Point
	for _, s := range segments {
		var p [3]draw.Point
		for i, q := range s.Args {
			p[i] = origin.Add(draw.Pt(float64(q.X), -float64(q.Y)).Mul(k))
		}
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			w.page.MoveTo(p[0].X, p[0].Y)
		case opentype.SegmentOpLineTo:
			w.page.LineTo(p[0].X, p[0].Y)
		case opentype.SegmentOpQuadTo:
			w.curve(pen.Lerp(p[0], 2.0/3), p[1].Lerp(p[0], 2.0/3), p[1])
		case opentype.SegmentOpCubeTo:
			w.curve(p[0], p[1], p[2])
		}
		pen = p[len(s.ArgsSlice())-1]
	}
}
