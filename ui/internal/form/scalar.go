// Package form holds editors of scenario values, which nest as the values do.
package form

import (
	"cmp"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/assist"
	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
	"millrace/ui/internal/look"
)

// Change receives an edited value. While typing is set, changes belong to one undo step.
type Change func(v model.Value, typing bool)

// Editor makes the control for a value.
type Editor func(v model.Value, change Change) fyne.CanvasObject

// Option is something to pick.
type Option = assist.Option

// Options lists what can be picked now. It is asked each time a list opens.
type Options func() []Option

// Fixed returns options that never change.
func Fixed(values ...string) Options {
	return func() []Option {
		options := make([]Option, len(values))
		for i, value := range values {
			options[i].Value = value
		}
		return options
	}
}

func menuItems(options Options, pick func(Option)) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, option := range options() {
		title := option.Name()
		if option.Detail != "" {
			title += "  ·  " + option.Detail
		}
		items = append(items, fyne.NewMenuItem(title, func() { pick(option) }))
	}
	if items == nil {
		return []*fyne.MenuItem{{Label: "Nothing to pick from yet", Disabled: true}}
	}
	return items
}

// Text edits a line of text.
func Text(hint string) Editor {
	return func(v model.Value, change Change) fyne.CanvasObject { return look.Field(newEntry(v, hint, change)) }
}

// Prose edits a paragraph.
func Prose(hint string) Editor {
	return func(v model.Value, change Change) fyne.CanvasObject {
		entry := newEntry(v, hint, change)
		entry.MultiLine, entry.Wrapping = true, fyne.TextWrapWord
		entry.SetMinRowsVisible(2)
		return look.Field(entry)
	}
}

// Picker describes the editor of a value that can only be picked.
type Picker struct {
	Hint    string
	Default string // what an absent value means
	Options Options
	// Name says how a value shows. It spares listing all the options; without it they are searched.
	Name func(value string) string
	More []*fyne.MenuItem // go last in the menu, such as ways to make a new option
}

func (p Picker) name(value string) string {
	if p.Name != nil {
		return p.Name(value)
	}
	for _, option := range p.Options() {
		if option.Value == value {
			return option.Name()
		}
	}
	return value
}

// Edit is the Editor.
func (p Picker) Edit(v model.Value, change Change) fyne.CanvasObject {
	shown := look.NewText(p.Hint, look.Body, draw.Wire, look.Elided)
	show := func(value string) {
		if value = cmp.Or(value, p.Default); value == "" {
			shown.Set(p.Hint, draw.Wire)
		} else {
			shown.Set(p.name(value), draw.Ink)
		}
	}
	show(v.Text())
	button := look.NewButton("", "", nil).As(look.Outlined)
	button.OnTap = func() {
		items := menuItems(p.Options, func(o Option) {
			show(o.Value)
			change(edit.Optional(o.Value), false)
		})
		if len(p.More) > 0 {
			items = append(append(items, fyne.NewMenuItemSeparator()), p.More...)
		}
		look.MenuUnder(button, items)
	}
	return container.NewStack(look.Sized(0, 30, button), look.Pad(8, 0, look.Row(4, look.Grow(shown), look.Symbol("down", draw.Muted))))
}

// Switch edits a truth value, which is false when absent.
func Switch(v model.Value, change Change) fyne.CanvasObject {
	picker := Picker{Options: func() []Option {
		return []Option{{Value: "false", Label: "No"}, {Value: "true", Label: "Yes"}}
	}}
	return picker.Edit(model.Text(strconv.FormatBool(kinds.IsOn(v))), func(picked model.Value, _ bool) {
		if !kinds.IsOn(picked) {
			picked = model.Value{}
		}
		change(picked, false)
	})
}

// Ordering edits "column" or "column desc".
func Ordering(column Editor) Editor {
	const suffix = " desc"
	return func(v model.Value, change Change) fyne.CanvasObject {
		name, direction := v.Text(), look.NewButton("", "", nil).As(look.Outlined)
		descending := strings.HasSuffix(strings.ToLower(name), suffix)
		if descending || strings.HasSuffix(strings.ToLower(name), " asc") {
			name = name[:strings.LastIndexByte(name, ' ')]
		}
		show := func() {
			if direction.Icon, direction.Label = "up", "A–Z"; descending {
				direction.Icon, direction.Label = "down", "Z–A"
			}
			direction.Refresh()
		}
		commit := func(typing bool) {
			if descending && name != "" {
				change(model.Text(name+suffix), typing)
			} else {
				change(edit.Optional(name), typing)
			}
		}
		direction.OnTap = func() { descending = !descending; show(); commit(false) }
		show()
		return look.Row(4, look.Grow(column(model.Text(name), func(v model.Value, typing bool) { name = v.Text(); commit(typing) })), direction)
	}
}

// Focus gives the keyboard to the first field in a control.
func Focus(control fyne.CanvasObject) bool {
	switch o := control.(type) {
	case fyne.Focusable:
		if c := fyne.CurrentApp().Driver().CanvasForObject(control); c != nil {
			c.Focus(o)
		} else if windows := fyne.CurrentApp().Driver().AllWindows(); len(windows) > 0 { // not drawn yet
			windows[0].Canvas().Focus(o)
		}
		return true
	case *fyne.Container:
		for _, child := range o.Objects {
			if child.Visible() && Focus(child) {
				return true
			}
		}
	}
	return false
}

// Browse edits a path, with a button that calls browse to find one.
func Browse(hint string, browse func(set func(path string))) Editor {
	return func(v model.Value, change Change) fyne.CanvasObject {
		entry := newEntry(v, hint, change)
		entry.ActionItem = look.Tool("open", "Choose a file", func() { browse(entry.Put) })
		return look.Field(entry)
	}
}

// Pick chooses one of some options.
func Pick(hint string, options Options) Editor { return Picker{Hint: hint, Options: options}.Edit }

// Entries offers the entries of a mapping by their labels.
func Entries(mapping model.Value) []Option {
	var options []Option
	for _, e := range mapping.Entries() {
		options = append(options, Option{Value: e.Key, Label: edit.Label(e.Key, e.Value)})
	}
	return options
}
