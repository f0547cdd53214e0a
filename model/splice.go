package model

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// splicer writes an edited tree by copying from the old text whatever has not changed.
type splicer struct {
	*lines          // the readable text, for finding things
	emitter         // for what is new
	original string // the text to copy from: the same offsets, with the faulty lines as they were
	newline  string
	anchors  map[string]Value // what each anchor written so far stands for
	depth    int              // see strategy
	precious []string         // text that must be somewhere in the result
}

// strategy says how finely to splice. The zero strategy changes the least.
type strategy struct {
	quoteAll bool // see emitter
	depth    int  // if not 0, a changed entry this many keys deep is written anew
}

// splice returns the document's text changed to hold root, and the pieces of the old text that must not be lost.
func (d *document) splice(root Value, how strategy) (string, []string) {
	w := &splicer{
		lines: splitLines(d.readable), emitter: emitter{quoteAll: how.quoteAll}, depth: how.depth,
		original: d.text, newline: d.newline, anchors: map[string]Value{},
	}
	top, _, _ := parseYAML(d.readable)
	if top == nil {
		return d.text[:d.end] + w.fresh(w.block(root, nil, 0)) + d.text[d.end:], nil
	}
	// Converting rejoins the values that a comma split, as it did when the tree was read.
	newConverter(w.lines).value(top)
	s := w.locate(top)
	from, to := s.start, s.end
	var text string
	switch {
	case s.irregular || len(s.parts) == 0:
		text = w.fresh(strings.TrimSuffix(w.block(root, nil, 0), "\n"))
	case s.isFlow():
		text = w.inline(s, d.root, root, nil, false)
	default:
		from, to, text = w.blockCollection(s, d.root, root, nil)
	}
	return w.copy(0, from) + text + d.text[to:], w.faultyPairs(s, d.root, w.precious)
}

// copy returns a stretch of the old text.
func (w *splicer) copy(from, to int) string { return w.original[min(from, to):to] }

// fresh gives newly written text the file's line breaks.
func (w *splicer) fresh(text string) string { return strings.ReplaceAll(text, "\n", w.newline) }

// isUntouched reports whether a node can be copied without looking inside it.
func isUntouched(s *span, old, edited Value) bool { return !s.linked && old.Equal(edited) }

// define notes that a node's anchor has been written, and now stands for v.
func (w *splicer) define(s *span, v Value) {
	if s.Anchor != "" {
		w.anchors[s.Anchor] = v
	}
}

// keeps reports whether a scalar or an alias still stands for the edited value as it is written.
func (w *splicer) keeps(s *span, old, edited Value) bool {
	if s.Kind != yaml.AliasNode {
		return s.Kind == yaml.ScalarNode && old.Equal(edited)
	}
	refused := old.Shape() == Null && s.Alias.Kind != yaml.ScalarNode // a cycle or a bomb
	return w.anchors[s.Value].Equal(edited) || (refused && edited.Shape() == Null)
}

// sameCollection reports whether a collection can be edited part by part.
func sameCollection(s *span, old, edited Value) bool {
	n := edited.node()
	return len(s.parts) > 0 && !s.irregular && old.Shape() == n.shape && len(n.items)+len(n.entries) > 0
}

// inline returns the text to put in place of a node that is neither a block collection nor a block scalar.
func (w *splicer) inline(s *span, old, edited Value, path []string, inFlow bool) string {
	var text string
	switch {
	case isUntouched(s, old, edited), w.keeps(s, old, edited), len(s.parts) == 0 && s.isFlow() && old.Equal(edited):
		text = w.copy(s.body, s.end)
	case sameCollection(s, old, edited):
		text = w.flowCollection(s, old, edited, path)
	case old.Shape() == Scalar && edited.Shape() == Scalar && s.Kind == yaml.ScalarNode && s.end > s.body:
		text = scalarLike(s.Style, edited.Text(), inFlow)
	default:
		return flow(edited, inFlow)
	}
	w.define(s, edited)
	return w.copy(s.start, s.body) + text
}

// head returns a part's text up to its colon or dash, under its new key.
func (w *splicer) head(p part, key string, inFlow bool) string {
	if p.key == nil {
		return w.copy(p.start, p.mark)
	}
	old, _ := keyName(p.key.Node)
	text := w.inline(p.key, Text(old), Text(key), nil, inFlow)
	if colon := w.copy(p.key.end, p.mark); inFlow && len(colon) > 0 && w.at(p.mark) > ' ' && key != old {
		// Only a quoted key may touch its value.
		return text + colon + " "
	}
	return text + w.copy(p.key.end, p.mark)
}

// faultyPairs appends the text of each pair that is in the file and not in the tree.
func (w *splicer) faultyPairs(s *span, v Value, found []string) []string {
	var seen map[string]bool
	if s.Kind == yaml.MappingNode {
		seen = make(map[string]bool, len(s.parts))
	}
	for i, p := range s.parts {
		if p.key == nil {
			found = w.faultyPairs(p.value, v.n.items[i], found)
			continue
		}
		switch name, named := keyName(p.key.Node); {
		case isMerge(p.key.Node):
		case !named || seen[name] || v.find(name) < 0:
			found = append(found, w.copy(p.start, p.value.end))
		default:
			seen[name] = true
			found = w.faultyPairs(p.value, v.Get(name), found)
		}
	}
	return found
}
