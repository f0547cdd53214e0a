package model

import (
	"slices"
	"strings"
)

const (
	// lineWidth is how long a new entry may be and still go on one line.
	lineWidth  = 120
	indentStep = 2
	// itemKey stands for a sequence's item in a path of keys.
	itemKey = "-"
)

// emitter writes new values the way a person would. Its lines end in \n.
type emitter struct {
	quoteAll bool // write no block scalars, which can swallow the comments that follow them
}

// flow writes a value on one line.
func flow(v Value, inFlow bool) string {
	var parts []string
	switch v.Shape() {
	case Scalar:
		return newScalar(v.n.text, inFlow)
	case Sequence:
		for _, item := range v.n.items {
			parts = append(parts, flow(item, true))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Mapping:
		for _, e := range v.n.entries {
			parts = append(parts, flowEntry(e))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "null"
}

func flowEntry(e Entry) string { return newScalar(e.Key, true) + ": " + flow(e.Value, true) }

// block writes the entries or items of a collection, a line or more each.
func (e emitter) block(v Value, path []string, indent int) string {
	var out strings.Builder
	for _, entry := range v.node().entries {
		out.WriteString(spaces(indent) + e.entry(entry, path, indent))
	}
	for _, item := range v.node().items {
		out.WriteString(spaces(indent) + e.item(item, path, indent))
	}
	return out.String()
}

// entry writes a pair of a block mapping, from its key to its last line break.
func (e emitter) entry(entry Entry, path []string, indent int) string {
	key := newScalar(entry.Key, false) + ":"
	return key + e.value(entry.Value, below(path, entry.Key), indent, len(key))
}

func (e emitter) item(item Value, path []string, indent int) string {
	value := e.value(item, below(path, itemKey), indent, 1)
	if nested, ok := strings.CutPrefix(value, "\n"+spaces(indent+indentStep)); ok {
		return "- " + nested
	}
	return "-" + value
}

// value writes what follows the colon or dash of a part at an indent, whose line has used some columns already.
func (e emitter) value(v Value, path []string, indent, used int) string {
	if strings.Contains(v.Text(), "\n") && !e.quoteAll {
		if text, ok := blockScalar(v.Text(), false, indent+indentStep); ok {
			return " " + text + "\n"
		}
	}
	n := v.node()
	if len(n.entries)+len(n.items) == 0 {
		return " " + flow(v, false) + "\n"
	}
	if !isListing(path) && !isMultiline(v) {
		// A row stays on its line however long it is.
		isRow := n.shape == Sequence && path[len(path)-1] == itemKey
		if line := flow(v, false); isRow || indent+used+1+len(line) <= lineWidth {
			return " " + line + "\n"
		}
	}
	return "\n" + e.block(v, path, indent+indentStep)
}

// isListing reports whether a path leads to a mapping that has a line for each entry, however short.
func isListing(path []string) bool {
	switch len(path) {
	case 1:
		return path[0] != "params" && slices.Contains(sectionOrder, path[0])
	case 2:
		return path[0] == "processes" || path[0] == "events"
	case 3:
		return path[0] == "processes" && path[2] == "tasks" || path[2] == "control"
	}
	return false
}

func isMultiline(v Value) bool {
	n := v.node()
	return strings.Contains(n.text, "\n") || slices.ContainsFunc(n.items, isMultiline) ||
		slices.ContainsFunc(n.entries, func(e Entry) bool { return isMultiline(e.Value) })
}

// below returns a path one key longer. It may share memory with its siblings, so it is only for passing down.
func below(path []string, key string) []string { return append(path, key) }
