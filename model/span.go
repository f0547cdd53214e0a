package model

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// span is where a node lies in the text. The library gives only starts; the ends are found here.
type span struct {
	*yaml.Node
	start int // of its anchor or tag, if it has one
	body  int
	end   int
	parts []part

	linked    bool // it is, or holds, something tied to the text around it, such as an anchor or an alias
	irregular bool // a collection in a rare notation, which is rewritten whole: "? key", or [key: value]
}

// part is one pair of a mapping or one item of a sequence.
type part struct {
	key   *span // nil for an item
	value *span
	start int // of its key or dash
	mark  int // just after its colon or dash, where it has one
}

func (s *span) isFlow() bool { return s.Style&yaml.FlowStyle != 0 }

func (s *span) isBlockCollection() bool { return len(s.parts) > 0 && !s.isFlow() }

func isBlockScalar(y *yaml.Node) bool { return y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

// locate finds the span of a node and of everything in it.
func (l *lines) locate(y *yaml.Node) *span {
	s := &span{Node: y, start: l.offset(y.Line, y.Column), linked: y.Anchor != "" || y.Kind == yaml.AliasNode}
	s.body, s.end = s.start, s.start
	for l.at(s.body) == '&' || l.at(s.body) == '!' {
		if s.end = l.propertyEnd(s.body); y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0 {
			s.body = s.end
			return s
		}
		s.body = l.skip(s.end, "")
	}
	switch {
	case y.Kind == yaml.AliasNode:
		s.end = min(s.body+1+len(y.Value), len(l.text))
	case y.Kind != yaml.ScalarNode:
		l.locateParts(s)
	case y.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
		s.end, _ = quotedEnd(l.text, s.body)
	case isBlockScalar(y):
		s.end = l.blockScalarEnd(s.body, y.Value)
		s.linked = s.linked || l.keepsBlankLines(s)
	default:
		s.end = l.wordsEnd(s.body, y.Value)
	}
	return s
}

func (l *lines) propertyEnd(offset int) int {
	ends := whitespace
	if l.at(offset) == '&' {
		ends += ",]}:"
	}
	if i := strings.IndexAny(l.text[offset:], ends); i >= 0 {
		return offset + i
	}
	return len(l.text)
}

func (l *lines) locateParts(s *span) {
	step := 1
	if s.Kind == yaml.MappingNode {
		step = 2
	}
	s.end = s.body
	s.parts = make([]part, 0, len(s.Content)/step)
	for i := 0; i < len(s.Content); i += step {
		var p part
		switch {
		case step == 2:
			p.key = l.locate(s.Content[i])
			p.start, p.mark = p.key.start, p.key.end
			if colon := l.skip(p.key.end, ""); l.at(colon) == ':' {
				p.mark = colon + 1
			}
			s.irregular = s.irregular || l.at(l.skip(s.end, ",{")) == '?' || isEmpty(p.key.Node) || p.start < s.end && i > 0
			s.linked = s.linked || p.key.linked
		case !s.isFlow():
			p.start = l.skip(s.end, "")
			p.mark = min(p.start+1, len(l.text))
		}
		if value := s.Content[i+step-1]; isEmpty(value) {
			at := p.mark
			if s.isFlow() && l.at(at-1) == ':' && l.at(at) == ' ' {
				at++ // without this space, the colon would be part of the key
			}
			p.value = &span{Node: value, start: at, body: at, end: at}
		} else {
			p.value = l.locate(value)
		}
		if step == 1 && s.isFlow() {
			p.start, p.mark = p.value.start, p.value.start
		}
		s.end, s.linked = max(s.end, p.value.end), s.linked || p.value.linked
		s.parts = append(s.parts, p)
	}
	switch {
	case !s.isFlow():
	case len(s.parts) == 0:
		s.end = min(l.skip(min(s.body+1, len(l.text)), "")+1, len(l.text))
	case s.Kind == yaml.MappingNode && (l.at(s.body) != '{' || s.parts[0].start <= s.body):
		s.irregular = true
	default:
		s.end = min(l.skip(s.end, ",")+1, len(l.text))
	}
}

// wordsEnd returns where a plain or block scalar ends, since such a scalar differs from its text only in white space.
func (l *lines) wordsEnd(offset int, value string) int {
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(whitespace, r) }) {
		offset = len(l.text) - len(strings.TrimLeft(l.text[offset:], whitespace))
		offset = min(offset+len(word), len(l.text))
	}
	return offset
}

// keepsBlankLines reports whether a scalar is a |+ or >+ block, which takes in the blank lines after it.
func (l *lines) keepsBlankLines(s *span) bool {
	return isBlockScalar(s.Node) && strings.Contains(l.text[s.body:l.propertyEnd(s.body)], "+")
}

func (l *lines) blockScalarEnd(header int, value string) int {
	end := l.lineEnd(l.wordsEnd(l.lineEnd(header), value))
	trailing := value[len(strings.TrimRight(value, whitespace)):]
	if trailing != value {
		trailing = strings.TrimSuffix(trailing, "\n")
	}
	for range strings.Count(trailing, "\n") {
		end = l.lineEnd(l.nextLine(end))
	}
	return end
}

// quotedEnd returns the offset after the scalar whose opening quote is at start.
func quotedEnd(text string, start int) (end int, closed bool) {
	for i := start + 1; i < len(text); i++ {
		switch quote := text[start]; {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1, true
		}
	}
	return len(text), false
}
