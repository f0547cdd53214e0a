package typeset

import (
	"slices"
	"testing"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/shaping"
)

// The expected orders follow from rules W7, N1, I1, I2 and L2 of Unicode's bidirectional algorithm.
func TestMixedDirectionsAreOrderedAsTheyAreRead(t *testing.T) {
	for text, want := range map[string]string{
		"ab אב cd":      "ab בא cd",
		"אב cd 12 גד":   "דג cd 12 בא",
		"a אב 12 גד":    "a דג 12 בא",
		"a אב = 1.5 or": "a 1.5 = בא or",
	} {
		runes := []rune(text)
		var segmenter shaping.Segmenter
		var shown []rune
		parts := segmenter.Split(shaping.Input{Text: runes, RunEnd: len(runes)}, fallback{own: faces()[false]})
		for _, part := range visualOrder(parts, startsRightToLeft(runes)) {
			letters := slices.Clone(runes[part.RunStart:part.RunEnd])
			if part.Direction == di.DirectionRTL {
				slices.Reverse(letters)
			}
			shown = append(shown, letters...)
		}
		if string(shown) != want {
			t.Errorf("%+q shows as %+q, want %+q", text, string(shown), want)
		}
	}
}

func TestSignsShowAsTyped(t *testing.T) {
	for i, g := range Shape("3x4->", false).Glyphs {
		if want, _ := faces()[false].NominalGlyph(rune("3x4->"[i])); g.ID != want {
			t.Errorf("sign %d is glyph %d, want %d", i, g.ID, want)
		}
	}
}
