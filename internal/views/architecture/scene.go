package architecture

import (
	"slices"
	"strconv"
	"strings"

	"millrace/internal/archgraph"
	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/ldl"
)

const (
	iconSize = 15
	asideGap = 6
)

// painter turns a picture into items for one focus.
type painter struct {
	*Picture
	scene      *draw.Scene
	focus      Focus
	up, down   []bool // by node: on a path to, or from, the focus; nil when nothing is lit
	chosenRoot int32
}

// Scene paints the picture. The paths through the focus's nodes are lit, and all else is dimmed.
func (p *Picture) Scene(focus Focus) *draw.Scene {
	s := &painter{Picture: p, scene: &draw.Scene{}, focus: focus, chosenRoot: archgraph.None}
	if i := p.moduleIndex(focus.Module); i >= 0 {
		s.chosenRoot = p.modules[i].node
	}
	if len(focus.Nodes) > 0 {
		s.up, s.down = p.Graph.Kept(p.backward.Reach(focus.Nodes...)), p.Graph.Kept(p.forwards.Reach(focus.Nodes...))
		s.focus.Nodes = nil
		for _, node := range focus.Nodes {
			s.focus.Nodes = append(s.focus.Nodes, p.Graph.Keeper(node))
		}
	}
	for _, m := range p.modules {
		if m.framed {
			s.frame(m)
		}
	}
	for _, lit := range []bool{false, true} {
		for _, w := range p.wires {
			if s.isOnPath(w) == lit {
				s.wire(w, lit)
			}
		}
	}
	for _, w := range p.wires {
		if w.tags != 0 {
			s.tag(w)
		}
	}
	for _, m := range p.modules {
		for _, shape := range m.parts {
			s.part(shape)
		}
	}
	return s.scene
}

func (s *painter) isLit(node int32) bool { return s.up != nil && (s.up[node] || s.down[node]) }
func (s *painter) isDim(node int32) bool { return s.up != nil && !s.isLit(node) }

func (s *painter) isOnPath(w wire) bool {
	return s.up != nil && (s.up[w.from] && s.up[w.to] || s.down[w.from] && s.down[w.to])
}

func (s *painter) add(dim bool, items ...draw.Item) {
	for i := range items {
		items[i].Dim = dim
	}
	s.scene.Add(items...)
}

// outline returns a node's shape, marked if it is chosen or lit.
func (s *painter) outline(node int32, shape draw.Shape, rect draw.Rect, radius float64, fill draw.Color) draw.Item {
	item := draw.Item{ID: strconv.Itoa(int(node)), Shape: shape, Rect: rect, Radius: radius, Fill: fill, Stroke: draw.Border}
	if node == s.chosenRoot || slices.Contains(s.focus.Nodes, node) {
		item.Stroke, item.Width = draw.Accent, 2
	} else if s.isLit(node) {
		item.Stroke = draw.Accent
	}
	return item
}

func (s *painter) frame(m *module) {
	title := draw.XYWH(m.frame.X+framePadding, m.frame.Y+2, m.frame.W-2*framePadding, frameTitle-2)
	s.add(false, s.outline(m.node, draw.Box, m.frame, 10, draw.Panel),
		draw.Label(typeset.Elide(s.Graph.Nodes[m.node].Label, titleFont, title.W), title, titleFont, draw.Ink, draw.Left))
}

func (s *painter) wire(w wire, lit bool) {
	line := draw.Item{Shape: draw.Line, Points: w.points, Stroke: draw.Wire, Head: draw.Arrow}
	if s.Graph.Level != archgraph.AttributeLevel {
		line.Width = 1.3
	}
	switch w.kind {
	case archgraph.Regulator:
		line.Dash, line.Head, line.Width = draw.Dotted, draw.NoTip, 1.6
	case archgraph.Alias:
		line.Dash, line.Head = draw.Dashed, draw.NoTip
	}
	if lit {
		line.Stroke, line.Width = draw.Accent, 2
	}
	s.add(s.up != nil && !lit, line)
}

// tag marks a wire near its start, where it still runs apart from the others.
func (s *painter) tag(w wire) {
	text := arithmetic.Replace(strings.Join(w.tags.Names(), " "))
	badge := draw.Around(draw.Along(w.points, min(0.5, 20/max(1, draw.Length(w.points)))), typeset.Width(text, smallBold)+8, 15)
	s.add(s.up != nil && !s.isOnPath(w), draw.Item{Rect: badge, Radius: 7, Fill: draw.Surface, Stroke: draw.Wire},
		draw.Label(text, badge.Move(draw.Pt(0, -1)), smallBold, draw.Ink, draw.Center))
}

func (s *painter) part(p *part) {
	dim := s.isDim(p.node)
	switch {
	case p.Parent == archgraph.None && s.Graph.LevelOf(p.Module) != archgraph.AttributeLevel:
		s.closed(p)
	case p.isTable():
		s.table(p)
	case p.Kind == archgraph.Condition:
		aside := draw.XYWH(p.rect.Right()+asideGap, p.rect.Y, p.width-p.rect.W-asideGap, p.rect.H)
		s.add(dim, s.outline(p.node, draw.Box, p.rect, 2, draw.WarningSoft), draw.Label(p.text, p.rect, smallBold, draw.Ink, draw.Center))
		if p.aside != "" {
			s.add(dim, draw.Label(p.aside, aside, small, draw.Ink, draw.Left))
		}
	case p.Kind == archgraph.Function:
		s.add(dim, s.outline(p.node, draw.Box, p.rect, chipHeight/2, draw.SuccessSoft), draw.Label(p.text, p.rect, small, draw.Ink, draw.Center))
	case p.Kind == archgraph.Rule || p.Kind == archgraph.Program:
		s.add(dim, s.outline(p.node, draw.Box, p.rect, 4, draw.AccentSoft), draw.Label(p.text, p.rect, small, draw.Ink, draw.Center))
	default:
		s.add(dim, s.outline(p.node, draw.Box, p.rect, 4, draw.Sunken), draw.Label(p.text, p.rect, small, draw.Ink, draw.Center))
	}
}

// closed paints a module that shows no parts.
func (s *painter) closed(p *part) {
	shape, inside := s.outline(p.node, draw.Box, p.rect, 10, draw.Surface), p.rect.Grow(-4)
	if p.Kind == archgraph.Store {
		shape.Shape, shape.Fill = draw.Cylinder, draw.Sunken
		inside.Y, inside.H = inside.Y+1.8*shape.Lid(), inside.H-2*shape.Lid()
	}
	font := draw.Font{Size: draw.BodyText}
	s.add(s.isDim(p.node), shape)
	s.add(s.isDim(p.node), typeset.Block(typeset.Wrap(p.text, font, inside.W, 2), inside, font, draw.Ink, draw.Center)...)
}

func (s *painter) table(p *part) {
	box := s.outline(p.node, draw.Box, p.rect, 6, draw.Surface)
	title := draw.XYWH(p.rect.X+textPadding, p.rect.Y, p.rect.W-2*textPadding, p.header())
	if p.Role == ldl.Intermediate {
		box.Dash = draw.Dashed
	}
	if p.rows == 0 && p.Kind == archgraph.Schema {
		s.add(s.isDim(p.node), box, draw.Label(p.text, p.rect, smallBold, draw.Ink, draw.Center))
		return
	}
	if p.Kind == archgraph.Store {
		box.Fill = draw.Sunken
		icon := draw.Around(draw.Pt(title.X+iconSize/2, title.Center().Y), iconSize, iconSize)
		s.add(false, box, draw.Item{Shape: draw.Icon, Text: "store", Rect: icon, Stroke: draw.Muted},
			draw.Label(p.text, title.Move(draw.Pt(iconSize+4, 0)), titleFont, draw.Ink, draw.Left))
	} else {
		s.add(false, box, draw.Label(p.text, title, smallBold, draw.Muted, draw.Left))
	}
	s.add(false, draw.Item{Rect: draw.XYWH(p.rect.X+1, title.Bottom()-1, p.rect.W-2, 1), Fill: draw.Hairline})
	for node := p.node + 1; node <= p.node+p.rows; node++ {
		row := p.row(node)
		band, ink := draw.Item{ID: strconv.Itoa(int(node)), Rect: draw.XYWH(row.X+2, row.Y, row.W-4, row.H), Radius: 4}, draw.Ink
		if slices.Contains(s.focus.Nodes, node) {
			band.Fill, ink = draw.Accent, draw.OnAccent
		} else if s.isLit(node) {
			band.Fill = draw.AccentSoft
		}
		name := typeset.Elide(s.Graph.Nodes[node].Label, rowFont, widestText)
		s.add(s.isDim(node), band, draw.Label(name, draw.XYWH(row.X+textPadding, row.Y, row.W-2*textPadding, row.H), rowFont, ink, draw.Left))
	}
}
