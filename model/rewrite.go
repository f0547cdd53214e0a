package model

import (
	"errors"
	"slices"
	"strings"
)

// setAsideHeading stands above text that saving could not leave where it was.
const setAsideHeading = "# Millrace could not keep this text in its place:"

// taskDepth is the number of keys that lead to a task.
const taskDepth = 4

// rewrite returns the document that holds root, with as little of the text changed as it can.
// Each attempt is read back, and only one that gives root is accepted.
func (d *document) rewrite(root Value) (*document, error) {
	if root.Equal(d.root) {
		return d, nil
	}
	attempts := []func() string{
		func() string { return d.keepingFaults(d.splice(root, strategy{})) },
		func() string { return d.keepingFaults(d.splice(root, strategy{quoteAll: true})) },
		func() string { return d.keepingFaults(d.splice(root, strategy{quoteAll: true, depth: taskDepth})) },
		func() string { return d.keepingFaults(d.withFaultsAsComments().splice(root, strategy{quoteAll: true})) },
		func() string { return d.keepingFaults(d.splice(root, strategy{quoteAll: true, depth: 1})) },
		func() string { return d.afresh(root) },
	}
	for _, attempt := range attempts {
		if result := read(d.encode(attempt())); result.root.Equal(root) && len(result.faults) <= len(d.faults) {
			return result, nil
		}
	}
	return nil, errors.New("cannot save the scenario: one of its names is over 1,000 characters long, or is not valid text")
}

// keepingFaults adds, as comments at the end, any faulty or precious text that an edit has removed along
// with its surroundings. The author never saw it in the window, so did not choose to delete it.
func (d *document) keepingFaults(text string, precious []string) string {
	all := splitLines(d.text)
	for _, fault := range d.faults {
		precious = append(precious, all.between(fault.first, fault.next))
	}
	lost := slices.DeleteFunc(precious, func(piece string) bool {
		return strings.Contains(text, piece) || strings.Contains(text, d.comments(piece))
	})
	return text + d.setAside(lost...)
}

func (d *document) withFaultsAsComments() *document {
	all := splitLines(d.text)
	faulty := make(map[int]bool)
	for _, fault := range d.faults {
		for i := fault.first; i < fault.next; i++ {
			faulty[i] = true
		}
	}
	var text strings.Builder
	for i := range all.count() {
		if !faulty[i] {
			text.WriteString(all.between(i, i+1))
			continue
		}
		if !faulty[i-1] {
			text.WriteString(setAsideHeading + d.newline)
		}
		text.WriteString(d.comments(all.between(i, i+1)))
	}
	return read([]byte(text.String()))
}

// afresh is the last resort: a new text, followed by the old one as comments.
func (d *document) afresh(root Value) string {
	return strings.ReplaceAll(emitter{quoteAll: true}.block(root, nil, 0), "\n", d.newline) + d.setAside(d.text)
}

func (d *document) setAside(pieces ...string) string {
	if len(pieces) == 0 {
		return ""
	}
	text := setAsideHeading + d.newline
	for _, piece := range pieces {
		text += d.comments(piece)
	}
	return text
}

// comments turns each line of a piece of text into a comment.
func (d *document) comments(piece string) string {
	var text strings.Builder
	all := splitLines(piece)
	for i := range all.count() {
		line := all.line(i)
		if hasControl(line) {
			line = doubleQuoted(line)
		}
		text.WriteString("# " + line + d.newline)
	}
	return text.String()
}

// encode gives text the byte order mark and the ending that the source had.
func (d *document) encode(text string) []byte {
	if d.unended && !strings.HasSuffix(text, d.newline+d.newline) {
		text = strings.TrimSuffix(text, d.newline)
	}
	if d.marked {
		text = byteOrderMark + text
	}
	return []byte(text)
}
