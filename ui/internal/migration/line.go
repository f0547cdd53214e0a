package migration

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/ui/internal/look"
)

// line draws a row.
type line struct {
	widget.BaseWidget
	back              *look.Fill
	icon              *widget.Icon
	status, name, why *look.Text
}

func newLine() fyne.CanvasObject {
	text := func(font draw.Font) *look.Text { return look.NewText("", font, draw.Ink, look.Elided) }
	l := &line{back: look.NewFill(draw.None, draw.None, 6), icon: widget.NewIcon(nil), status: text(look.SmallBold), name: text(look.Body), why: text(look.Small)}
	l.ExtendBaseWidget(l)
	return l
}

func (l *line) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(l.back, look.Pad(8, 0, look.Row(8, container.NewCenter(l.icon),
		look.Sized(76, 24, l.status), look.Sized(170, 0, l.name), look.Grow(l.why)))))
}

func (l *line) show(r row, chosen bool) {
	icon, word, color := r.mark()
	l.icon.SetResource(look.Icon(icon, color))
	l.status.Set(word, color)
	l.name.Text, l.name.Font.Bold = r.name(), r.step == nil
	l.name.Refresh()
	why := strings.Join(strings.Fields(strings.Join(r.sentences(), " ")), " ")
	l.why.Set(strings.Trim(r.sourceType()+" · "+why, " ·"), draw.Muted)
	switch l.back.Color = draw.None; {
	case chosen:
		l.back.Color = draw.AccentSoft
	case r.step == nil:
		l.back.Color = draw.Sunken
	}
	l.back.Refresh()
}
