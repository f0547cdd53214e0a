package ldlview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/ldl"
	"millrace/internal/views/rules"
	"millrace/internal/words"
	"millrace/ui/internal/look"
)

const (
	textSize     = 12.5
	rowHeight    = 16
	indent       = 16
	longestToken = 300
)

func widthOf(text string) float32 {
	return fyne.MeasureText(text, textSize, fyne.TextStyle{Monospace: true}).Width
}

// row is one line of the program.
type row struct {
	widget.BaseWidget
	line   ldl.Line
	chosen bool
}

func newRow() *row {
	r := &row{}
	r.ExtendBaseWidget(r)
	return r
}

func (r *row) show(line ldl.Line, chosen bool) {
	r.line, r.chosen = line, chosen
	r.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (r *row) CreateRenderer() fyne.WidgetRenderer { return &rowRenderer{row: r} }

type rowRenderer struct {
	row       *row
	band, bar canvas.Rectangle
	runs      []*canvas.Text // kept for later lines
	objects   []fyne.CanvasObject
}

func (r *rowRenderer) Destroy()                     {}
func (r *rowRenderer) MinSize() fyne.Size           { return fyne.NewSize(0, rowHeight) }
func (r *rowRenderer) Objects() []fyne.CanvasObject { return r.objects }

// Layout spreads the band over the list's gaps, so that a task's lines make one block.
func (r *rowRenderer) Layout(size fyne.Size) {
	gap := theme.Padding()
	for part, width := range map[*canvas.Rectangle]float32{&r.band: size.Width, &r.bar: 3} {
		part.Move(fyne.NewPos(0, -gap/2))
		part.Resize(fyne.NewSize(width, size.Height+gap))
	}
}

func (r *rowRenderer) Refresh() {
	if r.objects = r.objects[:0]; r.row.chosen {
		r.band.FillColor, r.bar.FillColor = look.Color(draw.AccentSoft), look.Color(draw.Accent)
		r.objects = append(r.objects, &r.band, &r.bar)
	}
	x := float32(indent)
	for i, part := range rules.Runs(r.row.line) {
		color, text := part.Color, words.Clip(part.Text, longestToken)
		if i == len(r.runs) {
			r.runs = append(r.runs, &canvas.Text{TextSize: textSize, TextStyle: fyne.TextStyle{Monospace: true}})
		}
		run, width := r.runs[i], widthOf(text)
		run.Text, run.Color = text, look.Color(color)
		run.Move(fyne.NewPos(x, 0))
		run.Resize(fyne.NewSize(width, rowHeight))
		r.objects, x = append(r.objects, run), x+width
	}
	r.Layout(r.row.Size())
	for _, o := range r.objects {
		o.Refresh()
	}
	canvas.Refresh(r.row)
}
