package architecture

import (
	"millrace/internal/archgraph"
	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
)

// LegendHeight is the height of a legend, whose top left corner is the origin.
const LegendHeight = 18

// Legend returns one line that explains the shapes of a level.
func Legend(level archgraph.Level) *draw.Scene {
	scene, x := &draw.Scene{}, 0.0
	add := func(name string, width float64, sample draw.Item) {
		sample.Rect = draw.XYWH(x, 2, width, LegendHeight-4)
		if sample.Shape == draw.Line {
			sample.Points = []draw.Point{draw.Pt(x, LegendHeight/2), draw.Pt(x+width, LegendHeight/2)}
		}
		text := draw.XYWH(x+width+5, 0, typeset.Width(name, small), LegendHeight)
		scene.Add(sample, draw.Label(name, text, small, draw.Muted, draw.Left))
		x = text.Right() + 14
	}
	add("provider", 22, draw.Item{Shape: draw.Line, Stroke: draw.Wire, Head: draw.Arrow})
	if level == archgraph.ActivityLevel {
		add("store", 13, draw.Item{Shape: draw.Cylinder, Fill: draw.Sunken, Stroke: draw.Border})
		add("activity", 20, draw.Item{Radius: 4, Fill: draw.Surface, Stroke: draw.Border})
		return scene
	}
	add("regulator", 22, draw.Item{Shape: draw.Line, Stroke: draw.Wire, Dash: draw.Dotted, Width: 1.6})
	if level == archgraph.AttributeLevel {
		add("condition", 14, draw.Item{Radius: 1, Fill: draw.WarningSoft, Stroke: draw.Border})
	}
	add("function", 20, draw.Item{Radius: 6, Fill: draw.SuccessSoft, Stroke: draw.Border})
	for _, tag := range [][2]string{{"g", "groups by"}, {"+", "inserts"}, {"−", "deletes"}} {
		badge := draw.XYWH(x, 1, 14, LegendHeight-4)
		add(tag[1], badge.W, draw.Item{Radius: 7, Fill: draw.Surface, Stroke: draw.Wire})
		scene.Add(draw.Label(tag[0], badge, smallBold, draw.Ink, draw.Center))
	}
	return scene
}
