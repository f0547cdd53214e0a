package model

import (
	"errors"
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// document is a file's text and what was read from it.
type document struct {
	source []byte

	text     string // source as UTF-8, with no byte order mark and with a final line break
	readable string // text with the faulty lines masked as comments; the offsets are the same
	marked   bool   // source starts with a byte order mark
	unended  bool   // source has no final line break
	newline  string
	end      int // where the first YAML document ends

	root          Value
	problems      []Diagnostic
	faults        []lineRange // the masked lines before end
	versionHidden bool        // the millrace key may be among them
}

// lineRange is the lines from first up to, and not including, next.
type lineRange struct{ first, next int }

func read(source []byte) *document {
	d := &document{source: slices.Clone(source), newline: "\n", root: Map()}
	d.text, d.problems = decode(source)
	d.marked = strings.HasPrefix(d.text, byteOrderMark)
	d.text = strings.TrimLeft(d.text, byteOrderMark)
	if i := strings.IndexByte(d.text, '\n'); i > 0 && d.text[i-1] == '\r' {
		d.newline = "\r\n"
	}
	if d.unended = d.text != "" && !strings.HasSuffix(d.text, "\n"); d.unended {
		d.text += d.newline
	}
	all := splitLines(d.text)
	d.end = all.start(d.firstDocument(all))
	if top := d.parseAroundFaults(all); top != nil {
		c := newConverter(splitLines(d.readable))
		d.root = c.value(top)
		d.problems = append(d.problems, c.problems...)
	}
	return d
}

// firstDocument returns the number of lines in the first YAML document, and reports any other.
func (d *document) firstDocument(all *lines) int {
	isMarker := func(line string) bool {
		return (strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")) && (len(line) == 3 || isBlank(line[3:4]))
	}
	first := all.nextContent(0)
	for strings.HasPrefix(all.line(first), "%") {
		first = all.nextContent(first + 1)
	}
	end := first + 1
	for end < all.count() && !isMarker(all.line(end)) {
		end++
	}
	for i := end; i < all.count(); i++ {
		line := all.line(i)
		if isMarker(line) {
			line = line[3:]
		}
		if isContent(line) {
			d.problems = append(d.problems, Diagnostic{
				Severity: Error, Code: "documents", Line: end + 1,
				Message:    "a second YAML document starts here, and a scenario file holds only one",
				Suggestion: "Remove the line " + all.line(end)[:3] + ", or move what follows it to a file of its own.",
			})
			break
		}
	}
	return end
}

// parseYAML returns the top node of a document, or nil for an empty one. On an error it also returns
// how far it had read, which says more than the line in the library's message.
func parseYAML(text string) (top *yaml.Node, reached int, err error) {
	reader := &lineReader{rest: text}
	defer func() {
		// The library panics on a few malformed inputs.
		if recover() != nil {
			top, reached, err = nil, len(text)-len(reader.rest), errors.New("malformed")
		}
	}()
	var doc, surplus yaml.Node
	decoder := yaml.NewDecoder(reader)
	if err = decoder.Decode(&doc); err == nil {
		// What follows a complete top node is only looked at on the next call.
		if err = decoder.Decode(&surplus); err == nil {
			err = errors.New("surplus text")
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, len(text) - len(reader.rest), err
	}
	if len(doc.Content) == 0 || isEmpty(doc.Content[0]) {
		return nil, len(text), nil
	}
	return doc.Content[0], len(text), nil
}

// isEmpty reports whether a node has no text at all, like the value of "key:".
func isEmpty(y *yaml.Node) bool { return isPlain(y) && y.Value == "" && y.Anchor == "" }

func isPlain(y *yaml.Node) bool { return y.Kind == yaml.ScalarNode && y.Style == 0 }

// lineReader gives out no more than a line at a time.
type lineReader struct{ rest string }

func (r *lineReader) Read(p []byte) (int, error) {
	if r.rest == "" {
		return 0, io.EOF
	}
	next := r.rest[:min(len(p), len(r.rest))]
	if i := strings.IndexByte(next, '\n'); i >= 0 {
		next = next[:i+1]
	}
	r.rest = r.rest[len(next):]
	return copy(p, next), nil
}
