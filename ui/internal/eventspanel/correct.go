package eventspanel

import (
	"fyne.io/fyne/v2"

	"millrace/internal/draw"
	"millrace/internal/events"
	"millrace/internal/words"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// correctChosen lets the text of a failed event be mended, and retries it.
func (p *panel) correctChosen() {
	switch {
	case len(p.failures) == 0:
		p.shell.Notify("There is no failed event.")
	case p.chosen.Route != "":
		p.shell.Notify("An answer can only be retried as it is.")
	case len(p.chosen.Raw) > mostShown:
		p.shell.Notify("That event is too long to edit here.")
	default:
		p.askCorrection(p.chosen)
	}
}

func (p *panel) askCorrection(failed events.Failed) {
	text := form.NewEntry("", "The event, as XML or JSON", func(string) {})
	text.MultiLine, text.Wrapping, text.TextStyle.Monospace = true, fyne.TextWrapBreak, true
	text.SetText(readable(failed.Raw))
	reason := look.NewText(words.Clip(explain(p.shell.Design().Plan, failed.Reason), 160), look.Body, draw.Danger, look.Wrapped)
	var leave func()
	retry := func() {
		raw := []byte(text.Text)
		if err := events.CheckCorrection(failed, raw); err != nil {
			reason.Set(look.Sentence(words.Clip(err.Error(), 160)), draw.Danger)
			return
		}
		leave()
		p.retry(func(s *events.State) (int64, error) { return 1, s.Correct(failed.Number, raw) })
	}
	body := look.Column(8, look.Sized(0, 38, reason), look.Grow(look.Field(text)), remark("ETLets that succeeded on this event do not run again."))
	dialog := p.shell.Ask("Correct "+words.Clip(callIt(failed), 40), look.Sized(600, 320, body),
		shell.Answer{Label: "Cancel", Escapes: true}, shell.Answer{Label: "Retry", Stays: true, Do: retry})
	leave, text.OnEscape = dialog.Close, dialog.Close
	p.shell.Window.Canvas().Focus(text)
}
