package pnml

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// PlainNet is a place/transition net to be written.
type PlainNet struct {
	Name        string
	Places      []PlainPlace
	Transitions []PlainTransition
}

// PlainPlace is a place with its first tokens.
type PlainPlace struct {
	Name         string
	X, Y, Tokens int
}

// PlainTransition is a transition with its arcs.
type PlainTransition struct {
	Name         string
	X, Y         int
	Takes, Gives []Weight
}

// Weight is an arc to or from the place at a position.
type Weight struct{ Place, Tokens int }

// Write writes the net as PNML. Ids are made up, so that names may be any text.
func (n *PlainNet) Write(w io.Writer) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	line := func(format string, args ...any) { _, _ = fmt.Fprintf(out, format+"\n", args...) }
	line(`<?xml version="1.0" encoding="UTF-8"?>`)
	line(`<pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">`)
	line(`  <net id="net" type="http://www.pnml.org/version-2009/grammar/ptnet">`)
	line(`    %s`, nameLabel(n.Name))
	line(`    <page id="page">`)
	const position = `<graphics><position x="%d" y="%d"/></graphics>`
	for i, p := range n.Places {
		line(`      <place id="p%d">%s`+position+`%s</place>`, i+1, nameLabel(p.Name), p.X, p.Y, countLabel("initialMarking", p.Tokens, 0))
	}
	for i, t := range n.Transitions {
		line(`      <transition id="t%d">%s`+position+`</transition>`, i+1, nameLabel(t.Name), t.X, t.Y)
	}
	for i, t := range n.Transitions {
		for _, a := range t.Takes {
			line(`      <arc id="p%[1]d-t%[2]d" source="p%[1]d" target="t%[2]d">%[3]s</arc>`, a.Place+1, i+1, countLabel("inscription", a.Tokens, 1))
		}
		for _, a := range t.Gives {
			line(`      <arc id="t%[2]d-p%[1]d" source="t%[2]d" target="p%[1]d">%[3]s</arc>`, a.Place+1, i+1, countLabel("inscription", a.Tokens, 1))
		}
	}
	line("    </page>\n  </net>\n</pnml>")
	return out.Flush()
}

func nameLabel(name string) string {
	var text strings.Builder
	_ = xml.EscapeText(&text, []byte(name)) // a Builder never fails
	return "<name><text>" + text.String() + "</text></name>"
}

func countLabel(tag string, n, usual int) string {
	if n == usual {
		return ""
	}
	return fmt.Sprintf("<%[1]s><text>%[2]d</text></%[1]s>", tag, n)
}
