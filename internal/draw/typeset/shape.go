// Package typeset shapes, measures and wraps text. It is safe for concurrent use.
package typeset

import (
	"bytes"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"

	"millrace/assets"
)

const (
	em        = 1000    // text is shaped once at this size and scaled
	maxCached = 250_000 // enough for a drawing of 20,000 tasks
)

// Glyph is a letter placed on a line. Lengths are in ems.
type Glyph struct {
	Face *font.Face
	ID   font.GID
	X, Y float32
}

// Run is a shaped line of text.
type Run struct {
	Glyphs []Glyph
	Width  float64 // in ems
	// RightToLeft is set if the line as a whole reads that way, as its first letter says.
	RightToLeft bool
}

type key struct {
	text string
	bold bool
}

// shaper guards go-text's faces, which keep caches of their own.
var shaper struct {
	sync.Mutex
	harfbuzz  shaping.HarfbuzzShaper
	segmenter shaping.Segmenter
}

var cache = struct {
	sync.RWMutex
	runs map[key]*Run
}{runs: map[key]*Run{}}

var faces = sync.OnceValue(func() map[bool]*font.Face {
	all := map[bool]*font.Face{}
	for _, bold := range []bool{false, true} {
		face, err := font.ParseTTF(bytes.NewReader(assets.Font(bold)))
		if err != nil {
			panic("the embedded font is damaged: " + err.Error())
		}
		all[bold] = face
	}
	return all
})

// systemFonts is scanned only when a letter is missing from our own typeface.
var systemFonts = sync.OnceValue(func() *fontscan.FontMap {
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	if fonts.UseSystemFonts(filepath.Join(dir, "millrace")) != nil {
		return nil
	}
	return fonts
})

type fallback struct {
	own  *font.Face
	bold bool
}

func (f fallback) ResolveFace(r rune) *font.Face {
	if _, ok := f.own.NominalGlyph(r); ok {
		return f.own
	}
	if fonts := systemFonts(); fonts != nil {
		query := fontscan.Query{Families: []string{fontscan.SansSerif}}
		if f.bold {
			query.Aspect.Weight = font.WeightBold
		}
		fonts.SetQuery(query)
		if face := fonts.ResolveFace(r); face != nil {
			return face
		}
	}
	return f.own
}

// IsPlain reports whether our own typeface shows the text by setting one letter after another.
func IsPlain(text string) bool {
	shaper.Lock()
	defer shaper.Unlock()
	return !strings.ContainsFunc(text, func(r rune) bool {
		_, ok := faces()[false].NominalGlyph(r)
		return !ok || r > 0xffff || unicode.In(r, unicode.Mark, unicode.C)
	})
}

// Shape returns the glyphs of one line. Control characters show as spaces.
func Shape(text string, bold bool) *Run {
	cache.RLock()
	run := cache.runs[key{text, bold}]
	cache.RUnlock()
	if run != nil {
		return run
	}
	run = shape(text, bold)
	cache.Lock()
	defer cache.Unlock()
	if len(cache.runs) >= maxCached {
		clear(cache.runs)
	}
	cache.runs[key{text, bold}] = run
	return run
}

func shape(text string, bold bool) *Run {
	runes := []rune(text)
	for i, r := range runes {
		if unicode.IsControl(r) {
			runes[i] = ' '
		}
	}
	run := &Run{Glyphs: make([]Glyph, 0, len(runes))}
	if len(runes) == 0 {
		return run
	}
	shaper.Lock()
	defer shaper.Unlock()
	own := faces()[bold]
	whole := shaping.Input{Text: runes, RunEnd: len(runes), Direction: di.DirectionLTR, Face: own, Size: fixed.I(em)}
	run.RightToLeft = startsRightToLeft(runes)
	ems := func(v fixed.Int26_6) float32 { return float32(v) / (64 * em) }
	var x float32
	for _, part := range visualOrder(shaper.segmenter.Split(whole, fallback{own, bold}), run.RightToLeft) {
		for _, g := range shaper.harfbuzz.Shape(part).Glyphs {
			run.Glyphs = append(run.Glyphs, Glyph{part.Face, g.GlyphID, x + ems(g.XOffset), -ems(g.YOffset)})
			x += ems(g.Advance)
		}
	}
	run.Width = float64(x)
	return run
}

// Outline returns a glyph's contours and the number of their units in an em.
func Outline(g Glyph) ([]font.Segment, float32) {
	shaper.Lock()
	defer shaper.Unlock()
	var outline font.GlyphOutline
	switch data := g.Face.GlyphData(g.ID).(type) {
	case font.GlyphOutline:
		outline = data
	case font.GlyphSVG:
		outline = data.Outline
	case font.GlyphBitmap:
		if data.Outline != nil {
			outline = *data.Outline
		}
	}
	return outline.Segments, float32(g.Face.Upem())
}
