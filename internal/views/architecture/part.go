package architecture

import (
	"strings"

	"millrace/internal/archgraph"
	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/ldl"
)

const (
	rowHeight    = 19
	headerHeight = 22
	storeHeader  = 30
	chipHeight   = 22
	textPadding  = 9
	widestText   = 170
)

var (
	small     = draw.Font{Size: draw.SmallText}
	smallBold = draw.Font{Size: draw.SmallText, Bold: true}
	rowFont   = draw.Font{Size: 12}
	titleFont = draw.Font{Size: draw.BodyText, Bold: true}
)

// part is one shape: a list of columns, a condition, a function or a constant. At the activity level it is a module.
type part struct {
	archgraph.Node
	node  int32
	rows  int32  // how many attributes are listed
	text  string // on the shape
	aside string // the constants that a condition compares with, to its right
	rect  draw.Rect
	width float64 // with the aside
	layer int
}

func (p *part) isTable() bool { return p.Kind == archgraph.Store || p.Kind == archgraph.Schema }

func (p *part) header() float64 {
	if p.Kind == archgraph.Store {
		return storeHeader
	}
	return headerHeight
}

// row returns the place of a node in the part: its line in a list, or else the whole shape.
func (p *part) row(node int32) draw.Rect {
	if p.rows == 0 || node == p.node {
		return p.rect
	}
	return draw.XYWH(p.rect.X, p.rect.Y+p.header()+2+float64(node-p.node-1)*rowHeight, p.rect.W, rowHeight)
}

// findParts gives each node its shape. A function's parameters, and constants that only regulate, show in another's.
func (p *Picture) findParts() {
	g := p.Graph
	constants := map[int32][]string{} // by the parameter or the condition that takes them
	host := map[int32]int32{}
	for _, e := range g.Edges {
		constant, taker := e.From, e.To
		if g.Nodes[taker].Kind == archgraph.Constant {
			constant, taker = taker, constant
		}
		if e.Kind != archgraph.PartOf && g.Nodes[constant].Kind == archgraph.Constant &&
			(e.Kind == archgraph.Regulator || g.Nodes[g.Nodes[taker].Parent].Kind == archgraph.Function) {
			constants[taker], host[constant] = append(constants[taker], g.Nodes[constant].Label), taker
		}
	}
	p.modules = make([]*module, len(g.Program.Modules))
	for i, node := range g.Nodes {
		at := int32(i)
		if node.Parent == archgraph.None {
			level := g.LevelOf(node.Module)
			p.modules[node.Module] = &module{node: at, level: level, framed: node.Kind == archgraph.Activity && level != archgraph.ActivityLevel}
		}
		m := p.modules[node.Module]
		_, hosted := host[at]
		switch {
		case node.Kind == archgraph.Attribute:
			p.partOf[i] = p.partOf[node.Parent]
		case !hosted && (m.level == archgraph.SchemaLevel || node.Kind != archgraph.Program && node.Kind != archgraph.Rule) && (at != m.node || !m.framed):
			p.partOf[i] = p.newPart(at, constants)
			m.parts = append(m.parts, p.partOf[i])
		}
	}
}

func (p *Picture) newPart(node int32, constants map[int32][]string) *part {
	g := p.Graph
	first, end := g.Attributes(node)
	shape := &part{Node: g.Nodes[node], node: node}
	fit := func(text string, font draw.Font, least float64) {
		shape.text = typeset.Elide(text, font, widestText)
		shape.rect.W = max(least, typeset.Width(shape.text, font)+2*textPadding)
	}
	switch shape.rect.H = chipHeight; {
	case shape.Parent == archgraph.None && g.LevelOf(shape.Module) != archgraph.AttributeLevel:
		shape.text, shape.rect.W, shape.rect.H = shape.Label, 104, 52
		if shape.Kind == archgraph.Store {
			shape.rect.W, shape.rect.H = 96, 72
		}
	case shape.isTable():
		if fit(shape.Label, smallBold, 56); shape.Kind == archgraph.Store {
			fit(shape.Label, titleFont, 80)
			shape.rect.W += iconSize + 4
		}
		for _, attribute := range g.Nodes[first:end] {
			shape.rect.W = max(shape.rect.W, min(widestText, typeset.Width(attribute.Label, rowFont))+2*textPadding)
		}
		if shape.rows = end - first; shape.rows > 0 {
			shape.rect.H = shape.header() + float64(shape.rows)*rowHeight + 5
		} else {
			shape.rect.H = shape.header() + 4
		}
	case shape.Kind == archgraph.Condition:
		shape.text, shape.aside = conditionText(shape.Node), typeset.Elide(strings.Join(constants[node], ", "), small, widestText)
		if shape.Collects && shape.aside != "" {
			shape.text, shape.aside = "<"+shape.aside+">", ""
		}
		shape.rect.W = max(chipHeight, typeset.Width(shape.text, smallBold)+8)
	case shape.Kind == archgraph.Function && shape.Negated:
		fit("not "+signature(g, node, constants), small, 32)
	case shape.Kind == archgraph.Function:
		fit(signature(g, node, constants), small, 32)
	default:
		fit(shape.Label, small, chipHeight)
	}
	if shape.width = shape.rect.W; shape.aside != "" {
		shape.width += asideGap + typeset.Width(shape.aside, small)
	}
	return shape
}

var signs = map[ldl.Op]string{ldl.Unequal: "≠", ldl.AtMost: "≤", ldl.AtLeast: "≥", ldl.Same: "is", ldl.Differs: "is not"}

func conditionText(condition archgraph.Node) string {
	text := condition.Label
	if sign, ok := signs[ldl.Op(text)]; ok {
		text = sign
	}
	switch {
	case !condition.Negated:
		return text
	case ldl.Op(condition.Label) == ldl.Same:
		return signs[ldl.Differs]
	case ldl.Op(condition.Label) == ldl.Differs:
		return signs[ldl.Same]
	}
	return "not " + text
}

var arithmetic = strings.NewReplacer("*", "×", "-", "−")

// signature writes a function with its constant arguments, and an x for each of the others.
func signature(g *archgraph.Graph, function int32, constants map[int32][]string) string {
	var args []string
	fixed := false
	for first, end := g.Attributes(function); first < end && !g.Nodes[first].Returns; first++ {
		if args = append(args, "x"); constants[first] != nil {
			args[len(args)-1], fixed = strings.Join(constants[first], ", "), true
		}
	}
	switch node := g.Nodes[function]; {
	case !fixed:
		return arithmetic.Replace(node.Label)
	case node.Infix:
		return args[0] + " " + arithmetic.Replace(node.Label) + " " + args[1]
	case node.Label == ldl.Aggregate || node.Label == ldl.Over:
		return node.Label + " " + args[0]
	default:
		return node.Label + "(" + strings.Join(args, ", ") + ")"
	}
}
