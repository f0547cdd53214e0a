// Package xmltree reads an XML file into a small tree that remembers which of its values have been read,
// so that an importer can name every option that it has ignored.
//
// A path is local names joined by slashes, such as "fields/field". It may end in "@attribute", a * stands for any name,
// and "" is the node itself. Every method is safe on a nil node.
package xmltree

import (
	"slices"
	"strconv"
	"strings"
)

// Node is an element.
type Node struct {
	Name, Prefix string
	Space        string // the namespace of its prefix, or "" when that is unbound
	Line         int
	Parent       *Node
	Children     []*Node
	Attrs        []*Attr // without the declarations of namespaces

	text leaf
}

// Attr is an attribute.
type Attr struct {
	Name, Prefix string
	leaf
}

type leaf struct {
	Value string
	read  bool
}

// Option is a value, and its path from the node that was asked.
type Option struct{ Path, Value string }

// All returns the elements at a path.
func (n *Node) All(path string) []*Node {
	if n == nil {
		return nil
	}
	if path == "" {
		return []*Node{n}
	}
	name, rest, _ := strings.Cut(path, "/")
	var found []*Node
	for _, child := range n.Children {
		if name == child.Name || name == "*" {
			found = append(found, child.All(rest)...)
		}
	}
	return found
}

// Child returns the first element at a path, or nil.
func (n *Node) Child(path string) *Node {
	if n == nil || path == "" {
		return n
	}
	name, rest, _ := strings.Cut(path, "/")
	for _, child := range n.Children {
		if name == child.Name || name == "*" {
			if found := child.Child(rest); found != nil {
				return found
			}
		}
	}
	return nil
}

// Find returns the elements with this name at any depth below the node.
func (n *Node) Find(name string) []*Node {
	var found []*Node
	n.walk(func(below *Node) {
		if below != n && below.Name == name {
			found = append(found, below)
		}
	})
	return found
}

func (n *Node) walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, child := range n.Children {
		child.walk(visit)
	}
}

func (n *Node) leaves(path string) []*leaf {
	elements, attribute, isAttribute := strings.Cut(path, "@")
	var found []*leaf
	for _, element := range n.All(strings.TrimSuffix(elements, "/")) {
		if !isAttribute {
			found = append(found, &element.text)
			continue
		}
		for _, attr := range element.Attrs {
			if attribute == attr.Name || attribute == "*" {
				found = append(found, &attr.leaf)
			}
		}
	}
	return found
}

// Has reports whether there is anything at a path, even if it is empty.
func (n *Node) Has(path string) bool { return len(n.leaves(path)) > 0 }

// Peek returns the first value at a path, trimmed, and does not count it as read.
func (n *Node) Peek(path string) string {
	if found := n.leaves(path); len(found) > 0 {
		return strings.TrimSpace(found[0].Value)
	}
	return ""
}

// Raw reads the first value at a path, with its white space.
func (n *Node) Raw(path string) string {
	found := n.leaves(path)
	if len(found) == 0 {
		return ""
	}
	found[0].read = true
	return found[0].Value
}

// Text reads the first value at a path, trimmed.
func (n *Node) Text(path string) string { return strings.TrimSpace(n.Raw(path)) }

// Attr reads an attribute by its local name, with its white space.
func (n *Node) Attr(name string) string { return n.Raw("@" + name) }

// Flag reads a value that is true when it is Y, yes, true, 1 or -1.
func (n *Node) Flag(path string) bool {
	return slices.Contains([]string{"y", "yes", "true", "1", "-1"}, strings.ToLower(n.Text(path)))
}

// Int reads a whole number. Anything else gives the fallback, and stays unread.
func (n *Node) Int(path string, fallback int) int {
	number, err := strconv.Atoi(n.Peek(path))
	if err != nil {
		return fallback
	}
	n.Raw(path)
	return number
}

// Ignore counts everything at these paths, and below them, as read.
func (n *Node) Ignore(paths ...string) {
	for _, path := range paths {
		for _, value := range n.leaves(path) {
			value.read = true
		}
		for _, element := range n.All(path) {
			element.walk(func(below *Node) {
				below.text.read = true
				for _, attr := range below.Attrs {
					attr.read = true
				}
			})
		}
	}
}

// Default counts each value at a path as read if it is one of these, whatever its case.
func (n *Node) Default(path string, values ...string) {
	for _, found := range n.leaves(path) {
		text := strings.TrimSpace(found.Value)
		found.read = found.read || slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, text) })
	}
}

// Unread lists the values in and below the node that are neither blank nor read.
func (n *Node) Unread() []Option { return n.appendUnread(nil, "") }

func (n *Node) appendUnread(options []Option, prefix string) []Option {
	if n == nil {
		return options
	}
	add := func(path string, value leaf) {
		if text := strings.TrimSpace(value.Value); text != "" && !value.read {
			options = append(options, Option{path, text})
		}
	}
	add(strings.TrimSuffix(prefix, "/"), n.text)
	for _, attr := range n.Attrs {
		add(prefix+"@"+attr.Name, attr.leaf)
	}
	for _, child := range n.Children {
		options = child.appendUnread(options, prefix+child.Name+"/")
	}
	return options
}
