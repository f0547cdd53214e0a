package model

import (
	"slices"

	"gopkg.in/yaml.v3"
)

type document struct {
	source        []byte
	root          Value
	problems      []Diagnostic
	versionHidden bool
}

func read(source []byte) *document {
	d := &document{source: slices.Clone(source), root: Map()}
	var top yaml.Node
	if err := yaml.Unmarshal(source, &top); err != nil {
		d.versionHidden = true
		d.problems = []Diagnostic{{Severity: Error, Code: "syntax", Message: "The file is not valid YAML.", Line: 1}}
	} else if len(top.Content) > 0 && top.Content[0].Kind == yaml.MappingNode {
		d.root = convert(top.Content[0])
	}
	return d
}

func convert(y *yaml.Node) Value {
	switch {
	case y.Kind == yaml.MappingNode:
		var entries []Entry
		for i := 0; i < len(y.Content); i += 2 {
			entries = append(entries, Entry{y.Content[i].Value, convert(y.Content[i+1]), y.Content[i].Line})
		}
		return mapping(entries, y.Line)
	case y.Kind == yaml.SequenceNode:
		n := &node{shape: Sequence, line: y.Line}
		for _, item := range y.Content {
			n.items = append(n.items, convert(item))
		}
		return Value{n}
	case y.Tag == "!!null":
		return Value{&node{shape: Null, line: y.Line}}
	}
	return Value{&node{shape: Scalar, text: y.Value, line: y.Line}}
}

func (d *document) rewrite(root Value) ([]byte, error) {
	if root.Equal(d.root) {
		return slices.Clone(d.source), nil
	}
	return yaml.Marshal(toYAML(root))
}

func toYAML(v Value) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: v.Text()}
	switch v.Shape() {
	case Mapping:
		y = &yaml.Node{Kind: yaml.MappingNode}
		for _, e := range v.n.entries {
			y.Content = append(y.Content, toYAML(Text(e.Key)), toYAML(e.Value))
		}
	case Sequence:
		y = &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v.n.items {
			y.Content = append(y.Content, toYAML(item))
		}
	case Null:
		y.Tag, y.Value = "!!null", "null"
	}
	return y
}
