package frame

import (
	"millrace/internal/finder"
	"millrace/ui/internal/picker"
	"millrace/ui/internal/shell"
)

// find goes to a task, a step, a store, a process or a column, in whichever views are on show.
func (f *Frame) find() {
	design := f.shell.Design()
	picker.Show(f.shell.Window.Canvas(), "Find a task, a step, a store or a column", func() []picker.Item {
		var items []picker.Item
		for _, place := range finder.Places(design.Scenario, design.Plan) {
			items = append(items, f.itemOf(place))
		}
		return items
	})
}

func (f *Frame) itemOf(place finder.Place) picker.Item {
	return picker.Item{Icon: place.Icon, Name: place.Name, Detail: place.Detail, Run: func() {
		f.ShowStart(false)
		f.shell.Select(shell.Selection{Process: place.Process, ID: place.ID, Column: place.Column})
		f.shell.RevealControl()
	}}
}

// pickCommand is the command palette.
func (f *Frame) pickCommand() {
	var items []picker.Item
	for _, c := range f.commands {
		if c.Enabled != nil && !c.Enabled() {
			continue
		}
		menu := c.Menu
		if c.Submenu != "" {
			menu += " › " + c.Submenu
		}
		items = append(items, picker.Item{Name: c.Title, Detail: menu, Keys: keysOf(c), Run: func() { f.perform(c) }})
	}
	for _, place := range finder.Steps(f.shell.Scenario()) {
		item := f.itemOf(place)
		item.Name = "Go to " + item.Name
		items = append(items, item)
	}
	picker.Show(f.shell.Window.Canvas(), "Type a command", func() []picker.Item { return items })
}
