// Package frame arranges the parts of the window: menu, toolbar, views, panes and panels.
package frame

import (
	"slices"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const noticeTime = 4 * time.Second

// Frame implements shell.Frame. The zero value is ready for Arrange.
type Frame struct {
	shell         *shell.Shell
	views, panels tabs
	badges        map[string]int

	leftPane, rightPane, panelPane *split
	foldButton                     *look.Button
	notice                         *fyne.Container
}

// tabs shows one of several pages.
type tabs struct {
	titles  []string
	buttons []*look.Button
	pages   []fyne.CanvasObject
	shown   []func(bool)
	current int
}

func (t *tabs) add(button *look.Button, page fyne.CanvasObject, shown func(bool)) {
	page.Hide()
	t.titles, t.buttons, t.pages, t.shown = append(t.titles, button.Label), append(t.buttons, button), append(t.pages, page), append(t.shown, shown)
	t.current = -1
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

func (t *tabs) row() *fyne.Container {
	row := look.Row(2)
	for _, b := range t.buttons {
		row.Add(b)
	}
	return row
}

// Arrange fills the window with the parts that have been installed in the shell.
func (f *Frame) Arrange(s *shell.Shell) {
	f.shell = s
	for _, v := range s.Views {
		f.views.add(look.NewButton(v.Icon, v.Title, func() { f.ShowView(v.Title) }), v.Content, v.Shown)
	}
	caption := look.Grow()
	for _, p := range s.Panels {
		f.panels.add(look.NewButton("", p.Title, func() { f.ShowPanel(p.Title) }), p.Content, func(shown bool) {
			if caption.Objects = nil; shown && p.Caption != nil {
				caption.Add(look.Pad(8, 0, p.Caption))
			}
			if caption.Refresh(); p.Shown != nil {
				p.Shown(shown)
			}
		})
	}
	f.foldButton = look.Tool("down", "Hide or show the panels", func() { f.foldPanels(!f.panelPane.folded) })
	const tabsHeight = 36
	panels := look.Column(0, look.Pad(8, 4, look.Row(2, f.panels.row(), caption, f.foldButton)), look.Grow(f.panels.pages...))
	f.panelPane = newSplit("panels", bottom, 184, container.NewStack(f.views.pages...), panels)
	f.panelPane.foldedSize = tabsHeight

	inspector := s.Inspector
	if s.Metrics != nil {
		inspector = newSplit("metrics", bottom, 176, s.Inspector, s.Metrics).box
	}
	f.rightPane = newSplit("inspector", right, 308, f.panelPane.box, inspector)
	f.leftPane = newSplit("palette", left, 188, f.rightPane.box, newSplit("outline", bottom, 270, s.Palette, s.Outline).box)

	tools := container.NewStack(
		look.Row(2, slices.Concat(s.LeftTools, []fyne.CanvasObject{look.Grow()})...),
		look.Row(2, look.Grow(), look.Pad(0, 1, look.Row(8, s.RightTools...))),
		container.NewCenter(look.Card(look.Pad(2, 2, f.views.row()))))
	s.Window.SetMainMenu(f.menus())
	s.Window.SetPadded(false)
	s.Window.SetContent(container.NewStack(
		look.Sized(940, 560, look.Column(0, look.Pad(10, 6, tools), look.Rule(), look.Grow(f.leftPane.box))), look.Floating))
	f.views.show(0)
	f.foldPanels(f.panelPane.folded)
	for title, count := range f.badges {
		f.SetBadge(title, count)
	}
}

func (f *Frame) foldPanels(folded bool) {
	f.panelPane.fold(folded)
	if f.foldButton.Icon = "down"; folded {
		f.foldButton.Icon = "up"
		f.panels.show(-1)
	} else {
		f.panels.show(max(0, f.panels.current))
	}
	f.foldButton.Refresh()
}

// ShowView brings a view to the front.
func (f *Frame) ShowView(title string) {
	if i := slices.Index(f.views.titles, title); i >= 0 {
		f.views.show(i)
	}
}

// ShowPanel brings a panel to the front, and unfolds the panels.
func (f *Frame) ShowPanel(title string) {
	if i := slices.Index(f.panels.titles, title); i >= 0 {
		f.panels.show(i)
		f.foldPanels(false)
	}
}

// SetBadge shows a count beside a panel's title.
func (f *Frame) SetBadge(title string, count int) {
	if f.badges == nil {
		f.badges = map[string]int{}
	}
	f.badges[title] = count
	if i := slices.Index(f.panels.titles, title); i >= 0 {
		if count > 0 {
			title += " (" + strconv.Itoa(count) + ")"
		}
		if button := f.panels.buttons[i]; button.Label != title {
			button.Label = title
			button.Refresh()
		}
	}
}

// Notify shows a short message at the foot of the view.
func (f *Frame) Notify(message string) {
	if f.panelPane == nil {
		return
	}
	if f.notice != nil {
		look.Sink(f.notice)
	}
	lines := look.Column(0)
	for _, line := range typeset.Wrap(message, look.Body, 420, 4) {
		lines.Add(look.NewText(line, look.Body, draw.Surface, look.Natural))
	}
	notice := container.NewStack(look.NewFill(draw.Ink, draw.None, 8), look.Pad(14, 7, lines))
	view, size := f.panelPane.main, notice.MinSize()
	corner := fyne.CurrentApp().Driver().AbsolutePositionForObject(view)
	look.Float(notice, corner.AddXY(float32(int(view.Size().Width-size.Width)/2), view.Size().Height-size.Height-10))
	f.notice = notice
	time.AfterFunc(noticeTime, func() { fyne.Do(func() { look.Sink(notice) }) })
}
