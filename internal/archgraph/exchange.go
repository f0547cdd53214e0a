package archgraph

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

var (
	dotShapes = [...]string{
		Store: "shape=cylinder", Activity: "shape=box, style=rounded", Schema: "shape=tab", Program: "shape=component", Rule: "shape=note",
		Attribute: "shape=ellipse", Condition: "shape=square", Constant: "shape=plaintext", Function: "shape=hexagon",
	}
	dotLines = [...]string{
		Provider: "style=solid", PartOf: "arrowhead=none, color=gray60", Regulator: "style=dotted", Alias: "style=dashed, arrowhead=none",
	}
	// In a label Graphviz expands entities, and \N and its like.
	dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)
)

func dotText(text string) string {
	return `"` + strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, dotEscapes.Replace(text)) + `"`
}

func nodeKey(node int32) string { return "n" + strconv.Itoa(int(node)) }

// WriteDOT writes the graph for Graphviz, with a cluster for each module that has parts.
func (g *Graph) WriteDOT(w io.Writer) error {
	ids, members := g.IDs(), make([][]string, len(g.Program.Modules))
	for i, node := range g.Nodes {
		members[node.Module] = append(members[node.Module], fmt.Sprintf("%s [label=%s, tooltip=%s, kind=%s, %s];",
			nodeKey(int32(i)), dotText(node.Label), dotText(ids[i]), node.Kind, dotShapes[node.Kind]))
	}
	var b strings.Builder
	fmt.Fprintf(&b, "digraph %s {\n  rankdir=LR;\n  node [fontname=Helvetica];\n  edge [fontname=Helvetica];\n", dotText(g.Program.Name))
	for i, lines := range members {
		if len(lines) == 1 {
			fmt.Fprintf(&b, "  %s\n", lines[0])
		} else {
			fmt.Fprintf(&b, "  subgraph cluster_%d {\n    color=gray80;\n    %s\n  }\n", i, strings.Join(lines, "\n    "))
		}
	}
	for _, e := range g.Edges {
		fmt.Fprintf(&b, "  %s -> %s [label=%s, kind=%s, rule=%s, %s];\n", nodeKey(e.From), nodeKey(e.To),
			dotText(strings.Join(e.Tags.Names(), " ")), dotText(e.Kind.String()), dotText(g.ruleLabel(e)), dotLines[e.Kind])
	}
	_, err := io.WriteString(w, b.String()+"}\n")
	return err
}

type graphML struct {
	XMLName xml.Name     `xml:"http://graphml.graphdrawing.org/xmlns graphml"`
	Keys    []graphMLKey `xml:"key"`
	Graph   struct {
		EdgeDefault string        `xml:"edgedefault,attr"`
		Data        []graphMLData `xml:"data"`
		Nodes       []graphMLItem `xml:"node"`
		Edges       []graphMLItem `xml:"edge"`
	} `xml:"graph"`
}

type graphMLKey struct {
	ID   string `xml:"id,attr"`
	For  string `xml:"for,attr"`
	Name string `xml:"attr.name,attr"`
	Type string `xml:"attr.type,attr"`
}

type graphMLItem struct {
	ID     string        `xml:"id,attr,omitempty"`
	Source string        `xml:"source,attr,omitempty"`
	Target string        `xml:"target,attr,omitempty"`
	Data   []graphMLData `xml:"data"`
}

type graphMLData struct {
	Key   string `xml:"key,attr"`
	Value string `xml:",chardata"`
}

// WriteGraphML writes the graph as GraphML. A node's name is its id in the JSON.
func (g *Graph) WriteGraphML(w io.Writer) error {
	var file graphML
	for _, key := range []string{"graph.name", "graph.level", "node.name", "node.kind", "node.module", "node.label", "edge.kind", "edge.tags", "edge.rule"} {
		owner, name, _ := strings.Cut(key, ".")
		file.Keys = append(file.Keys, graphMLKey{key, owner, name, "string"})
	}
	graph := &file.Graph
	graph.EdgeDefault, graph.Data = "directed", []graphMLData{{"graph.name", g.Program.Name}, {"graph.level", g.Level.String()}}
	for i, id := range g.IDs() {
		node := g.Nodes[i]
		graph.Nodes = append(graph.Nodes, graphMLItem{ID: nodeKey(int32(i)), Data: []graphMLData{
			{"node.name", id}, {"node.kind", node.Kind.String()}, {"node.module", g.Module(int32(i)).ID}, {"node.label", node.Label},
		}})
	}
	for _, e := range g.Edges {
		graph.Edges = append(graph.Edges, graphMLItem{Source: nodeKey(e.From), Target: nodeKey(e.To), Data: []graphMLData{
			{"edge.kind", e.Kind.String()}, {"edge.tags", strings.Join(e.Tags.Names(), " ")}, {"edge.rule", g.ruleLabel(e)},
		}})
	}
	text, err := xml.MarshalIndent(file, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
