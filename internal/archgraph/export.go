package archgraph

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"millrace/internal/words"
)

// MarshalJSON lists the nodes and the edges by their IDs.
func (g *Graph) MarshalJSON() ([]byte, error) {
	type node struct {
		ID     string `json:"id"`
		Kind   string `json:"kind"`
		Module string `json:"module"`
		Label  string `json:"label"`
	}
	type edge struct {
		From string   `json:"from"`
		To   string   `json:"to"`
		Kind string   `json:"kind"`
		Tags []string `json:"tags"`
		Rule string   `json:"rule"`
	}
	ids, nodes, edges := g.IDs(), make([]node, len(g.Nodes)), make([]edge, len(g.Edges))
	for i, n := range g.Nodes {
		nodes[i] = node{ids[i], n.Kind.String(), g.Module(int32(i)).ID, n.Label}
	}
	for i, e := range g.Edges {
		edges[i] = edge{ids[e.From], ids[e.To], e.Kind.String(), e.Tags.Names(), g.ruleLabel(e)}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Level string `json:"level"`
		Nodes []node `json:"nodes"`
		Edges []edge `json:"edges"`
	}{g.Level.String(), nodes, edges})
	return out.Bytes(), err
}

func (g *Graph) ruleLabel(e Edge) string {
	if e.Rule == None {
		return ""
	}
	return g.Program.Rules[e.Rule].Label
}

// Describe returns lines for people: each module and the edges that end in it, but for part-of edges.
func (g *Graph) Describe() []string {
	ids := g.IDs()
	name := func(node int32) string {
		switch n := g.Nodes[node]; {
		case n.Kind == Constant:
			return n.Label
		case n.Negated && n.Kind == Condition:
			return "[not " + n.Label + "]"
		case n.Kind == Condition:
			return "[" + n.Label + "]"
		}
		return ids[node]
	}
	arrows := [...]string{Provider: "->", Regulator: "..", Alias: "=="}
	lines := make([][]string, len(g.Program.Modules))
	for _, e := range g.Edges {
		if e.Kind != PartOf {
			marks := strings.Join(append([]string{g.ruleLabel(e)}, e.Tags.Names()...), ", ")
			module := g.Nodes[e.To].Module
			lines[module] = append(lines[module], fmt.Sprintf("  %s %s %s  (%s)", name(e.From), arrows[e.Kind], name(e.To), marks))
		}
	}
	text := []string{fmt.Sprintf("The %s level: %s and %s.", g.Level, words.Count(len(g.Nodes), "node"), words.Count(len(g.Edges), "edge"))}
	if g.Level != ActivityLevel {
		text = append(text, "A provider is ->, a regulator .. and an alias ==. Part-of edges are not listed.")
	}
	text = append(text, "")
	for i, node := range g.Nodes {
		if node.Parent != None {
			continue
		}
		heading := node.Kind.String() + " " + ids[i]
		if node.Label != ids[i] {
			heading += " (" + node.Label + ")"
		}
		text = append(append(text, heading), lines[node.Module]...)
	}
	return text
}
