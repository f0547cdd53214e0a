package space

import (
	"slices"
	"strconv"
	"testing"

	"millrace/internal/draw"
)

func lay(t *testing.T, graph Graph) *Drawing {
	t.Helper()
	d, err := Lay(t.Context(), graph)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func texts(scene *draw.Scene) (all []string) {
	for _, item := range scene.Items() {
		if item.Shape == draw.Text {
			all = append(all, item.Text)
		}
	}
	return all
}

// diamond is two firings in either order, with a way back, a loop and a branch that was not explored.
var diamond = Graph{
	Markings: []Marking{{}, {}, {}, {Dead: true, Faulty: true}, {Unexplored: true}},
	Arcs:     []Arc{{0, 1, "a"}, {0, 2, "b"}, {0, 2, "b"}, {1, 3, "b"}, {1, 0, "undo"}, {2, 2, "idle"}, {2, 3, "a"}, {2, 4, "c"}},
}

func TestEveryMarkingIsHitWhereItIsDrawn(t *testing.T) {
	d := lay(t, diamond)
	scene := d.Scene(Chosen{})
	for i := range diamond.Markings {
		if hit, ok := MarkingAt(scene.Hit(d.Box(i).Center(), 0)); !ok || hit != i {
			t.Errorf("a click on marking %d hits %d", i, hit)
		}
	}
}

func TestArcsAreLabelledAndTheLegendHasOnlyWhatIsDrawn(t *testing.T) {
	all := texts(lay(t, diamond).Scene(Chosen{}))
	for text, want := range map[string]int{"a": 2, "b": 2, "undo": 1, "idle": 1, "initial": 1, "dead, with a fault": 1, "unexplored": 1, "home: always within reach": 0} {
		if got := len(slices.DeleteFunc(slices.Clone(all), func(s string) bool { return s != text })); got != want {
			t.Errorf("%q is drawn %d times, not %d", text, got, want)
		}
	}
}

func TestTheShortestWayIsLit(t *testing.T) {
	d := lay(t, diamond)
	path := d.PathTo(4)
	if !slices.Equal(path, []int{0, 2, 4}) || d.PathTo(-1) != nil {
		t.Fatalf("the way to the last marking is %v", path)
	}
	lit := slices.DeleteFunc(slices.Clone(d.Scene(Chosen{path}).Items()), func(item draw.Item) bool { return item.Shape != draw.Line || item.Stroke != draw.Accent })
	if len(lit) != 2 {
		t.Errorf("%d arcs are lit, not 2", len(lit))
	}
}

func TestAChainWindsWithNothingOverlapping(t *testing.T) {
	for _, n := range []int{1, 2, 13, 300} {
		graph := Graph{Markings: make([]Marking, n)}
		for i := range n - 1 {
			graph.Arcs = append(graph.Arcs, Arc{i, i + 1, "Transition " + strconv.Itoa(i)})
		}
		d := lay(t, graph)
		if n > 2 && d.bounds.W > 4*d.bounds.H {
			t.Errorf("%d markings take %.0f by %.0f", n, d.bounds.W, d.bounds.H)
		}
		boxes := slices.Clone(d.circles)
		for _, b := range d.bundles {
			boxes = append(boxes, b.plate)
		}
		for i, box := range boxes {
			if slices.ContainsFunc(boxes[:i], box.Overlaps) {
				t.Fatalf("with %d markings, shape %d overlaps another", n, i)
			}
		}
		if right := d.Next(0, draw.Pt(1, 0)); right != min(1, n-1) || d.Next(0, draw.Pt(-1, 0)) != 0 {
			t.Errorf("with %d markings, right of the first is %d", n, right)
		}
	}
}
