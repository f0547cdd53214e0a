package xmlfile

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/antchfx/xpath"
)

// node is the document, an element, an attribute or a run of text.
type node struct {
	kind         xpath.NodeType
	prefix, name string
	text         string
	parent       *node
	index        int // among the parent's children or attributes
	children     []*node
	attributes   []*node // with namespace declarations

	line       int64
	start, end int64 // offsets in the text
	held       bool  // records in it, or around it, are waiting for its end
	number     bool  // it was a number in JSON
}

func (n *node) add(child *node) *node {
	list := &n.children
	if child.kind == xpath.AttributeNode {
		list = &n.attributes
	}
	child.parent, child.index = n, len(*list)
	*list = append(*list, child)
	return child
}

func (n *node) isElement() bool     { return n.kind == xpath.ElementNode }
func (n *node) isDeclaration() bool { return n.prefix == "xmlns" || n.name == "xmlns" }
func (n *node) isNilMark() bool     { return n.name == "nil" && n.prefix != "" }

func (n *node) isNil() bool {
	for _, a := range n.attributes {
		if a.isNilMark() {
			return a.text == "true" || a.text == "1"
		}
	}
	return false
}

func (n *node) hasText() bool {
	return slices.ContainsFunc(n.children, func(child *node) bool { return strings.TrimSpace(child.text) != "" })
}

// parts lists the attributes and the elements that hold data.
func (n *node) parts() (parts []*node) {
	for _, a := range n.attributes {
		if !a.isDeclaration() && !a.isNilMark() && a.prefix != "xsi" {
			parts = append(parts, a)
		}
	}
	for _, child := range n.children {
		if child.isElement() {
			parts = append(parts, child)
		}
	}
	return parts
}

func (n *node) value() string {
	switch len(n.children) {
	case 0:
		return n.text
	case 1:
		return n.children[0].value()
	}
	var all strings.Builder
	for _, child := range n.children {
		all.WriteString(child.value())
	}
	return all.String()
}

// each visits the elements in and below n, in document order.
func (n *node) each(visit func(*node)) {
	if n.isElement() {
		visit(n)
	}
	for _, child := range n.children {
		child.each(visit)
	}
}

func (n *node) qualified() string {
	if n.prefix == "" {
		return n.name
	}
	return n.prefix + ":" + n.name
}

var (
	textEscapes      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	attributeEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\r", "&#13;", "\n", "&#10;", "\t", "&#9;")
)

func (n *node) appendXML(out []byte) []byte {
	if n.kind == xpath.TextNode {
		return append(out, textEscapes.Replace(n.text)...)
	}
	out = append(append(out, '<'), n.qualified()...)
	for _, a := range n.attributes {
		out = append(out, " "+a.qualified()+`="`+attributeEscapes.Replace(a.text)+`"`...)
	}
	if len(n.children) == 0 {
		return append(out, "/>"...)
	}
	out = append(out, '>')
	for _, child := range n.children {
		out = child.appendXML(out)
	}
	return append(append(append(out, "</"...), n.qualified()...), '>')
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-F]{4,6}_`)

// elementName spells a column's name as SQL/XML does, with _x0020_ for a space.
func elementName(name string) string {
	var out strings.Builder
	for i, r := range name {
		letter := r == '_' && !looksEscaped(name[i:]) || unicode.IsLetter(r) && isName(string(r))
		if letter || i > 0 && (r == '-' || r == '.' || r >= '0' && r <= '9') {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "_x%04X_", r)
		}
	}
	return out.String()
}

func looksEscaped(text string) bool {
	at := escapedCharacter.FindStringIndex(text + "_")
	return at != nil && at[0] == 0
}

// isName asks the parser, which knows the letters that XML allows.
func isName(text string) bool {
	_, err := xml.NewDecoder(strings.NewReader("<" + text + "/>")).RawToken()
	return err == nil
}

// columnName undoes elementName.
func columnName(name string) string {
	if !strings.Contains(name, "_x") {
		return name
	}
	return escapedCharacter.ReplaceAllStringFunc(name, func(escape string) string {
		code, _ := strconv.ParseInt(escape[2:len(escape)-1], 16, 32)
		return string(rune(code))
	})
}
