package model

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// extent is the whole lines that a part of a block collection takes.
type extent struct {
	above string // the blank lines and comments since the part before
	to    int    // after its last line, and after any comments indented under it
}

func (w *splicer) column(offset int) int { return offset - w.start(w.lineAt(offset)) }

func (w *splicer) extents(s *span) []extent {
	extents := make([]extent, len(s.parts))
	indent := w.column(s.parts[0].start)
	for i, p := range s.parts {
		if i > 0 {
			extents[i].above = w.copy(extents[i-1].to, p.start-w.column(p.start))
		}
		line := w.lineAt(p.value.end) + 1
		extents[i].to = w.start(line)
		for ; line < w.count() && !isContent(w.line(line)); line++ {
			if text := w.copy(w.start(line), w.start(line+1)); !isBlank(text) {
				if indentOf(text) <= indent {
					break
				}
				extents[i].to = w.start(line + 1)
			}
		}
	}
	return extents
}

// blockCollection returns the text to put between two offsets, the second at the start of a line.
func (w *splicer) blockCollection(s *span, old, edited Value, path []string) (from, to int, text string) {
	extents := w.extents(s)
	indent := w.column(s.parts[0].start)
	from, to = s.parts[0].start-indent, extents[len(extents)-1].to
	// The first part may share its line with a dash.
	afterDash := !isBlank(w.copy(from, from+indent))
	if afterDash {
		from += indent
	}
	slots := w.align(s, old, edited)
	above := w.linesAbove(slots, extents)
	var out strings.Builder
	for i, slot := range slots {
		out.WriteString(above[i])
		if i > 0 || !afterDash || above[i] != "" {
			out.WriteString(spaces(indent))
		}
		switch {
		case slot.from != added:
			out.WriteString(w.blockPart(s.parts[slot.from], extents[slot.from].to, slot, path))
		case s.Kind == yaml.MappingNode:
			out.WriteString(w.fresh(w.entry(slot.Entry, path, indent)))
		default:
			out.WriteString(w.fresh(w.item(slot.Value, path, indent)))
		}
	}
	w.define(s, edited)
	return from, to, out.String() + above[len(slots)]
}

// linesAbove returns the blank lines and comments to write before each slot, and after the last.
// Those above a removed part pass to the next, since a comment may head several.
func (w *splicer) linesAbove(slots []slot, extents []extent) []string {
	above := make([]string, len(slots)+1)
	slotOf := make(map[int]int, len(slots))
	for i, s := range slots {
		slotOf[s.from] = i
	}
	passed, airy := "", len(extents) > 1
	for from, e := range extents {
		airy = airy && (from == 0 || startsBlank(e.above))
		if isBlank(passed) && startsBlank(e.above) {
			passed = ""
		}
		passed += e.above
		if i, kept := slotOf[from]; kept {
			above[i], passed = passed, ""
		}
	}
	if !isBlank(passed) {
		above[len(slots)] = passed
	}
	for i, s := range slots {
		switch {
		case i == 0 && isBlank(above[0]):
			above[0] = ""
		case i > 0 && airy && above[i] == "" && s.from <= 0:
			above[i] = w.newline
		}
	}
	return above
}

func startsBlank(text string) bool {
	end := strings.IndexByte(text, '\n')
	return end >= 0 && isBlank(text[:end])
}

// blockPart returns a part from its key or dash to the offset to.
func (w *splicer) blockPart(p part, to int, slot slot, path []string) string {
	if slot.asRead {
		return w.copy(p.start, to)
	}
	s, old, edited := p.value, slot.old, slot.Value
	head := w.head(p, slot.Key, false)
	if path = below(path, slot.Key); p.key == nil {
		path[len(path)-1] = itemKey
	}
	switch {
	case w.quoteAll && w.keepsBlankLines(s):
	case isUntouched(s, old, edited), w.keeps(s, old, edited):
		w.define(s, edited)
		return head + w.copy(p.mark, to)
	case len(path) == w.depth && !old.Equal(edited):
		if text := w.copy(p.start, s.end); strings.Contains(text, "#") {
			w.precious = append(w.precious, text)
		}
	case s.isBlockCollection() && sameCollection(s, old, edited):
		from, end, text := w.blockCollection(s, old, edited, path)
		return head + w.copy(p.mark, from) + text + w.copy(end, to)
	case w.staysInline(s, old, edited):
		return head + w.copy(p.mark, s.start) + w.inline(s, old, edited, path, false) + w.copy(s.end, to)
	}
	return head + w.replacement(p, edited, path) + w.copy(w.nextLine(s.end), to)
}

// staysInline reports whether a value can be changed where it stands. Text that gains lines is better as a block.
func (w *splicer) staysInline(s *span, old, edited Value) bool {
	if isMultiline(edited) && !isMultiline(old) && w.lineAt(s.start) == w.lineAt(s.end) && !s.linked {
		return false
	}
	if s.Kind == yaml.ScalarNode {
		return !isBlockScalar(s.Node) && old.Shape() == Scalar && edited.Shape() == Scalar && s.end > s.body
	}
	return s.isFlow() && (sameCollection(s, old, edited) || old.Equal(edited))
}

// replacement writes a part's value anew, to the end of its last line. It keeps the comments beside and above the old one.
func (w *splicer) replacement(p part, edited Value, path []string) string {
	s, indent := p.value, w.column(p.start)
	text := w.value(edited, path, indent, p.mark-p.start)
	remark, between := w.copy(s.end, w.lineEnd(s.end)), ""
	switch {
	case isBlockScalar(s.Node):
		remark = remarkIn(w.copy(s.body, w.lineEnd(s.body)))
		depth := indent + indentStep
		if !isBlank(s.Value) {
			firstWord := w.wordsEnd(w.lineEnd(s.body), "-")
			depth = max(indent+1, indentOf(w.line(w.lineAt(firstWord-1))))
		}
		if block, ok := blockScalar(edited.Text(), s.Style&yaml.FoldedStyle != 0, depth); ok && !w.quoteAll {
			text = " " + block + "\n"
		}
	case s.isBlockCollection():
		first := s.parts[0].start
		remark = remarkIn(w.copy(p.mark, min(first, w.lineEnd(p.mark))))
		between = w.copy(w.nextLine(p.mark), first-w.column(first))
	}
	if isBlank(remark) {
		remark = ""
	}
	line, rest, _ := strings.Cut(text, "\n")
	if line != "" && rest != "" {
		// A comment cannot stand between a | and its text.
		return line + remark + w.newline + w.fresh(rest) + between
	}
	return line + remark + w.newline + between + w.fresh(rest)
}

// remarkIn returns the comment, with the spaces before it, in a line's worth of text that holds no scalar.
func remarkIn(text string) string {
	before, _, found := strings.Cut(text, "#")
	if !found {
		return ""
	}
	return text[len(strings.TrimRight(before, " \t")):]
}
