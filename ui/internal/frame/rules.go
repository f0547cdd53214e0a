package frame

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/ldl"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// unlessRules returns a pane that shows something else while a .ldl file is open.
func (f *Frame) unlessRules(usual, instead fyne.CanvasObject) fyne.CanvasObject {
	shown := container.NewStack(usual) // the usual pane may show and hide itself
	both := container.NewStack(shown, instead)
	instead.Hide()
	f.shell.OnEdit(func() {
		if rules := f.shell.RulesFile() != nil; rules != instead.Visible() {
			setVisible(shown, !rules)
			setVisible(instead, rules)
			both.Refresh()
		}
	})
	return both
}

// newModuleList stands in for the outline: it lists the stores and activities of a .ldl file.
func newModuleList(s *shell.Shell) fyne.CanvasObject {
	var modules []*ldl.Module
	list := widget.NewList(func() int { return len(modules) },
		func() fyne.CanvasObject { return look.Row(0, look.NewButton("store", "", nil)) },
		func(i int, o fyne.CanvasObject) {
			module, button := modules[i], o.(*fyne.Container).Objects[0].(*look.Button)
			if button.Icon, button.Label = "script", module.Label; module.IsStore() {
				button.Icon = "store"
			}
			button.Active, button.OnTap = module.ID == s.Selection().ID, func() { s.Select(shell.Selection{ID: module.ID}) }
			o.Refresh()
		})
	list.HideSeparators = true
	s.OnDesign(func() {
		if modules = nil; s.Design().Rules != nil {
			modules = s.Design().Rules.Modules
		}
		list.Refresh()
	})
	s.OnSelect(func() {
		if modules != nil {
			list.Refresh()
		}
	})
	return look.Column(0, look.Pad(12, 10, look.NewText("Stores and activities", look.Bold, draw.Ink, look.Elided)), look.Grow(look.Pad(6, 0, list)))
}
