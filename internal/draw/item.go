package draw

import "math"

// Shape says what an Item draws.
type Shape uint8

// The shapes. All but Line fill their Rect.
const (
	Box      Shape = iota // with corners of Radius
	Ellipse               // a circle in a square Rect
	Diamond               // a gateway
	Cylinder              // a store
	Line                  // a polyline through Points
	Text                  // one line, centred vertically in Rect, in the Fill colour
	Icon                  // the icon named by Text, in the Stroke colour
)

// Dash is the pattern of a Line or of a Box's outline.
type Dash uint8

// The dash patterns.
const (
	Solid Dash = iota
	Dashed
	Dotted
)

// Pattern returns the lengths drawn and skipped, for a pen with round ends.
func (d Dash) Pattern() (on, off float64) {
	if d == Dotted {
		return 0.4, 4
	}
	return 5, 5
}

// Tip is the end of a Line.
type Tip uint8

// The tips.
const (
	NoTip Tip = iota
	Arrow
	Ring // an inhibitor arc's hollow circle
)

// Align places Text across its Rect.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Center
	Right
)

// The type scale, in scene units.
const (
	SmallText = 11.0
	BodyText  = 13.0
	TitleText = 15.0
)

// Font is a size and a weight.
type Font struct {
	Size float64
	Bold bool
}

// LineHeight is the distance between lines of text.
func (f Font) LineHeight() float64 { return math.Round(f.Size * 1.35) }

// Item is one thing in a Scene.
type Item struct {
	ID     string // what a click here hits; an item without one lets clicks through
	Rect   Rect
	Points []Point
	Text   string
	Font   Font
	Radius float64
	Width  float64 // of the stroke; 0 means 1
	// MinZoom hides a detail while the diagram is smaller than this. Text and icons
	// too small to read are left out anyway.
	MinZoom float64

	Shape        Shape
	Fill, Stroke Color
	Dash         Dash
	Head, Tail   Tip // at the last and at the first point
	Align        Align
	Dim          bool
}

// Label returns an item for one line of text. Text is not clipped: see typeset.Elide and typeset.Wrap.
func Label(text string, in Rect, font Font, color Color, align Align) Item {
	return Item{Shape: Text, Text: text, Rect: in, Font: font, Fill: color, Align: align}
}

// FarZoom is the zoom, in device pixels a unit, below which a diagram is only its outlines.
const FarZoom = 0.18

func (it *Item) showsFromFar() bool {
	const legible = 4 // pixels
	return it.MinZoom < FarZoom && it.Shape != Icon && (it.Shape != Text || it.Font.Size*FarZoom >= legible)
}

// StrokeWidth is the width of the pen.
func (it *Item) StrokeWidth() float64 {
	if it.Width == 0 {
		return 1
	}
	return it.Width
}

// Bounds holds everything that the item paints.
func (it *Item) Bounds() Rect {
	if it.Shape == Line {
		return Enclose(it.Points...).Grow(it.StrokeWidth() + 4)
	}
	return it.Rect.Grow(it.StrokeWidth())
}

// Baseline is the y on which the letters of a Text item stand.
func (it *Item) Baseline() float64 { return it.Rect.Y + it.Rect.H/2 + it.Font.Size*0.36 }

// Lid is half the height of the ellipse that closes a Cylinder.
func (it *Item) Lid() float64 { return min(it.Rect.H/5, it.Rect.W/6) }

// Corners returns a Diamond's corners, clockwise from the top.
func (it *Item) Corners() [4]Point {
	r, c := it.Rect, it.Rect.Center()
	return [4]Point{{c.X, r.Y}, {r.Right(), c.Y}, {c.X, r.Bottom()}, {r.X, c.Y}}
}

// Tips splits a Line into its shaft, appended to the empty slice given, and the items that draw its tips.
// A tip comes as a Line of three points to be filled, or as an Ellipse.
func (it *Item) Tips(shaft []Point, tip func(Item)) []Point {
	shaft = append(shaft, it.Points...)
	for _, end := range [...]Tip{it.Tail, it.Head} {
		for i, j := 0, len(shaft)-1; i < j && it.Tail != NoTip; i, j = i+1, j-1 {
			shaft[i], shaft[j] = shaft[j], shaft[i]
		}
		if end != NoTip && len(shaft) > 1 {
			shaft = it.cutTip(shaft, end, tip)
		}
	}
	return shaft
}

func (it *Item) cutTip(shaft []Point, end Tip, tip func(Item)) []Point {
	length, last := 6+1.6*it.StrokeWidth(), shaft[len(shaft)-1]
	n := len(shaft) - 1
	for n > 1 && shaft[n-1].Sub(last).Len() < length {
		n--
	}
	back := shaft[n-1].Sub(last).Unit()
	base, side := last.Add(back.Mul(length)), Point{-back.Y, back.X}.Mul(length*0.45)
	if end == Ring {
		tip(Item{Shape: Ellipse, Rect: Around(last.Lerp(base, .5), length, length), Fill: Paper, Stroke: it.Stroke, Width: it.Width, Dim: it.Dim})
	} else {
		tip(Item{Shape: Line, Points: []Point{last, base.Sub(side), base.Add(side)}, Fill: it.Stroke, Dim: it.Dim})
	}
	return append(shaft[:n], base)
}

func (it *Item) touches(p Point, slack float64) bool {
	r := it.Rect
	dx, dy := math.Abs(p.X-r.Center().X)/(r.W/2+slack/2), math.Abs(p.Y-r.Center().Y)/(r.H/2+slack/2)
	switch it.Shape {
	case Line:
		for i := 1; i < len(it.Points); i++ {
			if p.SegmentDistance(it.Points[i-1], it.Points[i]) <= slack+it.StrokeWidth()/2 {
				return true
			}
		}
		return false
	case Ellipse:
		return dx*dx+dy*dy <= 1
	case Diamond:
		return dx+dy <= 1
	default:
		if it.Shape == Box && r.W < 2*slack { // from far away a box is a few pixels, and would be too hard to catch
			r = Around(r.Center(), max(r.W, slack), max(r.H, slack))
		}
		return r.Contains(p)
	}
}
