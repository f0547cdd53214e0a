package metricspanel

import (
	"math"

	"fyne.io/fyne/v2"

	"millrace/internal/draw"
	"millrace/internal/measure"
	"millrace/ui/internal/look"
)

// figure shows one measure's value, and its change since the last save.
type figure struct {
	measure       measure.Measure
	value, change *look.Text
	row           *fyne.Container
}

func newFigure(m measure.Measure) *figure {
	f := &figure{measure: m, value: look.NewText("", look.Bold, draw.Ink, look.Natural), change: look.NewText("", look.SmallBold, draw.Muted, look.Elided)}
	f.row = look.Row(5, f.value, look.Grow(f.change))
	return f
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
