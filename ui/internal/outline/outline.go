// Package outline lists a scenario's processes, stores and connections, and adds new ones.
package outline

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// row is a section's heading if it has no id.
type row struct{ section, id, icon, name string }

type outline struct {
	shell *shell.Shell
	rows  []row
	list  *widget.List
}

// Install adds the pane.
func Install(s *shell.Shell) {
	o := &outline{shell: s}
	o.list = widget.NewList(func() int { return len(o.rows) }, newRow, o.update)
	o.list.HideSeparators = true
	o.list.OnSelected = func(int) { o.list.UnselectAll() }
	s.Outline = look.Pad(6, 4, look.Dense(o.list))
	s.OnEdit(o.read)
	s.OnSelect(o.list.Refresh)
	for i, item := range append(StoreItems(s, o.storeAdded), fyne.NewMenuItem("Process", o.addProcess), fyne.NewMenuItem("Connection", o.addConnection)) {
		s.Commands = append(s.Commands, &shell.Command{Menu: "Edit", Submenu: "Add", Gap: i == 0, Title: item.Label, Run: item.Action})
	}
}

// StoreItems are the ways to add a store. Each hands over the scenario with the store, not yet applied.
func StoreItems(s *shell.Shell, added func(next *model.Scenario, id string)) []*fyne.MenuItem {
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Existing file…", func() {
			s.PickFile("Choose a data file", nil, func(path string) { added(edit.AddFileStore(s.Scenario(), path)) })
		}),
		fyne.NewMenuItem("New CSV file", func() { added(edit.AddTargetFile(s.Scenario())) }),
		fyne.NewMenuItem("Database table", func() { added(edit.AddTableStore(s.Scenario())) }),
		fyne.NewMenuItem("Typed rows", func() { added(edit.AddInlineStore(s.Scenario())) }),
	}
}

// StoreIcon returns the icon of a store's sort.
func StoreIcon(store model.Value) string {
	switch {
	case store.Get("file").Shape() != model.Absent:
		return "file"
	case store.Get("rows").Shape() != model.Absent:
		return "table"
	}
	return "store"
}

func (o *outline) read() {
	scenario := o.shell.Scenario()
	var rows []row
	for _, heading := range []row{{"processes", "", "process", "Processes"}, {"stores", "", "", "Stores"}, {"connections", "", "connection", "Connections"}} {
		rows = append(rows, heading)
		for _, e := range edit.Get(scenario, heading.section).Entries() {
			r := row{heading.section, e.Key, heading.icon, edit.Label(e.Key, e.Value)}
			if r.icon == "" {
				r.icon = StoreIcon(e.Value)
			}
			rows = append(rows, r)
		}
	}
	if !slices.Equal(rows, o.rows) {
		o.rows = rows
		o.list.Refresh()
	}
	// An undo or a deletion may have taken the process on show away.
	if edit.Get(scenario, "processes", o.shell.Selection().Process).Shape() == model.Absent {
		o.shell.Select(shell.Selection{Process: edit.FirstProcess(scenario)})
	}
}

func newRow() fyne.CanvasObject {
	heading := look.Row(8, look.Grow(look.Pad(9, 0, look.Heading(""))), look.Tool("plus", "", nil))
	return container.NewStack(heading, look.NewButton("file", "", nil).As(look.ListRow))
}

func (o *outline) update(i int, object fyne.CanvasObject) {
	r, parts, selection := o.rows[i], object.(*fyne.Container).Objects, o.shell.Selection()
	heading, button := parts[0].(*fyne.Container), parts[1].(*look.Button)
	heading.Hidden, button.Hidden = r.id != "", r.id == ""
	heading.Objects[0].(*fyne.Container).Objects[0].(*fyne.Container).Objects[0].(*look.Text).Set(r.name, draw.Muted)
	add := heading.Objects[1].(*look.Button)
	button.Icon, button.Label = r.icon, r.name
	var target shell.Selection
	switch r.section {
	case "processes":
		target, button.Active = shell.Selection{Process: r.id}, selection.Process == r.id
		add.Tip, add.OnTap = "Add a process", o.addProcess
	case "stores":
		target, button.Active = shell.Selection{ID: r.id}, selection.ID == r.id
		add.Tip, add.OnTap = "Add a store", func() { look.MenuUnder(add, StoreItems(o.shell, o.storeAdded)) }
	default:
		target, button.Active = shell.Selection{Connection: r.id}, selection.Connection == r.id
		add.Tip, add.OnTap = "Add a connection", o.addConnection
	}
	button.OnTap = func() { o.shell.Select(target) }
	object.Refresh()
}

func (o *outline) storeAdded(next *model.Scenario, id string) {
	o.shell.Apply(next)
	o.shell.Select(shell.Selection{ID: id})
}

func (o *outline) addProcess() {
	next, id := edit.AddProcess(o.shell.Scenario())
	o.shell.Apply(next)
	o.shell.Select(shell.Selection{Process: id, Field: "label"})
}

func (o *outline) addConnection() {
	next, id := edit.AddConnection(o.shell.Scenario())
	o.shell.Apply(next)
	o.shell.Select(shell.Selection{Connection: id})
}
