package xmlfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"

	"github.com/antchfx/xpath"
)

// ErrTooDeep is the error for a document that is nested beyond its limit.
var ErrTooDeep = errors.New("it is nested too deeply")

// Document is a small tree that is whole in memory. Once built it never changes, so goroutines may share it.
type Document struct {
	top  *node
	text []byte // what it was parsed from, if it was
}

// Parse reads UTF-8 text exactly as a file is read.
func Parse(text []byte, maxDepth int) (*Document, error) {
	p := &parser{document: &node{kind: xpath.RootNode}, decoder: xml.NewDecoder(bytes.NewReader(text))}
	p.open, p.decoder.CharsetReader = p.document, alreadyUTF8
	for p.depth <= maxDepth {
		if _, _, err := p.step(); errors.Is(err, io.EOF) {
			return &Document{p.document, text}, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, ErrTooDeep
}

// Name returns the name of the root element.
func (d *Document) Name() string { return d.top.children[0].name }

// Attribute returns an attribute of the root element, or "". One with a prefix, such as xsi:type, is another attribute.
func (d *Document) Attribute(name string) string {
	for _, a := range d.top.children[0].attributes {
		if a.name == name && a.prefix == "" {
			return a.text
		}
	}
	return ""
}

// String writes the document as XML.
func (d *Document) String() string { return d.source(d.top.children[0]) }

func (d *Document) source(n *node) string {
	switch {
	case !n.isElement():
		return n.value()
	case d.text == nil:
		return string(n.appendXML(nil))
	}
	return string(d.text[n.start:n.end])
}

// Builder makes a document from another syntax. The zero Builder is ready.
type Builder struct {
	top, open *node
	elements  int64
}

// Open starts an element, under any name.
func (b *Builder) Open(name string, line int) {
	if b.top == nil {
		b.top = &node{kind: xpath.RootNode}
		b.open = b.top
	}
	b.elements++
	b.open = b.open.add(&node{kind: xpath.ElementNode, name: spelled(name), line: int64(line), start: b.elements})
}

// Attribute gives the open element an attribute. A number keeps its point whatever the store's decimal mark.
func (b *Builder) Attribute(name, text string, number bool) {
	b.open.add(&node{kind: xpath.AttributeNode, name: spelled(name), text: text, number: number, line: b.open.line})
}

// Text gives the open element its text.
func (b *Builder) Text(text string, number bool) {
	b.open.number = number
	b.open.add(&node{kind: xpath.TextNode, text: text, number: number, line: b.open.line})
}

// Nil marks the open element as NULL.
func (b *Builder) Nil() {
	b.open.add(&node{kind: xpath.AttributeNode, prefix: "xsi", name: "nil", text: "true", line: b.open.line})
}

// Close ends the open element.
func (b *Builder) Close() { b.open = b.open.parent }

// Document returns what was built.
func (b *Builder) Document() *Document { return &Document{top: b.top} }

// spelled is elementName, quickly for the usual names.
func spelled(name string) string {
	for i := range len(name) {
		c := name[i]
		escape := i+1 < len(name) && name[i+1] == 'x'
		if letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' && !escape; !letter && (i == 0 || c < '0' || c > '9') {
			return elementName(name)
		}
	}
	if name == "" {
		return "_"
	}
	return name
}
