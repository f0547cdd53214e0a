package metricspanel

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/measure"
	"millrace/ui/internal/look"
)

// figure shows one measure's value, and its change since the last save. A click on it asks how it came about.
type figure struct {
	question
	value, change *look.Text
	row, cell     *fyne.Container
	button        *look.Button
}

func (p *panel) newFigure(m measure.Measure, about subject) *figure {
	f := &figure{question: question{m, about}, value: look.NewText("", look.Bold, draw.Ink, look.Natural), change: look.NewText("", look.SmallBold, draw.Muted, look.Elided)}
	f.row = look.Row(5, f.value, look.Grow(f.change))
	f.button = look.Tool("", "Show what this counts", func() { p.ask(f.question) })
	f.cell = container.New(backed{}, f.button, f.row)
	return f
}

// backed lays a button behind some content, which alone decides the size.
type backed struct{}

func (backed) MinSize(objects []fyne.CanvasObject) fyne.Size { return objects[1].MinSize() }

func (backed) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const overhang = 5
	objects[0].Move(fyne.NewPos(-overhang, 1))
	objects[0].Resize(size.AddWidthHeight(overhang-2, -2))
	objects[1].Resize(size)
}

// showAll shows values, which may be nil, beside the saved ones, which may be too.
func showAll(figures []*figure, values, saved []float64) {
	for i, f := range figures {
		f.value.Set("–", draw.Border)
		f.change.Set("", draw.Muted)
		if values != nil && !math.IsNaN(values[i]) {
			if f.value.Set(f.measure.Format(values[i]), draw.Ink); saved != nil {
				f.change.Set(describeChange(f.measure, saved[i], values[i]))
			}
		}
		f.row.Refresh()
	}
}

// describeChange is empty when the figures read the same. Its sign says the direction, and its colour the verdict.
func describeChange(m measure.Measure, before, now float64) (string, draw.Color) {
	if math.IsNaN(before) || m.Format(before) == m.Format(now) {
		return "", draw.Muted
	}
	sign, color := "+", draw.Warning
	if now < before {
		sign = "−"
	}
	if m.IsBetter(now, before) {
		color = draw.Success
	}
	return sign + m.Format(math.Abs(now-before)), color
}
