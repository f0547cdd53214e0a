// Package layout places the nodes of a directed graph in layers.
package layout

import (
	"cmp"
	"context"
	"time"

	"millrace/internal/draw"
)

// Beyond these limits Graphviz is slower than anyone would wait for.
const (
	mostElements = 5000
	patience     = 20 * time.Second
)

// Graph is what to lay out. Nodes are known by their position in Nodes.
type Graph struct {
	Nodes   []Node
	Edges   []Edge
	Down    bool    // layers run top to bottom, not left to right
	NodeGap float64 // between neighbours in a layer; 0 means 28
	RankGap float64 // between layers; 0 means 56
}

// Node is a shape of a measured size.
type Node struct {
	W, H  float64
	Round bool // edges end on an ellipse
	Group int  // nodes that share a positive number are kept together in a frame
}

// Edge is an arrow between two nodes.
type Edge struct {
	From, To       int
	LabelW, LabelH float64 // room to keep for a label
	Weight         int     // heavier edges are kept straighter and shorter; 0 means 1
	Loose          bool    // it does not push To into a later layer
}

// Result holds a place for each node and edge, in the graph's order.
type Result struct {
	Nodes  []draw.Rect
	Edges  [][]draw.Point // polylines from the border of From to the border of To
	Labels []draw.Point   // the centre of each edge's label
}

// Run lays the graph out with Graphviz, or with Layered if that fails or the graph is huge.
// The only error is the context's. It is slow: keep it off the window's goroutine.
func Run(ctx context.Context, g Graph) (Result, error) {
	if canSpawn && len(g.Nodes) > 0 && len(g.Nodes)+len(g.Edges) <= mostElements {
		limited, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if result, err := runGraphviz(limited, g); err == nil {
			return result, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return Layered(g), nil
}

func (g Graph) gaps() (node, rank float64) { return cmp.Or(g.NodeGap, 28), cmp.Or(g.RankGap, 56) }
