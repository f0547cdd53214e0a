package typeset

import (
	"slices"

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
