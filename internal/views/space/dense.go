package space

import (
	"slices"

	"millrace/internal/draw"
	"millrace/internal/draw/layout"
)

// pack takes away the labels' room, and turns the layers downwards if the graph then fits a wide window better.
func pack(graph *layout.Graph, depth []int) {
	const nodeGap, downGap, aspect = 10, 84, 2.3
	graph.NodeGap = nodeGap
	for i, edge := range graph.Edges {
		graph.RankGap = max(graph.RankGap, edge.LabelW+48)
		graph.Edges[i].LabelW, graph.Edges[i].LabelH = 0, 0
	}
	layers := make([]float64, slices.Max(depth)+1)
	for _, layer := range depth {
		layers[layer] += markingSize + nodeGap
	}
	across, count := slices.Max(layers), float64(len(layers))
	if max(across, aspect*count*(markingSize+downGap)) < max(aspect*across, count*(markingSize+graph.RankGap)) {
		graph.Down, graph.RankGap = true, downGap
	}
}

// squeezeLabels slides each label along its arc to a place that is free.
func (d *Drawing) squeezeLabels() {
	var taken draw.Index
	for _, circle := range d.circles {
		taken.Add(circle)
	}
	for i := range d.bundles {
		b := &d.bundles[i]
		for _, along := range []float64{0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.5} {
			b.plate, b.crowded = draw.Around(draw.Along(b.line, along), b.plate.W, b.plate.H), false
			if taken.Visit(b.plate.Grow(-1), func(int) { b.crowded = true }); !b.crowded {
				taken.Add(b.plate)
				break
			}
		}
	}
}
