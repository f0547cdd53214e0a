package chart

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/ui/internal/look"
)

// Sketch is a widget that a function draws from a few shapes, again at each Refresh and change of size.
type Sketch struct {
	widget.BaseWidget
	Least fyne.Size
	Paint func(pen *Pen, size fyne.Size)
}

// NewSketch returns a sketch that lets the pointer through to what holds it.
func NewSketch(least fyne.Size, paint func(*Pen, fyne.Size)) *Sketch {
	s := &Sketch{Least: least, Paint: paint}
	s.ExtendBaseWidget(s)
	return s
}

// CreateRenderer implements fyne.Widget.
func (s *Sketch) CreateRenderer() fyne.WidgetRenderer { return &sketchRenderer{sketch: s} }

type sketchRenderer struct {
	sketch *Sketch
	pen    Pen
}

func (r *sketchRenderer) Destroy()                     {}
func (r *sketchRenderer) MinSize() fyne.Size           { return r.sketch.Least }
func (r *sketchRenderer) Objects() []fyne.CanvasObject { return r.pen.shapes[:r.pen.used] }

func (r *sketchRenderer) Refresh() {
	r.Layout(r.sketch.Size())
	canvas.Refresh(r.sketch)
}

func (r *sketchRenderer) Layout(size fyne.Size) {
	if r.pen.used = 0; r.sketch.Paint != nil && size.Width > 0 {
		r.sketch.Paint(&r.pen, size)
	}
}

// Pen draws a sketch. It uses the shapes of the last drawing again.
type Pen struct {
	shapes []fyne.CanvasObject
	used   int
}

func next[T any, P interface {
	*T
	fyne.CanvasObject
}](p *Pen) P {
	if p.used == len(p.shapes) {
		p.shapes = append(p.shapes, nil)
	}
	shape, fits := p.shapes[p.used].(P)
	if !fits {
		shape = new(T)
		p.shapes[p.used] = shape
	}
	p.used++
	return shape
}

// Box fills a rectangle.
func (p *Pen) Box(x, y, width, height, radius float32, color draw.Color) {
	box := next[canvas.Rectangle](p)
	box.FillColor, box.CornerRadius = look.Color(color), min(radius, width/2, height/2)
	box.Move(fyne.NewPos(x, y))
	box.Resize(fyne.NewSize(width, height))
}

// Dot fills a circle round a point.
func (p *Pen) Dot(at fyne.Position, radius float32, color draw.Color) {
	p.Box(at.X-radius, at.Y-radius, 2*radius, 2*radius, radius, color)
}

// Line joins two points.
func (p *Pen) Line(from, to fyne.Position, color draw.Color) {
	line := next[canvas.Line](p)
	line.Position1, line.Position2, line.StrokeColor, line.StrokeWidth = from, to, look.Color(color), 1.5
}

// Text writes one line between two verticals, centred on a level and cut short if need be. It returns its width.
func (p *Pen) Text(text string, left, right, middle float32, font draw.Font, color draw.Color, align draw.Align) float32 {
	if text = typeset.Elide(text, font, float64(right-left)); text == "" || right <= left {
		return 0
	}
	t, height := next[canvas.Text](p), float32(font.LineHeight())
	before := *t
	t.Text, t.Color, t.TextSize = typeset.LeftToRight(text), look.Color(color), float32(font.Size)
	t.TextStyle.Bold, t.Alignment = font.Bold, fyne.TextAlign(align)
	t.Move(fyne.NewPos(float32(int(left)), float32(int(middle-height/2))))
	if t.Resize(fyne.NewSize(right-left, height)); *t != before {
		t.Refresh()
	}
	return float32(typeset.Width(text, font))
}

// Icon draws one of our icons round a point.
func (p *Pen) Icon(name string, at fyne.Position, side float32, color draw.Color) {
	image, icon := next[canvas.Image](p), look.Icon(name, color)
	image.Move(at.SubtractXY(side/2, side/2))
	if image.Resize(fyne.NewSquareSize(side)); image.Resource == nil || image.Resource.Name() != icon.Name() {
		image.Resource = fyne.NewStaticResource(icon.Name(), icon.Content())
		image.Refresh()
	}
}
