package xmlfile

import (
	"slices"
	"strings"

	"github.com/antchfx/xpath"
)

// navigator lets XPath walk nodes. A prefix that the expression never mentions is hidden, so that Name also finds g:Name.
type navigator struct {
	at         *node
	expression string
}

func (n *navigator) NodeType() xpath.NodeType { return n.at.kind }
func (n *navigator) LocalName() string        { return n.at.name }
func (n *navigator) Value() string            { return n.at.value() }

func (n *navigator) Prefix() string {
	if n.at.prefix != "" && strings.Contains(n.expression, n.at.prefix+":") {
		return n.at.prefix
	}
	return ""
}

func (n *navigator) Copy() xpath.NodeNavigator {
	twin := *n
	return &twin
}

func (n *navigator) MoveToRoot() {
	for n.at.parent != nil {
		n.at = n.at.parent
	}
}

func (n *navigator) MoveToParent() bool {
	if n.at.parent == nil {
		return false
	}
	n.at = n.at.parent
	return true
}

func (n *navigator) MoveToNextAttribute() bool {
	rest := n.at.attributes
	if n.at.kind == xpath.AttributeNode {
		rest = n.at.parent.attributes[n.at.index+1:]
	}
	return n.moveAmong(rest, slices.IndexFunc(rest, func(a *node) bool { return !a.isDeclaration() }))
}

func (n *navigator) MoveToChild() bool    { return n.moveAmong(n.at.children, 0) }
func (n *navigator) MoveToFirst() bool    { return n.at.index > 0 && n.moveAmong(n.siblings(), 0) }
func (n *navigator) MoveToNext() bool     { return n.moveAmong(n.siblings(), n.at.index+1) }
func (n *navigator) MoveToPrevious() bool { return n.moveAmong(n.siblings(), n.at.index-1) }

func (n *navigator) MoveTo(other xpath.NodeNavigator) bool {
	twin, ok := other.(*navigator)
	if ok {
		n.at = twin.at
	}
	return ok
}

func (n *navigator) siblings() []*node {
	if n.at.parent == nil || n.at.kind == xpath.AttributeNode {
		return nil
	}
	return n.at.parent.children
}

func (n *navigator) moveAmong(nodes []*node, i int) bool {
	if i < 0 || i >= len(nodes) {
		return false
	}
	n.at = nodes[i]
	return true
}
