package typeset

import (
	"slices"
	"strings"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/text/unicode/bidi"
)

func classOf(r rune) bidi.Class {
	properties, _ := bidi.LookupRune(r)
	return properties.Class()
}

func startsRightToLeft(text []rune) bool {
	for _, r := range text {
		if class := classOf(r); class == bidi.L || class == bidi.R || class == bidi.AL {
			return class != bidi.L
		}
	}
	return false
}

// LeftToRight rewrites a line for a toolkit that sets its runs from left to right whatever their direction.
// Invisible marks hold each run together.
func LeftToRight(text string) string {
	const leftMark, rightMark = "\u200e", "\u200f"
	if !strings.ContainsFunc(text, func(r rune) bool { return classOf(r) == bidi.R || classOf(r) == bidi.AL }) {
		return text
	}
	runes := []rune(text)
	shaper.Lock()
	defer shaper.Unlock()
	var line strings.Builder
	parts := shaper.segmenter.Split(shaping.Input{Text: runes, RunEnd: len(runes)}, fallback{own: faces()[false]})
	for _, part := range visualOrder(parts, startsRightToLeft(runes)) {
		run := string(runes[part.RunStart:part.RunEnd])
		if part.Direction == di.DirectionRTL {
			run = rightMark + run + rightMark
		}
		line.WriteString(leftMark + run)
	}
	return line.String()
}

// leadingNumber counts the runes of the number that text starts with.
func leadingNumber(text []rune) (length int) {
	for i, r := range text {
		switch classOf(r) {
		case bidi.EN, bidi.AN, bidi.ET:
			length = i + 1
		case bidi.CS, bidi.ES:
		default:
			return length
		}
	}
	return length
}

// visualOrder puts the parts of a line in order from left to right. The segmenter tells only each part's
// direction, so the depth to which Unicode's bidirectional algorithm nests it is worked out here.
func visualOrder(parts []shaping.Input, rightToLeft bool) []shaping.Input {
	type nested struct {
		shaping.Input
		level int
	}
	var line []nested
	for i, part := range parts {
		switch {
		case part.Direction == di.DirectionRTL:
			line = append(line, nested{part, 1})
		case rightToLeft:
			line = append(line, nested{part, 2})
		case i > 0 && parts[i-1].Direction == di.DirectionRTL: // a number belongs with the words before it
			number := part
			number.RunEnd = part.RunStart + leadingNumber(part.Text[part.RunStart:part.RunEnd])
			part.RunStart = number.RunEnd
			line = append(line, nested{number, 2}, nested{part, 0})
		default:
			line = append(line, nested{part, 0})
		}
	}
	line = slices.DeleteFunc(line, func(n nested) bool { return n.RunStart == n.RunEnd })
	for level := 2; level > 0; level-- {
		for start := 0; start < len(line); start++ {
			end := start
			for end < len(line) && line[end].level >= level {
				end++
			}
			slices.Reverse(line[start:end])
			start = end
		}
	}
	parts = parts[:0]
	for _, n := range line {
		parts = append(parts, n.Input)
	}
	return parts
}
