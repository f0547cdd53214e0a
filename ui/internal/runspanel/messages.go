package runspanel

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/run/history"
	"millrace/internal/words"
	"millrace/ui/internal/look"
)

// What the page shows at most; the history command has the rest.
const (
	mostRemarks = 100
	mostCells   = 1500
)

// messages is the page of a run's errors, its messages and their rows.
type messages struct {
	panel  *Panel
	column *fyne.Container
	scroll *container.Scroll
	none   fyne.CanvasObject
	shown  *history.Detail
	count  int
	cells  int
}

func newMessages(p *Panel) *page {
	m := &messages{panel: p, column: look.Column(4), none: look.Empty("note", "This run has no messages or errors.")}
	m.scroll = container.NewVScroll(look.Pad(12, 2, m.column))
	return &page{title: "Messages", content: container.NewStack(m.none, look.Dense(m.scroll)), show: m.show}
}

func (m *messages) show(d *history.Detail) {
	remarks := d.Remarks()
	if d == m.shown && len(remarks) == m.count {
		return
	}
	if d != m.shown {
		m.scroll.ScrollToTop()
	}
	m.shown, m.count, m.cells, m.column.Objects = d, len(remarks), 0, nil
	add := func(text string, font draw.Font, color draw.Color) {
		if text != "" {
			m.column.Objects = append(m.column.Objects, look.NewText(text, font, color, look.Wrapped))
		}
	}
	if p := m.panel; d == p.concluded && p.verdict != "" {
		add(p.verdict, look.Body, draw.Danger)
		add(p.followUp, look.Body, draw.Muted)
	} else if d.State == history.Interrupted {
		add("The program ended before this run did. The processes that had committed stay.", look.Body, draw.Warning)
	} else if d.State == history.Aborted {
		add(m.explain(d.Task, d.Error), look.Body, draw.Danger)
	}
	if len(remarks) == 1 && remarks[0].Failed && remarks[0].Text == d.Error {
		remarks = nil // it has just been said
	}
	if left := len(remarks) - mostRemarks; left > 0 {
		add("The command millrace history shows the "+words.Count(left, "earlier message")+".", look.Small, draw.Muted)
		remarks = remarks[left:]
	}
	for _, remark := range remarks {
		m.column.Objects = append(m.column.Objects, m.entry(remark))
	}
	look.SetVisible(m.none, len(m.column.Objects) == 0)
	// Wrapped text learns its height from the first pass.
	look.Arrange(m.scroll.Content, fyne.NewSize(m.scroll.Size().Width, m.scroll.Content.Size().Height))
	m.scroll.Refresh()
	look.Arrange(m.scroll.Content, m.scroll.Content.Size())
}

// explain calls the task at fault by its name.
func (m *messages) explain(id, text string) string {
	if task, _ := m.panel.shell.Design().Plan.Task(id); task != nil {
		if cause, named := strings.CutPrefix(text, "task "+id+": "); named {
			return task.Name() + ": " + cause
		}
	}
	return look.Sentence(text)
}

func (m *messages) entry(remark history.Remark) fyne.CanvasObject {
	icon, tint, text, color := "note", draw.Muted, remark.Text, draw.Ink
	if remark.Failed {
		icon, tint, text, color = "error", draw.Danger, m.explain(remark.Task, remark.Text), draw.Danger
	}
	from := look.NewButton(icon, remark.From, func() { m.panel.goTo(remark.Task, remark.Path) }).As(look.ListRow)
	from.Tint, from.Tip = tint, remark.From+", at "+remark.At.Format(time.TimeOnly)
	body := look.Column(4, look.NewText(text, look.Body, color, look.Wrapped))
	if m.cells += len(remark.Columns) * len(remark.Rows); len(remark.Columns) > 0 && m.cells <= mostCells {
		body.Add(excerpt(remark.Grid()))
	} else if len(remark.Columns) > 0 {
		body.Add(look.NewText("The command millrace history shows its "+words.Count(len(remark.Rows), "row")+".", look.Small, draw.Muted, look.Elided))
	}
	return look.Row(8, look.Sized(170, 0, look.Column(0, from)), look.Grow(look.Pad(0, 5, body)))
}

func excerpt(lines [][]string) fyne.CanvasObject {
	table := look.Row(16)
	for c, name := range lines[0] {
		column := look.Column(1, look.NewText(name, look.SmallBold, draw.Muted, look.Natural))
		for _, line := range lines[1:] {
			cell := words.Clip(strings.Join(strings.Fields(line[c]), " "), 40)
			column.Objects = append(column.Objects, look.NewText(cell, look.Small, draw.Ink, look.Natural))
		}
		table.Add(column)
	}
	card := look.Row(0, container.NewStack(look.NewFill(draw.Sunken, draw.None, 5), look.Pad(10, 5, table)))
	if table.MinSize().Width > 280 { // a scroll takes the wheel, so only a table that may not fit gets one
		return container.NewHScroll(card)
	}
	return card
}
