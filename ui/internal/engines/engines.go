// Package engines lets the user choose the engine that runs the design, set it up, and export the design as its SQL.
package engines

import (
	"fyne.io/fyne/v2"

	"millrace/internal/draw"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const settingsTitle = "Engine settings…"

// whereabouts says where each engine does its work.
var whereabouts = map[plan.Engine]string{plan.OnDuckDB: "built in", plan.OnPostgres: "on a server", plan.OnSpark: "on a cluster or here"}

type chooser struct {
	shell  *shell.Shell
	button *look.Button
	path   string // of the scenario, when the choice was last remembered
	fresh  bool   // the engine was just chosen, and its verdict is still to come
}

// Install adds the button beside Run, the commands and the exports.
func Install(s *shell.Shell) {
	c := &chooser{shell: s}
	c.button = look.NewButton("down", plan.OnDuckDB.Title(), c.offer).As(look.Outlined)
	c.button.Tip = "The engine that runs the design"
	s.BesideRun = c.button
	for _, engine := range plan.AllEngines {
		s.Commands = append(s.Commands, &shell.Command{Menu: "Run", Submenu: "Engine", Title: "Use the " + engine.Title() + " engine",
			Run: func() { c.choose(engine) }, Checked: func() bool { return s.Engine() == engine }})
	}
	s.Commands = append(s.Commands, &shell.Command{Menu: "Run", Submenu: "Engine", Title: settingsTitle, Gap: true, Run: func() { editSettings(s) }})
	addExports(s)
	s.OnEdit(c.followFile)
	s.OnDesign(c.tellVerdict)
}

func (c *chooser) offer() {
	var items []*fyne.MenuItem
	for _, engine := range plan.AllEngines {
		items = append(items, &fyne.MenuItem{Label: engine.Title() + ", " + whereabouts[engine], Checked: engine == c.shell.Engine(), Action: func() { c.choose(engine) }})
	}
	look.MenuUnder(c.button, append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem(settingsTitle, func() { editSettings(c.shell) })))
}

func (c *chooser) choose(engine plan.Engine) {
	s := c.shell
	switch {
	case s.RulesFile() != nil:
		s.Notify("Rules can be studied and measured. Only a scenario has an engine.")
	case s.Running:
		s.Notify("The engine can be changed once the run has ended.")
	default:
		c.fresh = engine != s.Engine()
		s.SetEngine(engine)
		c.label()
	}
}

func (c *chooser) followFile() {
	if path := c.shell.Scenario().Path(); path != c.path {
		c.path = path
		c.shell.RememberEngine()
	}
	c.label()
}

func (c *chooser) label() {
	title, icon, tint := c.shell.Engine().Title(), "down", draw.None
	if len(c.shell.Design().Refusals) > 0 {
		icon, tint = "error", draw.Danger
	}
	if title != c.button.Label || tint != c.button.Tint {
		c.button.Label, c.button.Icon, c.button.Tint = title, icon, tint
		c.button.Refresh()
		if content := c.shell.Window.Content(); content != nil {
			look.Arrange(content, content.Size()) // the button's width follows its label
		}
	}
}

func (c *chooser) tellVerdict() {
	s := c.shell
	if refusals := s.Design().Refusals; c.fresh && len(refusals) > 0 {
		s.ShowPanel("Problems")
		s.Notify(s.Engine().Title() + " cannot run the design as it is: " + words.Count(len(refusals), "problem") + ".")
	} else if c.fresh && lacksServer(s) {
		editSettings(s)
	}
	c.fresh = false
	c.label()
}
