package xmlfile

import (
	"errors"
	"io"
	"slices"
	"strings"

	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
)

const (
	// guessedElements is how much of a document its records are looked for in.
	guessedElements = 20_000
	// namedRecords is how many records their columns are gathered from.
	namedRecords = 200_000
)

// candidate is the elements at one path.
type candidate struct {
	path       string
	depth      int
	elements   []*node
	structured bool // they have attributes or elements
}

// guessRecord picks the path whose elements have most of the columns. Among equals it is the highest that repeats,
// or else the first that is more than a wrapper.
func guessRecord(request table.Request, selectors []*selector) (string, error) {
	p, err := newParser(request)
	if err != nil {
		return "", err
	}
	defer p.file.Close()
	if err := p.parse(guessedElements); err != nil {
		return "", err
	}
	if root := p.document.children[0]; len(root.parts()) == 0 {
		return "/" + root.name + "/" + recordName, nil
	}
	var best *candidate
	var highest []int
	for _, c := range candidates(p.document) {
		if score := c.score(selectors); best == nil || slices.Compare(score, highest) > 0 {
			best, highest = c, score
		}
	}
	return best.path, nil
}

func candidates(document *node) (all []*candidate) {
	byPath, of := map[string]*candidate{}, map[*node]*candidate{document: {}}
	document.each(func(n *node) {
		path := of[n.parent].path + "/" + n.name
		c := byPath[path]
		if c == nil {
			c = &candidate{path: path, depth: of[n.parent].depth + 1}
			byPath[path], all = c, append(all, c)
		}
		of[n], c.elements, c.structured = c, append(c.elements, n), c.structured || len(n.parts()) > 0
	})
	return all
}

func (c *candidate) score(selectors []*selector) []int {
	columns := 0
	for _, s := range selectors {
		if slices.ContainsFunc(c.elements[:min(len(c.elements), table.SampleRows)], func(n *node) bool { return s.read(n).Form != cell.Absent }) {
			columns++
		}
	}
	parts := c.elements[0].parts()
	rank := 0
	switch repeats := len(c.elements) > 1; {
	case repeats && c.structured:
		rank = 3
	case repeats && len(c.elements[0].parent.parts()) == len(c.elements):
		rank = 2
	case len(parts) > 1 || len(parts) == 1 && len(parts[0].parts()) == 0:
		rank = 1
	}
	return []int{columns, rank, -c.depth, len(c.elements)}
}

// Names lists the attributes and the elements of the records, with inner ones as dotted names.
// An element that repeats is one column, which holds its markup.
func (Format) Names(request table.Request) ([]string, error) {
	r, err := open(request)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var top outline
	for range namedRecords {
		record, _, err := r.nextRecord()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		top.name = record.name
		top.add(record)
	}
	if top.name == "" {
		return nil, errors.New("it has no records to tell its columns by; declare them")
	}
	names := top.names("")
	if len(names) == 0 || top.hasText && top.inner(top.name, false) == nil {
		names = append(names, columnName(top.name))
	}
	return names, nil
}

// outline is the parts that the elements of one name have.
type outline struct {
	name                        string
	attribute, repeats, hasText bool
	parts                       []*outline
	lastParent                  *node
}

func (o *outline) inner(name string, attribute bool) *outline {
	for _, part := range o.parts {
		if part.attribute == attribute && strings.EqualFold(part.name, name) {
			return part
		}
	}
	return nil
}

func (o *outline) add(n *node) {
	o.hasText = o.hasText || n.hasText()
	for _, part := range n.parts() {
		inner := o.inner(part.name, !part.isElement())
		if inner == nil {
			inner = &outline{name: part.name, attribute: !part.isElement()}
			o.parts = append(o.parts, inner)
		}
		inner.repeats, inner.lastParent = inner.repeats || inner.lastParent == n, n
		inner.add(part)
	}
}

func (o *outline) names(prefix string) (names []string) {
	for _, part := range o.parts {
		name := prefix + columnName(part.name)
		if part.attribute && o.inner(part.name, false) != nil {
			name = prefix + "@" + part.name
		}
		if part.repeats || part.hasText || len(part.parts) == 0 {
			names = append(names, name)
		}
		if !part.repeats {
			names = append(names, part.names(name+".")...)
		}
	}
	return names
}
