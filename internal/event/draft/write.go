package draft

import (
	"encoding/json"
	"html"
	"slices"
	"strings"
)

const indent = "  "

// XML returns the draft as an XML document.
func (d Draft) XML() string { return d.root.xml("") }

// JSON returns the draft as a JSON object, in which the same paths find the same values.
func (d Draft) JSON() string { return d.root.object("") }

func (e *element) xml(margin string) string {
	open := margin + "<" + e.name
	for _, a := range e.attributes {
		open += " " + a.name + `="` + html.EscapeString(a.value.text) + `"`
	}
	if open += ">"; e.value != nil {
		open += html.EscapeString(e.value.text)
	}
	lines := []string{open}
	for _, child := range e.children {
		lines = append(lines, child.xml(margin+indent))
	}
	if len(lines) > 1 {
		lines = append(lines, margin)
	}
	return strings.Join(lines, "\n") + "</" + e.name + ">"
}

func (e *element) object(margin string) string {
	var members []string
	add := func(name, text string) { members = append(members, "\n"+margin+indent+quote(name)+": "+text) }
	for _, a := range e.attributes {
		name := a.name
		if slices.ContainsFunc(e.children, func(child *element) bool { return child.name == name }) {
			name = "@" + name
		}
		add(name, a.value.json())
	}
	if e.value != nil {
		add("#text", e.value.json())
	}
	for _, child := range e.children {
		if child.value != nil && len(child.attributes)+len(child.children) == 0 {
			add(child.name, child.value.json())
		} else {
			add(child.name, child.object(margin+indent))
		}
	}
	return "{" + strings.Join(members, ",") + "\n" + margin + "}"
}

func (v *value) json() string {
	if v.bare {
		return v.text
	}
	return quote(v.text)
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // any text will do
	return string(quoted)
}
