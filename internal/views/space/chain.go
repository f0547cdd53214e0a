package space

import (
	"math"

	"millrace/internal/draw"
	"millrace/internal/draw/layout"
)

// isChain reports whether each marking leads to the next and to no other, as reduction often leaves it.
func isChain(graph layout.Graph) bool {
	for i, edge := range graph.Edges {
		if edge.From != i || edge.To != i+1 {
			return false
		}
	}
	return len(graph.Edges) == len(graph.Nodes)-1
}

// wind lays a chain out in rows that turn at their ends. In one line it would be too long to read.
func wind(graph layout.Graph) layout.Result {
	const rowHeight, aspect, shaft = 96.0, 2.2, 36.0
	var pitch float64
	for i, edge := range graph.Edges {
		pitch = max(pitch, edge.LabelW+graph.Nodes[i+1].W+shaft)
	}
	columns := max(4, int(math.Ceil(math.Sqrt(aspect*rowHeight*float64(len(graph.Nodes))/max(pitch, markingSize)))))
	var result layout.Result
	for i, node := range graph.Nodes {
		row, column := i/columns, i%columns
		if row%2 == 1 {
			column = columns - 1 - column
		}
		result.Nodes = append(result.Nodes, draw.Around(draw.Pt(float64(column)*pitch, float64(row)*rowHeight), node.W, node.H))
	}
	for i, edge := range graph.Edges {
		from, to := result.Nodes[i], result.Nodes[i+1]
		way := to.Center().Sub(from.Center()).Unit()
		line := []draw.Point{from.Center().Add(draw.Pt(way.X*from.W/2, way.Y*from.H/2)), to.Center().Sub(draw.Pt(way.X*to.W/2, way.Y*to.H/2))}
		beside := draw.Pt(0, -edge.LabelH/2-4)
		if way.X == 0 { // at a turn, the label goes on the outside
			beside = draw.Pt(edge.LabelW/2+4, 0)
			if i/columns%2 == 1 {
				beside.X = -beside.X
			}
		}
		result.Edges, result.Labels = append(result.Edges, line), append(result.Labels, line[0].Lerp(line[1], 0.5).Add(beside))
	}
	return result
}
