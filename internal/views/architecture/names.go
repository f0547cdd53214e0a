package architecture

import (
	"slices"

	"millrace/internal/archgraph"
	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
)

// Names returns, for a zoom at which the picture's own words are too small, the modules' names at a size
// that can be read. One that would cover another is left out.
func (p *Picture) Names(zoom float64) *draw.Scene {
	const tooSmall, leastWidth, padding = 0.45, 64, 4
	scene := &draw.Scene{}
	if zoom >= tooSmall || p.Graph.Level == archgraph.ActivityLevel {
		return scene
	}
	var taken []draw.Rect
	for _, m := range p.modules {
		lines, width := typeset.Wrap(p.Graph.Nodes[m.node].Label, smallBold, max(leastWidth, m.frame.W*zoom), 2), 0.0
		for _, line := range lines {
			width = max(width, typeset.Width(line, smallBold))
		}
		box := draw.Around(m.frame.Center(), (width+2*padding)/zoom, (float64(len(lines))*smallBold.LineHeight()+padding)/zoom)
		if slices.ContainsFunc(taken, box.Overlaps) {
			continue
		}
		taken = append(taken, box)
		scene.Add(draw.Item{Rect: box, Radius: padding / zoom, Fill: draw.Surface, Stroke: draw.Border})
		scene.Add(typeset.Block(lines, box, draw.Font{Size: smallBold.Size / zoom, Bold: true}, draw.Ink, draw.Center)...)
	}
	return scene
}
