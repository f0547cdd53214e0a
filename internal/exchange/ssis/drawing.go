package ssis

import (
	"math"
	"strconv"
	"strings"

	"millrace/internal/exchange/xmltree"
)

type point struct{ x, y float64 }

type annotation struct {
	text string
	at   point
}

// drawing is the designer's layout, which a package keeps as a document inside a text.
type drawing struct {
	places      map[string]point        // by reference
	annotations map[string][]annotation // by the reference of their container
}

// readDrawing gives an empty drawing for a damaged layout, as the designer does.
func readDrawing(root node) drawing {
	d := drawing{map[string]point{}, map[string][]annotation{}}
	layout, err := xmltree.Parse([]byte(root.Text("DesignTimeProperties")))
	if err != nil {
		return d
	}
	for _, shape := range append(layout.Find("NodeLayout"), layout.Find("ContainerLayout")...) {
		if at, ok := pointOf(shape.Text("@TopLeft")); ok {
			size, _ := pointOf(shape.Text("@Size"))
			d.places[shape.Text("@Id")] = turned(point{at.x + size.x/2, at.y})
		}
	}
	for _, note := range layout.Find("AnnotationLayout") {
		at, _ := pointOf(note.Text("@TopLeft"))
		parent := note.Text("@ParentId")
		d.annotations[parent] = append(d.annotations[parent], annotation{note.Text("@Text"), turned(at)})
	}
	return d
}

// turned lays the drawing on its side, because SSIS flows run down and ours to the right. Its shapes are wide and flat.
func turned(p point) point { return point{2 * p.y, p.x} }

func pointOf(text string) (point, bool) {
	const farthest = 1e7
	first, second, _ := strings.Cut(text, ",")
	x, errX := strconv.ParseFloat(first, 64)
	y, errY := strconv.ParseFloat(second, 64)
	if errX == nil && errY == nil && math.Abs(x) < farthest && math.Abs(y) < farthest {
		return point{x, y}, true
	}
	return point{}, false
}
