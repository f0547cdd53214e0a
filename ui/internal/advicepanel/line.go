package advicepanel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/advice"
	"millrace/internal/draw"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// line shows one piece of advice.
type line struct {
	advice  advice.Advice
	effect  *look.Text
	apply   *look.Button
	content fyne.CanvasObject
}

func (p *panel) newLine(a advice.Advice) *line {
	l := &line{advice: a, effect: look.NewText("Measuring…", look.SmallBold, draw.Muted, look.Wrapped)}
	text := look.Column(1, look.NewText(a.Message, look.Bold, draw.Ink, look.Wrapped), look.NewText(a.Reason, look.Small, draw.Muted, look.Wrapped))
	buttons := look.Row(4, look.Tool("search", "Show it in the drawing", func() {
		p.shell.ShowView("Design")
		p.shell.Select(shell.Selection{ID: a.Task})
	}))
	if a.Applies() {
		l.apply = look.NewButton("", a.Action, func() { p.applyOne(a) }).As(look.Outlined)
		text.Add(l.effect)
		buttons.Add(look.Sized(150, 28, l.apply))
	}
	if a.Caveat != "" {
		text.Add(look.NewText(a.Caveat, look.Small, draw.Warning, look.Wrapped))
	}
	l.content = look.Column(0, look.Pad(8, 6, look.Row(12, look.Grow(text), container.NewCenter(buttons))), look.Rule())
	return l
}

func (l *line) showEffect(effect string, err error) {
	if l.apply.SetEnabled(err == nil); err != nil {
		l.effect.Set("This is to be done by hand, or "+err.Error()+".", draw.Warning)
		return
	}
	l.effect.Set(look.Sentence(effect), draw.Accent)
}
