package shell

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
	"millrace/ui/internal/look"
)

// Breadcrumb returns "Scenario > Process", which keeps itself up to date and takes the width that it is given.
// Clicking the process lists the others.
func (s *Shell) Breadcrumb() fyne.CanvasObject {
	b := &breadcrumb{scenario: look.NewText("", look.Body, draw.Muted, look.Elided), arrow: look.Symbol("right", draw.Border)}
	b.process = look.NewButton("process", "", func() {
		var items []*fyne.MenuItem
		for _, p := range edit.Get(s.Scenario(), "processes").Entries() {
			items = append(items, &fyne.MenuItem{Label: edit.Label(p.Key, p.Value), Checked: p.Key == s.selection.Process,
				Action: func() { s.Select(Selection{Process: p.Key}) }})
		}
		look.MenuUnder(b.process, items)
	}).As(look.ListRow)
	b.process.Tint, b.process.Tip = draw.Accent, "Go to another process"
	row := container.New(b, b.scenario, b.arrow, b.process)
	update := func() {
		id := s.selection.Process
		name := cmp.Or(edit.Get(s.Scenario(), "name").Text(), s.FileName(""))
		label := edit.Label(id, edit.Get(s.Scenario(), "processes", id))
		if name != b.scenario.Text || label != b.process.Label {
			b.scenario.Text, b.process.Label = name, label
			row.Refresh()
		}
	}
	s.OnEdit(update)
	s.OnSelect(update)
	return row
}

type breadcrumb struct {
	scenario *look.Text
	arrow    fyne.CanvasObject
	process  *look.Button
}

func (*breadcrumb) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(60, 28) }

// Layout shortens the scenario's name, and then drops it, before it shortens the process's.
func (b *breadcrumb) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	const arrow, buttonExtra, leastName = 20, 46, 48
	process := min(size.Width, float32(int(typeset.Width(b.process.Label, look.Body)))+buttonExtra)
	room, at := size.Width-process-arrow, float32(0)
	if room >= leastName {
		name := min(room, float32(int(typeset.Width(b.scenario.Text, look.Body)))+2)
		b.scenario.Resize(fyne.NewSize(name, size.Height))
		b.arrow.Move(fyne.NewPos(name+2, 0))
		b.arrow.Resize(fyne.NewSize(arrow-2, size.Height))
		b.scenario.Show()
		b.arrow.Show()
		at = name + arrow
	} else {
		b.scenario.Hide()
		b.arrow.Hide()
	}
	b.process.Move(fyne.NewPos(at, float32(int(size.Height-28)/2)))
	b.process.Resize(fyne.NewSize(process, 28))
}
