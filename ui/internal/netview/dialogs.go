package netview

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/views/net"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const dialogWidth, tallestDialog = 500, 330

// field is a line of a question.
type field struct{ label, detail, text, hint string }

// question is a dialog of text fields. It stays open until submit calls done without an error.
type question struct {
	title, help, verb string
	fields            []field
	extra             fyne.CanvasObject // under the fields; may be nil
	submit            func(texts []string, done func(error))
}

func (v *view) ask(q question) {
	v.pause()
	var dialog shell.Dialog
	var entries []*form.Entry
	lines, fault := look.Column(8), look.NewText("", look.Small, draw.Danger, look.Wrapped)
	shut := func() {
		dialog.Close()
		v.takeFocus()
	}
	for _, f := range q.fields {
		entry := form.NewEntry(f.text, f.hint, func(string) {})
		entry.OnSubmitted, entry.OnEscape = func(string) { dialog.Accept() }, shut
		entries = append(entries, entry)
		label := look.Column(0, look.Grow(look.NewText(f.label, look.Body, draw.Ink, look.Elided)))
		if f.detail != "" {
			label.Add(form.Caption(f.detail))
		}
		lines.Add(look.Row(8, look.Sized(130, 0, label), look.Grow(look.Field(entry))))
	}
	body := look.Column(8, look.NewText(q.help, look.Body, draw.Muted, look.Wrapped), scrolled(lines))
	if q.extra != nil {
		body.Add(q.extra)
	}
	body.Add(look.Sized(0, 30, fault))
	dialog = v.shell.Ask(q.title, body, shell.Answer{Label: "Cancel", Do: v.takeFocus}, shell.Answer{Label: q.verb, Stays: true, Do: func() {
		texts := make([]string, len(entries))
		for i, entry := range entries {
			texts[i] = entry.Text
		}
		q.submit(texts, func(err error) {
			if err == nil {
				shut()
			} else {
				fault.Set(look.Sentence(err.Error()), draw.Danger)
			}
		})
	}})
	if len(entries) > 0 {
		v.shell.Window.Canvas().Focus(entries[0])
		entries[0].TypedShortcut(&fyne.ShortcutSelectAll{})
	}
}

// scrolled gives content its height, up to what a dialog can spare.
func scrolled(content *fyne.Container) fyne.CanvasObject {
	look.Arrange(content, fyne.NewSize(dialogWidth, tallestDialog)) // wrapped text knows its height only once it has a width
	return look.Sized(dialogWidth, min(content.MinSize().Height, tallestDialog), container.NewVScroll(content))
}

// showText opens paragraphs to be read or copied.
func (v *view) showText(heading string, paragraphs []string) {
	const mostShown = 200
	lines := look.Column(8)
	for _, paragraph := range paragraphs[:min(len(paragraphs), mostShown)] {
		lines.Add(shell.Prose(paragraph))
	}
	if len(paragraphs) > mostShown {
		lines.Add(form.Caption("Copy them to read the rest."))
	}
	v.shell.Ask(heading, scrolled(lines),
		shell.Answer{Label: "Copy", Do: func() { fyne.CurrentApp().Clipboard().SetContent(strings.Join(paragraphs, "\n")) }},
		shell.Answer{Label: "Close", Do: v.takeFocus})
}

func (v *view) showCaption() { v.showText(v.said.Headline, strings.Split(v.said.Detail, "\n")) }

func (v *view) showDeclarations() {
	declarations := net.Declarations(v.shot.pages)
	if declarations == nil {
		declarations = []string{"This net declares no colour sets: its tokens are all alike."}
	}
	v.showText("Declarations", declarations)
}
