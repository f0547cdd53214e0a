package archgraph

import (
	"slices"
	"strconv"

	"millrace/internal/ldl"
)

// Build returns a program's graph at the attribute level.
func Build(p *ldl.Program) *Graph {
	b := &builder{
		Graph: &Graph{Program: p, Level: AttributeLevel}, current: None,
		schemas: map[*ldl.Schema]int32{}, inputs: map[borrowing]int32{}, modules: make([]moduleNodes, len(p.Modules)),
	}
	b.reserve()
	for i, module := range p.Modules {
		b.addModule(int32(i), module)
	}
	for i, rule := range p.Rules {
		b.current = int32(i)
		b.addRule(rule)
	}
	return b.Graph
}

type builder struct {
	*Graph
	current int32 // the rule that new edges belong to
	schemas map[*ldl.Schema]int32
	inputs  map[borrowing]int32
	modules []moduleNodes
}

type moduleNodes struct {
	root, program int32
	inputs        int
}

// borrowing is an activity's use of another module's schema in one of its own rules.
type borrowing struct {
	module int32
	schema *ldl.Schema
}

// reserve makes room for a typical graph, since growing these slices would cost more than filling them.
func (b *builder) reserve() {
	size := 8 * len(b.Program.Rules)
	for _, module := range b.Program.Modules {
		for _, schema := range module.Schemas {
			size += len(schema.Columns)
		}
	}
	b.Nodes, b.Edges = make([]Node, 0, size), make([]Edge, 0, size*9/4)
}

func (b *builder) link(from, to int32, kind Relation, tags Tags) {
	if from != None && to != None {
		b.Edges = append(b.Edges, Edge{from, to, b.current, kind, tags})
	}
}

// addPart adds a node as a part of another.
func (b *builder) addPart(parent int32, node Node, tags Tags) int32 {
	node.Parent, node.Module = parent, b.Nodes[parent].Module
	b.Nodes = append(b.Nodes, node)
	b.link(parent, int32(len(b.Nodes)-1), PartOf, tags)
	return int32(len(b.Nodes) - 1)
}

func (b *builder) addModule(index int32, module *ldl.Module) {
	root := int32(len(b.Nodes))
	b.modules[index] = moduleNodes{root: root, program: root}
	if module.IsStore() {
		b.Nodes = append(b.Nodes, Node{Label: module.Label, Module: index, Parent: None, Kind: Store})
		b.addAttributes(root, module.Schemas[0].Columns)
		b.schemas[module.Schemas[0]] = root
		return
	}
	b.Nodes = append(b.Nodes, Node{Label: module.Label, Module: index, Parent: None, Kind: Activity, Role: ldl.Intermediate})
	b.modules[index].program = b.addPart(root, Node{Label: "program", Kind: Program, Role: ldl.Intermediate}, 0)
	for _, schema := range module.Schemas {
		b.schemas[schema] = b.addSchema(root, schema.Name, schema.Role, schema.Columns)
		if schema.Role == ldl.Input {
			b.modules[index].inputs++
		}
	}
}

func (b *builder) addSchema(root int32, name string, role ldl.Role, columns []string) int32 {
	schema := b.addPart(root, Node{Label: name, Kind: Schema, Role: role}, 0)
	b.addAttributes(schema, columns)
	return schema
}

func (b *builder) addAttributes(owner int32, names []string) {
	for _, name := range names {
		b.addPart(owner, Node{Label: name, Kind: Attribute, Role: b.Nodes[owner].Role}, 0)
	}
}

// inputFor returns the input schema through which an activity's rule, such as a side effect, reads another module.
func (b *builder) inputFor(module int32, schema *ldl.Schema) int32 {
	input, ok := b.inputs[borrowing{module, schema}]
	if !ok {
		nodes := &b.modules[module]
		nodes.inputs++
		input = b.addSchema(nodes.root, "a_in"+strconv.Itoa(nodes.inputs), ldl.Input, schema.Columns)
		b.inputs[borrowing{module, schema}] = input
		for i := range int32(len(schema.Columns)) {
			b.link(b.schemas[schema]+1+i, input+1+i, Provider, 0)
		}
	}
	return input
}

func (b *builder) addRule(rule *ldl.Rule) {
	head := b.schemas[rule.Head.Schema]
	r := &ruleBuilder{builder: b, rule: rule, module: b.Nodes[head].Module, node: None, calls: map[string]int32{}}
	if !rule.IsLink() {
		b.link(r.self(), head, PartOf, Head)
	}
	s := scope{bound: make([]bool, len(rule.Vars)), source: slices.Repeat([]int32{None}, len(rule.Vars))}
	r.addGoals(rule.Body, s)

	var tags Tags
	if slices.ContainsFunc(rule.Head.Args, ldl.IsBag) {
		tags = Groups
	}
	for i, arg := range rule.Head.Args {
		attribute := head + 1 + int32(i)
		if ldl.IsBag(arg) {
			r.regulate(r.value(arg.(*ldl.Compound).Args[0], s), Node{Label: "<>", Collects: true}, attribute, s)
		} else if arg != ldl.Null { // which leaves the attribute without a provider
			b.link(r.value(arg, s), attribute, Provider, tags)
		}
	}
}
