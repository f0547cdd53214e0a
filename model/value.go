package model

import (
	"slices"
	"strings"
	"sync"
)

// Shape says what a Value holds.
type Shape int

// The shapes of a Value.
const (
	Absent   Shape = iota // no value: a key that is not there
	Null                  // null, ~ or nothing after the colon
	Scalar                // text; numbers and truth values are kept as they were spelt
	Sequence              // a list
	Mapping               // keys and values, in order
)

// Value is an immutable node of a scenario's tree. The zero Value is absent.
// Every method is safe on every shape, and returns a zero value on the wrong one.
type Value struct{ n *node }

// Entry is one key of a mapping with its value. Line is the line of the key, or 0 for a key made by an edit.
type Entry struct {
	Key   string
	Value Value
	Line  int
}

type node struct {
	shape   Shape
	line    int
	text    string
	items   []Value
	entries []Entry
	index   *keyIndex // shared between mappings with the same keys; nil for small ones
}

// keyIndex finds keys in a large mapping. It is built on first use.
type keyIndex struct {
	once     sync.Once
	position map[string]int
}

const smallMapping = 16

// Text returns a scalar. Bytes that are not UTF-8, which no file could hold, become U+FFFD.
func Text(s string) Value {
	return Value{&node{shape: Scalar, text: strings.ToValidUTF8(s, "\uFFFD")}}
}

// NullValue returns the null value.
func NullValue() Value { return Value{&node{shape: Null}} }

// List returns a sequence of the items that are not absent.
func List(items ...Value) Value {
	kept := slices.DeleteFunc(slices.Clone(items), func(v Value) bool { return v.n == nil })
	return Value{&node{shape: Sequence, items: kept}}
}

// Map returns a mapping of the entries whose values are not absent. Of entries with one key, the first is kept.
func Map(entries ...Entry) Value {
	kept := make([]Entry, 0, len(entries))
	seen := make(map[string]bool, len(entries))
	for _, e := range entries {
		if e.Value.n != nil && !seen[e.Key] {
			seen[e.Key] = true
			kept = append(kept, e)
		}
	}
	return mapping(kept, 0)
}

// mapping takes ownership of entries, whose keys must differ.
func mapping(entries []Entry, line int) Value {
	n := &node{shape: Mapping, entries: entries, line: line}
	if len(entries) > smallMapping {
		n.index = &keyIndex{}
	}
	return Value{n}
}

var absent node

func (v Value) node() *node {
	if v.n == nil {
		return &absent
	}
	return v.n
}

// Shape says what the value holds.
func (v Value) Shape() Shape { return v.node().shape }

// Text returns the text of a scalar.
func (v Value) Text() string { return v.node().text }

// Items returns a copy of the items of a sequence.
func (v Value) Items() []Value { return slices.Clone(v.node().items) }

// Entries returns a copy of the entries of a mapping, in order.
func (v Value) Entries() []Entry { return slices.Clone(v.node().entries) }

// Line returns the line on which the value starts, or 0 for a value made by an edit.
func (v Value) Line() int { return v.node().line }

// Get returns the value of a mapping's key.
func (v Value) Get(key string) Value {
	if i := v.find(key); i >= 0 {
		return v.n.entries[i].Value
	}
	return Value{}
}

func (v Value) find(key string) int {
	n := v.node()
	if n.index == nil {
		return slices.IndexFunc(n.entries, func(e Entry) bool { return e.Key == key })
	}
	n.index.once.Do(func() {
		n.index.position = make(map[string]int, len(n.entries))
		for i, e := range n.entries {
			n.index.position[e.Key] = i
		}
	})
	if i, ok := n.index.position[key]; ok {
		return i
	}
	return -1
}

// With returns the mapping with key set to value. An existing key keeps its place, a new one goes last,
// and an absent value removes the key. Setting a key on any other shape starts a new mapping.
func (v Value) With(key string, value Value) Value {
	n, i := v.node(), v.find(key)
	switch {
	case i < 0 && value.n == nil:
		return v
	case i < 0:
		return v.insert(len(n.entries), Entry{Key: key, Value: value})
	case value.n == nil:
		return mapping(slices.Concat(n.entries[:i], n.entries[i+1:]), n.line)
	case n.entries[i].Value.Equal(value):
		return v
	}
	changed := *n
	changed.entries = slices.Clone(n.entries)
	changed.entries[i].Value = value
	return Value{&changed}
}

func (v Value) insert(at int, e Entry) Value {
	n := v.node()
	return mapping(slices.Concat(n.entries[:at], []Entry{e}, n.entries[at:]), n.line)
}

// Equal reports whether two values hold the same things in the same order, whatever their lines.
func (v Value) Equal(other Value) bool {
	if v.n == other.n {
		return true
	}
	a, b := v.node(), other.node()
	return a.shape == b.shape && a.text == b.text &&
		slices.EqualFunc(a.items, b.items, Value.Equal) &&
		slices.EqualFunc(a.entries, b.entries, func(x, y Entry) bool { return x.Key == y.Key && x.Value.Equal(y.Value) })
}
