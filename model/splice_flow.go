package model

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// joint is the text between two parts of a flow collection, or between a part and a bracket.
type joint struct {
	text   string
	remark string // the comment that ends the line of the part before
	lead   string // what stands before the part after, without the comma
}

func (w *splicer) joint(from, to int) joint {
	j := joint{text: w.copy(from, to)}
	j.lead = j.text
	if i := strings.IndexAny(j.text, lineBreaks); i >= 0 {
		j.remark, j.lead = remarkIn(j.text[:i]), j.text[i:]
	}
	if comma := w.skip(from, "") - (to - len(j.lead)); comma >= 0 && comma < len(j.lead) {
		j.lead = j.lead[:comma] + j.lead[comma+1:]
	}
	return j
}

// flowCollection returns the text from the opening to the closing bracket.
func (w *splicer) flowCollection(s *span, old, edited Value, path []string) string {
	// Joint i comes before part i, and the last one before the closing bracket.
	count := len(s.parts)
	joints := make([]joint, count+1)
	end := s.body + 1
	for i, p := range s.parts {
		joints[i], end = w.joint(end, p.start), p.value.end
	}
	joints[count] = w.joint(end, s.end-1)

	ownLine := w.newline + spaces(indentOf(w.line(w.lineAt(s.parts[count-1].start))))
	if w.lineAt(s.parts[count-1].start) == w.lineAt(s.body) {
		ownLine += spaces(indentStep)
	}
	usualLead := " "
	if strings.Contains(joints[count-1].lead, "\n") {
		usualLead = ownLine
	}
	// join writes what goes between two parts that were not neighbours.
	join := func(before int, comma, lead string) string {
		if before == added || joints[before+1].remark == "" {
			return comma + lead
		}
		if !strings.Contains(lead, "\n") {
			lead = ownLine
		}
		return comma + joints[before+1].remark + lead
	}

	var out strings.Builder
	out.WriteString(w.copy(s.body, s.parts[0].start))
	before := added
	for i, slot := range w.align(s, old, edited) {
		switch {
		case i == 0:
		case before != added && slot.from == before+1:
			out.WriteString(joints[slot.from].text)
		case slot.from > 0:
			out.WriteString(join(before, ",", joints[slot.from].lead))
		default:
			out.WriteString(join(before, ",", usualLead))
		}
		out.WriteString(w.flowPart(s, slot, path))
		before = slot.from
	}
	switch {
	case before == count-1:
		out.WriteString(joints[count].text)
	case w.at(w.skip(end, "")) == ',':
		out.WriteString(join(before, ",", joints[count].lead))
	default:
		out.WriteString(join(before, "", joints[count].lead))
	}
	return out.String() + w.copy(s.end-1, s.end)
}

func (w *splicer) flowPart(s *span, slot slot, path []string) string {
	if slot.from == added {
		if s.Kind == yaml.MappingNode {
			return flowEntry(slot.Entry)
		}
		return flow(slot.Value, true)
	}
	p := s.parts[slot.from]
	if slot.asRead {
		return w.copy(p.start, p.value.end)
	}
	head := w.head(p, slot.Key, true) + w.copy(p.mark, p.value.start)
	value := w.inline(p.value, slot.old, slot.Value, path, true)
	switch {
	case p.key == nil || !isEmpty(p.value.Node):
	case p.mark == p.key.end:
		head += ": "
	case !strings.HasSuffix(head, " "):
		head += " "
	}
	return head + value
}
