package designview

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
)

// ShowMenu offers what can be done with the selection, or else at the point.
func (v *view) ShowMenu(at draw.Point) {
	items := slices.DeleteFunc(v.menuItems(at), func(item *fyne.MenuItem) bool { return item == nil })
	widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), v.shell.Window.Canvas(), v.position(at), v.diagram)
}

func (v *view) menuItems(at draw.Point) []*fyne.MenuItem {
	e, item, line := v.editor, fyne.NewMenuItem, fyne.NewMenuItemSeparator
	noun, rename := e.Sheet().Noun(), item("Rename", e.Rename)
	// only keeps an item that applies.
	only := func(applies bool, item *fyne.MenuItem) *fyne.MenuItem {
		if applies {
			return item
		}
		return nil
	}
	rows := only(e.InProcess(), item("Show rows", v.ShowRows))
	var items []*fyne.MenuItem
	switch n := e.Single(); {
	case e.Arrow() != nil:
		return []*fyne.MenuItem{rows, only(e.Condition() != nil, item("Edit the condition", e.Rename)), item("Insert a "+noun+"…", e.Append), line(), item("Delete", e.Delete)}
	case e.Group() != nil:
		return []*fyne.MenuItem{rename, item("Lay out", func() { v.layOut(true) }), item("Copy", v.copy), item("Duplicate", e.Duplicate), line(), item("Ungroup", e.Ungroup)}
	case n != nil && n.IsNote:
		items = append(items, item("Edit", e.Rename))
	case n != nil:
		items = append(items, only(e.Inside() != "", item("Open", e.Open)))
		if len(n.Exits) > 0 {
			items = append(items, item("Add the next "+noun+"…", e.Append), item("Connect to a "+noun, e.Connect))
		}
		items = append(items, rows, rename)
	case len(e.Picked()) > 1:
		align := &fyne.MenuItem{Label: "Align", ChildMenu: fyne.NewMenu("")}
		for _, c := range v.alignments() {
			align.ChildMenu.Items = append(align.ChildMenu.Items, item(c.Title, c.Run))
		}
		items = append(items, align, item("Lay out the selection", func() { v.layOut(true) }), only(e.InProcess(), item("Group", e.MakeGroup)))
	case e.StoreUser() != nil:
		return []*fyne.MenuItem{rows, rename}
	default:
		return []*fyne.MenuItem{item("Add a "+noun+"…", func() { e.AddAt(at) }), only(e.InProcess(), item("Add a note", func() { e.AddNote(at) })), item("Paste", func() { v.paste(&at) }),
			line(), item("Select all", e.SelectAll), item("Lay out", func() { v.layOut(false) }), item("Fit to the window", v.diagram.Fit)}
	}
	if e.Grouped() {
		items = append(items, item("Take out of the group", e.Ungroup))
	}
	return append(items, line(), item("Cut", v.cut), item("Copy", v.copy), item("Duplicate", e.Duplicate), line(), item("Delete", e.Delete))
}
