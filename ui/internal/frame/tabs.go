package frame

import (
	"slices"

	"fyne.io/fyne/v2"

	"millrace/ui/internal/look"
)

// tabs shows one of several pages.
type tabs struct {
	titles  []string
	buttons []*look.Button
	pages   []fyne.CanvasObject
	shown   []func(bool)
	away    []bool // the page means nothing for the open file
	current int
}

func (t *tabs) add(button *look.Button, page fyne.CanvasObject, shown func(bool)) {
	page.Hide()
	t.titles, t.buttons, t.pages, t.shown = append(t.titles, button.Label), append(t.buttons, button), append(t.pages, page), append(t.shown, shown)
	t.away, t.current = append(t.away, false), -1
}

// show changes the page; -1 shows none.
func (t *tabs) show(index int) {
	if index == t.current {
		return
	}
	was := t.current
	t.current = index
	for _, i := range []int{was, index} {
		if i < 0 {
			continue
		}
		t.buttons[i].SetActive(i == index)
		if i == index {
			t.pages[i].Show()
			t.pages[i].Refresh()
		} else {
			t.pages[i].Hide()
		}
		if t.shown[i] != nil {
			t.shown[i](i == index)
		}
	}
}

// usable returns the page on show, or the first if there is none or its tab has been put away.
func (t *tabs) usable() int {
	if t.current >= 0 && !t.away[t.current] {
		return t.current
	}
	return slices.Index(t.away, false)
}
