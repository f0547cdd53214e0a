// Package problems is the panel that lists a design's errors and warnings.
package problems

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const title = "Problems"

// Install adds the panel.
func Install(s *shell.Shell) {
	list := widget.NewList(
		func() int { return len(s.Design().Diagnostics) },
		func() fyne.CanvasObject { return newLine() },
		func(i int, o fyne.CanvasObject) {
			if design := s.Design(); i < len(design.Diagnostics) {
				o.(*line).show(design.Diagnostics[i], edit.Name(design.Scenario, design.Diagnostics[i].Task))
			}
		})
	list.HideSeparators = true
	list.OnSelected = func(i int) {
		list.UnselectAll()
		goTo(s, s.Design().Diagnostics[i])
	}
	none := look.Empty("ok", "No problems. Faults show here as you draw.")
	s.Panels = append(s.Panels, shell.Panel{Title: title, Content: container.NewStack(none, look.Pad(8, 0, list))})
	s.OnDesign(func() {
		count := len(s.Design().Diagnostics)
		if s.SetBadge(title, count); count > 0 {
			none.Hide()
		} else {
			none.Show()
		}
		list.Refresh()
	})
}

func goTo(s *shell.Shell, d model.Diagnostic) {
	if !edit.Exists(s.Scenario(), d.Task) { // no inspector will show it in full
		s.Ask("Problem", shell.Prose(look.Explain(d)), shell.Answer{Label: "Close"})
		return
	}
	s.Select(shell.Selection{Process: edit.ProcessOf(s.Scenario(), d.Task), ID: d.Task, Field: d.Field})
}

type line struct {
	widget.BaseWidget
	icon                  *widget.Icon
	place, message, where *look.Text
	row                   *fyne.Container
}

func newLine() *line {
	l := &line{
		icon:    widget.NewIcon(nil),
		place:   look.NewText("", look.Bold, draw.Ink, look.Elided),
		message: look.NewText("", look.Body, draw.Ink, look.Elided),
		where:   look.NewText("", look.Small, draw.Muted, look.Natural),
	}
	l.row = look.Row(8, container.NewCenter(l.icon), look.Sized(120, 0, l.place), look.Grow(l.message), l.where)
	l.ExtendBaseWidget(l)
	return l
}

func (l *line) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(look.Pad(8, 3, l.row))
}

func (l *line) show(d model.Diagnostic, place string) {
	l.icon.Resource = look.Icon(look.Severity(d.Severity))
	l.place.Text, l.message.Text, l.where.Text = place, look.Explain(d), ""
	if place == "" {
		l.place.Text = "Scenario"
	}
	if d.Line > 0 {
		l.where.Text = "line " + strconv.Itoa(d.Line)
	}
	l.row.Refresh()
}
