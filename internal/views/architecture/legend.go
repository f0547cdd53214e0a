package architecture

import (
	"millrace/internal/archgraph"
	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
)

// LegendHeight is the height of a legend, whose top left corner is the origin.
const LegendHeight = 18

// Legend returns one line that explains the shapes, lines and tags that are in the picture.
func (p *Picture) Legend() *draw.Scene {
	lines, shapes := map[archgraph.Relation]bool{}, map[archgraph.Kind]bool{}
	var tags archgraph.Tags
	for _, w := range p.wires {
		lines[w.kind], tags = true, tags|w.tags
	}
	closed := map[archgraph.Kind]bool{}
	for _, m := range p.modules {
		for _, shape := range m.parts {
			shapes[shape.Kind], closed[shape.Kind] = true, closed[shape.Kind] || m.level != archgraph.AttributeLevel
		}
	}
	scene, x := &draw.Scene{}, 0.0
	add := func(shown bool, name string, width float64, sample draw.Item) {
		if !shown {
			return
		}
		sample.Rect = draw.XYWH(x, 2, width, LegendHeight-4)
		if sample.Shape == draw.Line {
			sample.Points = []draw.Point{draw.Pt(x, LegendHeight/2), draw.Pt(x+width, LegendHeight/2)}
		}
		text := draw.XYWH(x+width+5, 0, typeset.Width(name, small), LegendHeight)
		scene.Add(sample, draw.Label(name, text, small, draw.Muted, draw.Left))
		x = text.Right() + 14
	}
	add(lines[archgraph.Provider], "provider", 22, draw.Item{Shape: draw.Line, Stroke: draw.Wire, Head: draw.Arrow})
	add(lines[archgraph.Regulator], "regulator", 22, draw.Item{Shape: draw.Line, Stroke: draw.Wire, Dash: draw.Dotted, Width: 1.6})
	add(lines[archgraph.Alias], "alias", 22, draw.Item{Shape: draw.Line, Stroke: draw.Wire, Dash: draw.Dashed})
	add(closed[archgraph.Store], "store", 13, draw.Item{Shape: draw.Cylinder, Fill: draw.Sunken, Stroke: draw.Border})
	add(shapes[archgraph.Activity], "activity", 20, draw.Item{Radius: 4, Fill: draw.Surface, Stroke: draw.Border})
	add(shapes[archgraph.Rule], "rule", 20, draw.Item{Radius: 3, Fill: draw.AccentSoft, Stroke: draw.Border})
	add(shapes[archgraph.Program], "program", 20, draw.Item{Radius: 3, Fill: draw.AccentSoft, Stroke: draw.Border})
	add(shapes[archgraph.Condition], "condition", 14, draw.Item{Radius: 1, Fill: draw.WarningSoft, Stroke: draw.Border})
	add(shapes[archgraph.Function], "function", 20, draw.Item{Radius: 6, Fill: draw.SuccessSoft, Stroke: draw.Border})
	meanings := map[string]string{"g": "groups by", "+": "inserts", "-": "deletes", "not": "negated"}
	for _, tag := range tags.Names() {
		badge := draw.XYWH(x, 1, max(14, typeset.Width(tag, smallBold)+8), LegendHeight-4)
		add(true, meanings[tag], badge.W, draw.Item{Radius: 7, Fill: draw.Surface, Stroke: draw.Wire})
		scene.Add(draw.Label(arithmetic.Replace(tag), badge, smallBold, draw.Ink, draw.Center))
	}
	return scene
}
