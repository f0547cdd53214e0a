package frame

import (
	"slices"

	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// fileSort is what a window has open. Only a scenario has a drawing.
type fileSort uint8

const (
	scenarioFile fileSort = iota
	rulesFile
	netFile
)

func sortOf(s *shell.Shell) fileSort {
	switch {
	case s.RulesFile() != nil:
		return rulesFile
	case s.NetFile() != nil:
		return netFile
	}
	return scenarioFile
}

func (open fileSort) suits(view shell.View) bool {
	return open == scenarioFile || open == rulesFile && view.ShowsRules || open == netFile && view.ShowsNets
}

// suitFile leaves only the parts of the window that can show the sort of file that is open.
func (f *Frame) suitFile() {
	v, open := f.views, sortOf(f.shell)
	isNet := open == netFile
	if open == v.open && (!isNet || v.opening == f.shell.Opening()) { // each net opens on its own picture
		return
	}
	v.open, v.opening = open, f.shell.Opening()
	for i, view := range v.all {
		v.buttons[i].SetEnabled(open.suits(view))
		setVisible(v.buttons[i], !isNet || view.ShowsNets)
	}
	for i, panel := range f.shell.Panels {
		f.panels.away[i] = isNet && !panel.ShowsNets
	}
	v.splitButton.SetEnabled(open == scenarioFile)
	setVisible(f.designTools, !isNet)
	f.foldPanels(f.panelPane.folded)
	look.Arrange(f.work, f.work.Size())
	v.choose(0)
}

// makeRoom puts the side panes away while they have nothing to say of what is on show.
func (f *Frame) makeRoom() {
	v := f.views
	away := v.open == netFile || v.all[v.current].Wide && !v.shown[0]
	f.leftPane.putAway(away)
	f.rightPane.putAway(away)
	f.strip.suit(v.all[v.current].Title)
}

func (f *Frame) servesNets(c *shell.Command) bool {
	return c.ForNets || slices.ContainsFunc(f.shell.Views, func(view shell.View) bool { return view.ShowsNets && view.Title == c.Submenu })
}

// keepFromNets greys the commands that mean nothing for a .pnml file, while one is open.
func (f *Frame) keepFromNets(commands []*shell.Command) {
	for _, c := range commands {
		if enabled := c.Enabled; !f.servesNets(c) {
			c.Enabled = func() bool { return f.shell.NetFile() == nil && (enabled == nil || enabled()) }
		}
	}
}
