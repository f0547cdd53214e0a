package designview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
)

// ShowMenu offers what can be done with the selection, or else at the point.
func (v *view) ShowMenu(at draw.Point) {
	widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", v.menuItems(at)...), v.shell.Window.Canvas(), v.position(at), v.diagram)
}

func (v *view) menuItems(at draw.Point) []*fyne.MenuItem {
	e, item, line := v.editor, fyne.NewMenuItem, fyne.NewMenuItemSeparator
	rows, rename := item("Show rows", v.ShowRows), item("Rename", e.Rename)
	var items []*fyne.MenuItem
	switch n := e.Single(); {
	case e.Arrow() != nil:
		return []*fyne.MenuItem{rows, item("Insert a task…", e.Append), line(), item("Delete", e.Delete)}
	case e.Group() != nil:
		return []*fyne.MenuItem{rename, item("Lay out", func() { v.layOut(true) }), item("Copy", v.copy), item("Duplicate", e.Duplicate), line(), item("Ungroup", e.Ungroup)}
	case n != nil && n.IsNote:
		items = append(items, item("Edit", e.Rename))
	case n != nil:
		if len(n.Exits) > 0 {
			items = append(items, item("Add the next task…", e.Append), item("Connect to a task", e.Connect))
		}
		items = append(items, rows, rename)
	case len(e.Picked()) > 1:
		align := &fyne.MenuItem{Label: "Align", ChildMenu: fyne.NewMenu("")}
		for _, c := range v.alignments() {
			align.ChildMenu.Items = append(align.ChildMenu.Items, item(c.Title, c.Run))
		}
		items = append(items, align, item("Lay out the selection", func() { v.layOut(true) }), item("Group", e.MakeGroup))
	case e.StoreUser() != nil:
		return []*fyne.MenuItem{rows, rename}
	default:
		return []*fyne.MenuItem{item("Add a task…", func() { e.AddAt(at) }), item("Add a note", func() { e.AddNote(at) }), item("Paste", func() { v.paste(&at) }),
			line(), item("Select all", e.SelectAll), item("Lay out", func() { v.layOut(false) }), item("Fit to the window", v.diagram.Fit)}
	}
	if e.Grouped() {
		items = append(items, item("Take out of the group", e.Ungroup))
	}
	return append(items, line(), item("Cut", v.cut), item("Copy", v.copy), item("Duplicate", e.Duplicate), line(), item("Delete", e.Delete))
}
