package layout

import (
	"context"
	"errors"
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	ServeIfChild()
	os.Exit(m.Run())
}

var diamond = Graph{
	Nodes: []Node{{W: 100, H: 60}, {W: 40, H: 40, Round: true, Group: 1}, {W: 120, H: 200}, {W: 100, H: 60}},
	Edges: []Edge{{From: 0, To: 1, LabelW: 40, LabelH: 12}, {From: 0, To: 2}, {From: 1, To: 3}, {From: 2, To: 3}},
}

func TestLayoutsFlowRightWithoutOverlap(t *testing.T) {
	byGraphviz, err := runGraphviz(t.Context(), diamond)
	if err != nil {
		t.Fatal(err)
	}
	for name, result := range map[string]Result{"graphviz": byGraphviz, "layered": Layered(diamond)} {
		for i, e := range diamond.Edges {
			from, to, line := result.Nodes[e.From], result.Nodes[e.To], result.Edges[i]
			if from.Right() >= to.X || !from.Grow(2).Contains(line[0]) || !to.Grow(2).Contains(line[len(line)-1]) {
				t.Errorf("%s: edge %d runs %v from %v to %v", name, i, line, from, to)
			}
		}
		if result.Nodes[1].Overlaps(result.Nodes[2]) {
			t.Errorf("%s: %v overlaps %v", name, result.Nodes[1], result.Nodes[2])
		}
	}
}

func TestLayeredSurvivesACycle(t *testing.T) {
	result := Layered(Graph{Nodes: diamond.Nodes[:2], Edges: []Edge{{From: 0, To: 1}, {From: 1, To: 0}, {From: 1, To: 1}}})
	if result.Nodes[0].Overlaps(result.Nodes[1]) {
		t.Errorf("got %v", result.Nodes)
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, diamond); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
