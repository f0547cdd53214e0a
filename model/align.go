package model

import (
	"slices"

	"gopkg.in/yaml.v3"
)

// slot is one part of an edited collection, with the part of the text that it continues.
type slot struct {
	Entry        // an item has no key
	from   int   // the index of the old part, or added
	old    Value // what that part held
	asRead bool  // copy the part as it is: it is a << key, or a faulty pair that is not in the tree
}

const added = -1

// align decides which of a collection's old parts each new one continues.
func (w *splicer) align(s *span, old, edited Value) []slot {
	if s.Kind == yaml.SequenceNode {
		return alignItems(old.node().items, edited.node().items)
	}
	read := make([]Entry, len(s.parts)) // with no value where the pair is not in the tree
	position := make(map[string]int, len(s.parts))
	mergeAt := -1
	for i, p := range s.parts {
		name, named := keyName(p.key.Node)
		if _, repeated := position[name]; isMerge(p.key.Node) && mergeAt < 0 {
			mergeAt = i
		} else if named && !repeated && old.find(name) >= 0 {
			position[name], read[i] = i, Entry{Key: name, Value: old.Get(name), Line: p.key.Line}
		}
	}
	if mergeAt >= 0 {
		if slots, ok := w.alignMerged(s, read, mergeAt, edited); ok {
			return slots
		}
	}
	slots := make([]slot, len(edited.n.entries))
	for i, e := range edited.n.entries {
		slots[i] = slot{Entry: e, from: added}
		if from, ok := position[e.Key]; ok {
			slots[i].from, slots[i].old = from, read[from].Value
		}
	}
	fillGaps(slots, read, isRenamed)
	for i, p := range s.parts {
		if read[i].Value.Shape() == Absent && i != mergeAt {
			slots = keepFaulty(slots, i, p.key.Node, position)
		}
	}
	return slots
}

// isRenamed tells a new name from the removal of one entry and the addition of another in its place.
func isRenamed(old, edited Entry) bool {
	same := 0
	for _, e := range old.Value.node().entries {
		if e.Value.Equal(edited.Value.Get(e.Key)) {
			same++
		}
	}
	return old.Line == edited.Line || old.Value.Equal(edited.Value) || 2*same > len(old.Value.node().entries)
}

// keepFaulty puts a faulty pair back after the parts that came before it. A duplicate whose first has gone
// is left out, or it would take the first's place.
func keepFaulty(slots []slot, from int, key *yaml.Node, position map[string]int) []slot {
	name, _ := keyName(key)
	if _, duplicate := position[name]; duplicate && !slices.ContainsFunc(slots, func(s slot) bool { return s.Key == name && !s.asRead }) {
		return slots
	}
	at := 0
	for i, s := range slots {
		if s.from != added && s.from < from {
			at = i + 1
		}
	}
	return slices.Insert(slots, at, slot{from: from, asRead: true})
}

// alignMerged keeps a << key, if the edited mapping is still its sources plus keys of its own.
func (w *splicer) alignMerged(s *span, read []Entry, mergeAt int, edited Value) ([]slot, bool) {
	aliases := []*yaml.Node{s.parts[mergeAt].value.Node}
	if aliases[0].Kind == yaml.SequenceNode {
		aliases = aliases[0].Content
	}
	var sources []Value
	for _, alias := range aliases {
		source, defined := w.anchors[alias.Value]
		if alias.Kind != yaml.AliasNode || !defined {
			return nil, false
		}
		sources = append(sources, source)
	}
	var slots []slot
	var own []Entry
	at := 0
	for i, e := range read {
		if value := edited.Get(e.Key); i == mergeAt {
			slots, at = append(slots, slot{from: i, asRead: true}), len(own)
		} else if e.Value.Shape() != Absent && value.Shape() != Absent {
			own = append(own, Entry{Key: e.Key, Value: value})
			slots = append(slots, slot{Entry: own[len(own)-1], from: i, old: e.Value})
		}
	}
	soFar := mapping(merge(own, at, sources), 0)
	for _, e := range edited.n.entries {
		if !soFar.Get(e.Key).Equal(e.Value) {
			own, slots = append(own, e), append(slots, slot{Entry: e, from: added})
		}
	}
	return slots, mapping(merge(own, at, sources), 0).Equal(edited)
}

// alignItems matches the ends that two sequences share, then items that have moved, then the rest in order.
func alignItems(old, edited []Value) []slot {
	slots := make([]slot, len(edited))
	for i, item := range edited {
		slots[i] = slot{Entry: Entry{Value: item}, from: added}
	}
	match := func(i, from int) { slots[i].from, slots[i].old = from, old[from] }
	head, oldEnd, end := 0, len(old), len(edited)
	for ; head < min(oldEnd, end) && old[head].Equal(edited[head]); head++ {
		match(head, head)
	}
	for ; head < min(oldEnd, end) && old[oldEnd-1].Equal(edited[end-1]); oldEnd, end = oldEnd-1, end-1 {
		match(end-1, oldEnd-1)
	}
	unmatched := map[string][]int{}
	for from := head; from < oldEnd; from++ {
		text := flow(old[from], true)
		unmatched[text] = append(unmatched[text], from)
	}
	for i := head; i < end; i++ {
		if text := flow(edited[i], true); len(unmatched[text]) > 0 {
			match(i, unmatched[text][0])
			unmatched[text] = unmatched[text][1:]
		}
	}
	read := make([]Entry, len(old))
	for i, item := range old {
		read[i].Value = item
	}
	fillGaps(slots, read, func(_, _ Entry) bool { return true })
	return slots
}

// fillGaps lets an added slot continue the old part that has gone from the same place, if they are alike.
func fillGaps(slots []slot, read []Entry, alike func(old, edited Entry) bool) {
	const nearby = 8
	taken := make([]bool, len(read))
	for _, s := range slots {
		if s.from != added {
			taken[s.from] = true
		}
	}
	next := 0
	for i := range slots {
		s := &slots[i]
		for from := next; s.from == added && from < min(len(read), next+nearby) && !taken[from]; from++ {
			if read[from].Value.Shape() != Absent && alike(read[from], s.Entry) {
				s.from, s.old, taken[from] = from, read[from].Value, true
			}
		}
		if s.from != added {
			next = s.from + 1
		}
	}
}
