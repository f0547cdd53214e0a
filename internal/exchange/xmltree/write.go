package xmltree

import (
	"regexp"
	"slices"
	"strings"

	"millrace/internal/secret"
)

const removed = "(removed)"

var (
	escapeText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", "]]>", "]]&gt;", "\r", "")
	escapeAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\n", "&#10;", "\r", "")
)

// XML writes the node as indented text to be kept for people to read: without empty elements, and without secrets.
func (n *Node) XML() string {
	var out strings.Builder
	n.write(&out, "", false)
	return out.String()
}

func (n *Node) write(out *strings.Builder, indent string, hidden bool) {
	if n.isBlank() {
		return
	}
	hidden = hidden || n.holdsSecret()
	out.WriteString(indent + "<" + n.Name)
	for _, attr := range n.Attrs {
		if attr.Value != "" {
			isValue := !strings.HasSuffix(strings.ToLower(attr.Name), "name")
			out.WriteString(" " + attr.Name + `="` + escapeAttribute.Replace(shown(attr.Value, hidden && isValue || secret.IsName(attr.Name))) + `"`)
		}
	}
	text := escapeText.Replace(shown(strings.TrimSpace(n.text.Value), hidden && !slices.Contains(namingElements, n.Name)))
	if text == "" && len(n.Children) == 0 {
		out.WriteString("/>\n")
		return
	}
	out.WriteString(">" + text)
	if len(n.Children) > 0 {
		out.WriteString("\n")
		for _, child := range n.Children {
			child.write(out, indent+"  ", hidden)
		}
		out.WriteString(indent)
	}
	out.WriteString("</" + n.Name + ">\n")
}

func (n *Node) isBlank() bool {
	return n == nil || len(n.Attrs) == 0 && strings.TrimSpace(n.text.Value) == "" && !slices.ContainsFunc(n.Children, func(c *Node) bool { return !c.isBlank() })
}

// namingElements name the value beside them, in a list of pairs.
var namingElements = []string{"name", "key", "code", "variable_name", "parameter", "header"}

func (n *Node) holdsSecret() bool {
	if secret.IsName(n.Name) || n.Peek("@Sensitive") == "1" || n.Has("@Encrypted") {
		return true
	}
	isPair := len(n.Children) > 0 && !slices.ContainsFunc(n.Children, func(c *Node) bool { return c.Name == "GUI" || c.Name == "xloc" })
	return slices.ContainsFunc([]string{"@name", "@Name", "@ObjectName"}, func(path string) bool { return len(n.Children) <= 2 && secret.IsName(n.Peek(path)) }) ||
		isPair && slices.ContainsFunc(namingElements, func(path string) bool { return secret.IsName(n.Peek(path)) })
}

var reference = regexp.MustCompile(`^\$\{[^}]*\}$`)

func shown(value string, hidden bool) string {
	if hidden && value != "" && !reference.MatchString(value) {
		return removed
	}
	return secret.Scrub(value, removed)
}
