package typeset

import (
	"sort"
	"strings"

	"millrace/internal/draw"
)

// Width is the width of one line of text.
func Width(text string, font draw.Font) float64 { return Shape(text, font.Bold).Width * font.Size }

// fitting counts the leading runes that fit in the width with a suffix after them.
func fitting(runes []rune, suffix string, font draw.Font, width float64) int {
	most := min(len(runes), int(max(0, width)/font.Size*5)+1) // no run of letters is narrower than this
	return sort.Search(most, func(n int) bool {
		return shape(string(runes[:n+1])+suffix, font.Bold).Width*font.Size > width
	})
}

// Elide shortens text to the width, ending it with an ellipsis.
func Elide(text string, font draw.Font, width float64) string {
	if len(text) < 1000 && Width(text, font) <= width {
		return text
	}
	runes := []rune(text)
	return strings.TrimRight(string(runes[:fitting(runes, "…", font, width)]), " ") + "…"
}

// Wrap breaks text into lines no wider than width, at spaces where it can. If maxLines
// is positive, the last line allowed is elided.
func Wrap(text string, font draw.Font, width float64, maxLines int) []string {
	var lines []string
	paragraphs := strings.Split(strings.TrimSpace(text), "\n")
	for i, paragraph := range paragraphs {
		for rest := strings.TrimSpace(paragraph); rest != ""; {
			if len(lines)+1 == maxLines {
				return append(lines, Elide(strings.Join(append([]string{rest}, paragraphs[i+1:]...), " "), font, width))
			}
			var line string
			line, rest = firstLine(rest, font, width)
			lines = append(lines, line)
		}
	}
	return lines
}

// firstLine measures word by word, because words repeat and so are found in the cache.
func firstLine(text string, font draw.Font, width float64) (line, rest string) {
	space, used, end := Width(" ", font), 0.0, 0
	for word := range strings.SplitSeq(text, " ") {
		if len(word) > 1000 || used+Width(word, font) > width {
			break
		}
		used += Width(word, font) + space
		end += len(word) + 1
	}
	if end > len(text) {
		return text, ""
	}
	if end == 0 { // one long word: cut it, after punctuation if there is some
		runes := []rune(text)
		head := string(runes[:max(1, fitting(runes, "", font, width))])
		end = len(head)
		if at := strings.LastIndexAny(head, "_/.,(-"); at > end/3 {
			end = at + 1
		}
	}
	return strings.TrimSpace(text[:end]), strings.TrimSpace(text[end:])
}

// Block returns an item for each line, stacked and centred vertically in the rectangle.
func Block(lines []string, in draw.Rect, font draw.Font, color draw.Color, align draw.Align) []draw.Item {
	step := font.LineHeight()
	top := in.Center().Y - step*float64(len(lines))/2
	items := make([]draw.Item, len(lines))
	for i, line := range lines {
		items[i] = draw.Label(line, draw.XYWH(in.X, top+step*float64(i), in.W, step), font, color, align)
	}
	return items
}
