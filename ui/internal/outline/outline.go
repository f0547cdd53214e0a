// Package outline lists a scenario's control flow, events, processes, stores, connections and parameters, and adds new ones.
package outline

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/newstore"
	"millrace/ui/internal/shell"
)

// row is a section's heading if it has no id.
type row struct {
	section, id, icon, name string
	depth                   int
}

var headings = []row{
	{section: "processes", icon: "process", name: "Processes"}, {section: "stores", name: "Stores"},
	{section: "connections", icon: "connection", name: "Connections"}, {section: "params", icon: "parameter", name: "Parameters"},
}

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
	newstore.Install(s)
	for i, item := range append(newstore.ConnectionItems(s), fyne.NewMenuItem("Process", o.addProcess), fyne.NewMenuItem("Parameter", o.addParameter)) {
		s.Commands = append(s.Commands, &shell.Command{Menu: "Edit", Submenu: "Add", Gap: i == 0, Title: item.Label, Run: item.Action})
	}
}

// StoreIcon returns the icon of a store's sort.
func StoreIcon(store model.Value) string {
	switch {
	case kinds.IsOn(store.Get("event")):
		return "adapter"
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
	for _, level := range edit.Levels(scenario) {
		rows = append(rows, row{section: "control", id: level, icon: shell.LevelIcon(level), name: edit.LevelName(scenario, level), depth: strings.Count(level, "/") - 1})
	}
	rows = append(rows, row{section: "control", id: edit.EventSheet, icon: shell.LevelIcon(edit.EventSheet), name: edit.LevelName(scenario, edit.EventSheet)})
	for _, heading := range headings {
		rows = append(rows, heading)
		for _, e := range edit.Get(scenario, heading.section).Entries() {
			r := row{section: heading.section, id: e.Key, icon: heading.icon, name: edit.Label(e.Key, e.Value)}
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
}

func newRow() fyne.CanvasObject {
	heading := look.Row(8, look.Grow(look.Pad(9, 0, look.Heading(""))), look.Tool("plus", "", nil))
	return container.NewStack(heading, container.New(layout.CustomPaddedLayout{}, look.NewDragRow("file", "", nil)))
}

func (o *outline) update(i int, object fyne.CanvasObject) {
	r, parts, selection := o.rows[i], object.(*fyne.Container).Objects, o.shell.Selection()
	const indent, deepest = 12, 5
	heading, indented := parts[0].(*fyne.Container), parts[1].(*fyne.Container)
	button := indented.Objects[0].(*look.DragRow)
	indented.Layout = layout.CustomPaddedLayout{LeftPadding: float32(indent * min(r.depth, deepest))}
	heading.Hidden, button.Hidden = r.id != "", r.id == ""
	heading.Objects[0].(*fyne.Container).Objects[0].(*fyne.Container).Objects[0].(*look.Text).Set(r.name, draw.Muted)
	add := heading.Objects[1].(*look.Button)
	button.Icon, button.Label, button.Cargo = r.icon, r.name, nil
	var target shell.Selection
	switch r.section {
	case "control":
		target, button.Active = shell.Selection{Process: r.id}, selection.Process == r.id
	case "processes":
		target, button.Active = shell.Selection{Process: r.id}, selection.Process == r.id
		add.Tip, add.OnTap = "Add a process", o.addProcess
	case "stores":
		target, button.Active = shell.Selection{ID: r.id}, selection.ID == r.id
		button.Cargo = &look.Cargo{
			Hover: func(at fyne.Position) bool { return o.shell.Drawing.HoverStore(r.id, at) },
			Drop:  func(at fyne.Position) { o.shell.Drawing.DropStore(r.id, at) },
		}
		add.Tip, add.OnTap = "Add a store", func() { look.MenuUnder(add, newstore.Items(o.shell, newstore.AnyUse, newstore.Show(o.shell))) }
	case "params":
		target, button.Active = shell.Selection{Field: "params." + r.id}, false
		add.Tip, add.OnTap = "Add a parameter", o.addParameter
	default:
		target, button.Active = shell.Selection{Connection: r.id}, selection.Connection == r.id
		add.Tip, add.OnTap = "Add a connection", func() { look.MenuUnder(add, newstore.ConnectionItems(o.shell)) }
	}
	button.OnTap = func() {
		if o.shell.Select(target); r.section == "control" {
			o.shell.RevealControl()
		}
	}
	object.Refresh()
}

func (o *outline) addProcess() {
	next, id := edit.AddProcess(o.shell.Scenario())
	o.shell.Apply(next)
	o.shell.Select(shell.Selection{Process: id, Field: "label"})
}

func (o *outline) addParameter() {
	next, name := edit.AddParameter(o.shell.Scenario())
	o.shell.Apply(next)
	o.shell.Select(shell.Selection{Field: "params." + name})
}
