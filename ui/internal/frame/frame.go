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
	shell    *shell.Shell
	views    *views
	panels   tabs
	strip    *strip
	commands []*shell.Command
	menu     *menuBar
	focus    focusMemory
	work     fyne.CanvasObject // all but the start screen
	badges   map[string]int

	leftPane, rightPane, panelPane *split
	foldButton, enlargeButton      *look.Button
	designTools                    fyne.CanvasObject // those that mean nothing for a net
	notice                         *fyne.Container
}

// Arrange fills the window with the parts that have been installed in the shell.
func (f *Frame) Arrange(s *shell.Shell) {
	f.shell = s
	f.views = newViews(s.Views, f.ShowView)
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
	f.enlargeButton = look.Tool("fit", "Enlarge the panel, or make it small again", f.toggleEnlarged)
	f.strip = newStrip(&f.panels, caption)
	const tabsHeight = 36
	panels := look.Column(0, look.Pad(8, 4, look.Row(2, look.Grow(f.strip.box), f.enlargeButton, f.foldButton)), look.Grow(f.panels.pages...))
	f.panelPane = newSplit("panels", bottom, 184, f.views.box, panels)
	f.panelPane.foldedSize, f.panelPane.onDragged = tabsHeight, func() { f.foldPanels(false) }

	settings := f.unlessRules(s.Inspector, look.Empty("script", "These rules are read-only. Change the file in a text editor, and the window follows."))
	inspector := settings
	if s.Metrics != nil {
		inspector = newSplit("metrics", bottom, 176, settings, s.Metrics).box
	}
	f.rightPane = newSplit("inspector", right, 308, f.panelPane.box, inspector)
	f.leftPane = newSplit("palette", left, 188, f.rightPane.box, f.unlessRules(newSplit("outline", bottom, 270, s.Palette, s.Outline).box, newModuleList(s)))

	f.views.splitButton.OnTap, f.views.onChosen = f.toggleSplit, f.makeRoom
	f.designTools = look.Row(2, look.Pad(0, 2, f.views.splitButton), look.Pad(0, 2, look.Tool("search", "Find a task, a step or a column", f.find)),
		look.Grow(look.Pad(0, 1, look.Row(6, s.RightTools...))))
	tools := look.Row(8,
		look.Grow(look.Row(2, s.LeftTools...)),
		look.Card(look.Pad(2, 2, f.views.row())),
		look.Grow(f.designTools))
	f.work = look.Column(0, look.Pad(10, 6, tools), look.Rule(), look.Grow(f.leftPane.box))
	s.Start.Content.Hide()
	s.ShowDrawing = f.showDrawing
	f.commands = f.allCommands()
	f.keepFromNets(f.commands)
	f.menu = newMenuBar(f.commands, f.run)
	s.OnEdit(f.menu.update)
	s.OnSelect(f.menu.update)
	s.OnDesign(f.menu.update)
	s.OnEdit(f.suitFile)
	s.OnDesign(func() { f.strip.favour(s.Panels) })
	f.menu.addUnlisted(redoToo, f.redo)
	s.Window.SetMainMenu(f.menu.main)
	s.Window.SetPadded(false)
	s.Window.SetContent(container.NewStack(look.Sized(1040, 560, container.NewStack(f.work, s.Start.Content)), look.Floating))
	f.views.restore()
	f.focus.canvas = s.Window.Canvas()
	f.focus.watch()
	f.foldPanels(f.panelPane.folded)
	f.menu.update()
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
		f.panels.show(f.panels.usable())
	}
	f.foldButton.Refresh()
	f.enlargeButton.SetActive(f.panelPane.enlarged)
	f.strip.arrange()
}

// toggleEnlarged gives the panel most of the views' room, or gives that back.
func (f *Frame) toggleEnlarged() {
	f.panelPane.enlarged = !f.panelPane.enlarged
	f.foldPanels(false)
	f.panelPane.box.Refresh()
	f.menu.update()
}

// ShowView brings a view to the front.
func (f *Frame) ShowView(title string) {
	if i := slices.IndexFunc(f.shell.Views, func(v shell.View) bool { return v.Title == title }); i >= 0 && f.views != nil {
		f.views.choose(i)
	}
}

// showDrawing leaves the views of nets alone, since they have pages for the control flow.
func (f *Frame) showDrawing() {
	if v := f.views; !v.shown[0] && !v.all[v.current].ShowsNets {
		v.choose(0)
	}
}

// ShowStart shows or hides the start screen.
func (f *Frame) ShowStart(shown bool) {
	start := f.shell.Start
	if start.Content.Visible() == shown {
		return
	}
	f.shell.Window.Canvas().Unfocus()
	setVisible(start.Content, shown)
	setVisible(f.work, !shown)
	f.shell.Window.Content().Refresh()
	start.Shown(shown)
}

func setVisible(o fyne.CanvasObject, visible bool) {
	if visible {
		o.Show()
	} else {
		o.Hide()
	}
}

// toggleSplit also folds the palette away while two views would be cramped beside it.
func (f *Frame) toggleSplit() {
	const roomy, foldedPreference = 960, "split.folded"
	prefs := fyne.CurrentApp().Preferences()
	if f.views.split && prefs.Bool(foldedPreference) {
		f.leftPane.fold(false)
	}
	cramped := !f.views.split && !f.leftPane.folded && f.views.box.Size().Width < roomy
	if prefs.SetBool(foldedPreference, cramped); cramped {
		f.leftPane.fold(true)
	}
	f.views.toggleSplit()
	f.menu.update()
}

// ShowPanel brings a panel to the front, and unfolds the panels.
func (f *Frame) ShowPanel(title string) {
	if i := slices.Index(f.panels.titles, title); i >= 0 && !f.panels.away[i] {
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
			f.strip.arrange()
		}
	}
}

// Notify shows a short message at the foot of the view, clear of any status line there.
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
	look.Float(notice, corner.AddXY(float32(int(view.Size().Width-size.Width)/2), view.Size().Height-size.Height-56))
	f.notice = notice
	time.AfterFunc(noticeTime, func() { fyne.Do(func() { look.Sink(notice) }) })
}
