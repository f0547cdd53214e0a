package shell

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
	"millrace/ui/internal/look"
)

// Breadcrumb returns "Scenario > Subprocess > Process", which keeps itself up to date and takes the width that it is given.
// Clicking a level goes up to it, and clicking the last lists the others.
func (s *Shell) Breadcrumb() fyne.CanvasObject {
	b := &breadcrumb{}
	b.here = look.NewButton("process", "", func() { look.MenuUnder(b.here, s.levelItems()) }).As(look.ListRow)
	b.here.Tint, b.here.Tip = draw.Accent, "Go to another process, the control flow or the events"
	row := container.New(b, b.here)
	var shown []string
	update := func() {
		var names []string
		for i, above := range s.wayUp() {
			if i == 0 && above.Process == edit.TopLevel {
				names = append(names, cmp.Or(edit.Get(s.Scenario(), "name").Text(), s.FileName("")))
			} else {
				names = append(names, s.levelName(above.Process))
			}
		}
		icon, label := LevelIcon(s.selection.Process), s.levelName(s.selection.Process)
		if slices.Equal(names, shown) && icon == b.here.Icon && label == b.here.Label {
			return
		}
		shown, b.here.Icon, b.here.Label, b.above, row.Objects = names, icon, label, nil, nil
		for i, name := range names {
			c := crumb{look.NewButton("", name, func() { s.Select(s.wayUp()[i]) }).As(look.ListRow), look.Symbol("right", draw.Border)}
			if c.button.Tip = "Go up to " + name; s.wayUp()[i].Process == edit.TopLevel {
				c.button.Tip = "Go up to the control flow"
			}
			b.above, row.Objects = append(b.above, c), append(row.Objects, c.button, c.arrow)
		}
		row.Objects = append(row.Objects, b.here)
		row.Refresh()
	}
	s.OnEdit(update)
	s.OnSelect(update)
	return row
}

// LevelIcon returns the icon of a level of the control flow, or of a process.
func LevelIcon(level string) string {
	switch {
	case level == edit.TopLevel:
		return "control"
	case edit.IsEvents(level):
		return "events"
	case edit.IsControl(level):
		return "subprocess"
	}
	return "process"
}

func (s *Shell) levelItems() []*fyne.MenuItem {
	item := func(level string) *fyne.MenuItem {
		indent := strings.Repeat("    ", max(0, strings.Count(level, "/")-1))
		return &fyne.MenuItem{Label: indent + s.levelName(level), Checked: level == s.selection.Process,
			Action: func() { s.Select(Selection{Process: level}) }}
	}
	var items []*fyne.MenuItem
	for _, level := range edit.Levels(s.Scenario()) {
		items = append(items, item(level))
	}
	items = append(items, item(edit.EventSheet), fyne.NewMenuItemSeparator())
	for _, process := range edit.Keys(edit.Get(s.Scenario(), "processes")) {
		items = append(items, item(process))
	}
	return items
}

type crumb struct {
	button *look.Button
	arrow  fyne.CanvasObject
}

type breadcrumb struct {
	above []crumb
	here  *look.Button
}

func (*breadcrumb) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(60, 28) }

// Layout shortens the levels above, and then drops them from the top down, before it shortens the one on show.
func (b *breadcrumb) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	const arrow, padding, icon, least = 16, 22, 24, 64
	width := func(button *look.Button) float32 {
		return float32(int(typeset.Width(button.Label, look.Body))) + padding
	}
	here := min(size.Width, width(b.here)+icon)
	room, widths := size.Width-here, make([]float32, len(b.above))
	for i, c := range slices.Backward(b.above) {
		share := max(least, float32(int(room)/(i+1))-arrow)
		if wanted := min(width(c.button), share); wanted+arrow <= room {
			widths[i], room = wanted, room-wanted-arrow
		} else {
			break
		}
	}
	at := float32(0)
	place := func(o fyne.CanvasObject, width float32) {
		if !o.Visible() {
			o.Show()
		}
		o.Move(fyne.NewPos(at, float32(int(size.Height-28)/2)))
		o.Resize(fyne.NewSize(width, 28))
		at += width
	}
	for i, c := range b.above {
		if widths[i] == 0 {
			c.button.Hide()
			c.arrow.Hide()
			continue
		}
		place(c.button, widths[i])
		place(c.arrow, arrow)
	}
	place(b.here, here)
}
