package draw

import (
	"math"
	"strconv"
	"strings"
	"sync"

	"millrace/assets"
)

// Icons are drawn on a square of IconGrid units with a round pen of IconPen units.
const (
	IconGrid = 24.0
	IconPen  = 1.75
)

var icons = sync.OnceValue(func() map[string][][]Point {
	all := map[string][][]Point{}
	for line := range strings.Lines(assets.Icons()) {
		if words := strings.Fields(line); len(words) > 1 && words[0] != "#" {
			all[words[0]] = parseStrokes(words[1:])
		}
	}
	return all
})

// HasIcon reports whether an icon of that name exists.
func HasIcon(name string) bool { return icons()[name] != nil }

// IconStrokes returns the polylines of an icon. An unknown name gets the icon "unknown".
func IconStrokes(name string) [][]Point {
	if HasIcon(name) {
		return icons()[name]
	}
	return icons()["unknown"]
}

// parseStrokes reads the notation described at the top of assets/icons/strokes.txt.
func parseStrokes(words []string) [][]Point {
	var strokes [][]Point
	for _, word := range words {
		var n []float64
		for field := range strings.SplitSeq(word[1:], ",") {
			v, _ := strconv.ParseFloat(field, 64) // a test reads every icon
			n = append(n, v)
		}
		var points []Point
		for i := 0; i+1 < len(n); i += 2 {
			points = append(points, Point{n[i], n[i+1]})
		}
		switch word[0] {
		case 'C':
			points = Bezier(points...)
		case 'O':
			points = arc(points[0], n[2], 0, 360)
		case 'A':
			points = arc(points[0], n[2], n[3], n[4])
		case 'R':
			x, y, r, b := n[0], n[1], n[0]+n[2], n[1]+n[3]
			points = RoundCorners([]Point{{(x + r) / 2, y}, {r, y}, {r, b}, {x, b}, {x, y}, {(x + r) / 2, y}}, 2.5)
		}
		strokes = append(strokes, points)
	}
	return strokes
}

func arc(c Point, radius, from, to float64) []Point {
	steps := int(math.Abs(to-from)/15) + 1
	points := make([]Point, steps+1)
	for i := range points {
		sin, cos := math.Sincos((from + (to-from)*float64(i)/float64(steps)) * math.Pi / 180)
		points[i] = c.Add(Point{cos, sin}.Mul(radius))
	}
	return points
}

// IconStrokes returns the polylines of an Icon item in the scene's units, and the width of their pen.
func (it *Item) IconStrokes() (strokes [][]Point, pen float64) {
	k := it.Rect.W / IconGrid
	for _, stroke := range IconStrokes(it.Text) {
		placed := make([]Point, len(stroke))
		for i, p := range stroke {
			placed[i] = it.Rect.Min().Add(p.Mul(k))
		}
		if len(placed) == 2 && placed[0] == placed[1] { // some readers drop a stroke of no length
			placed[1].Y += 0.2 * k
		}
		strokes = append(strokes, placed)
	}
	return strokes, IconPen * k
}
