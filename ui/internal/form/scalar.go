// Package form holds editors of scenario values, which nest as the values do.
package form

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/model"
	"millrace/ui/internal/look"
)

// Change receives an edited value. While typing is set, changes belong to one undo step.
type Change func(v model.Value, typing bool)

// Editor makes the control for a value.
type Editor func(v model.Value, change Change) fyne.CanvasObject

// Option is something to pick: Value goes in the scenario and Label, if any, is shown.
type Option struct{ Value, Label, Detail string }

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

func (o Option) name() string {
	if o.Label != "" {
		return o.Label
	}
	return o.Value
}

func menuItems(options Options, pick func(Option)) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, option := range options() {
		title := option.name()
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

func newEntry(v model.Value, hint string, change Change) *widget.Entry {
	entry := &widget.Entry{Text: v.Text(), PlaceHolder: hint, Wrapping: fyne.TextWrap(fyne.TextTruncateClip)}
	entry.ExtendBaseWidget(entry)
	entry.OnChanged = func(text string) { change(edit.Optional(text), true) }
	return entry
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

// Suggest edits a name that is usually picked from a list, but may be typed.
func Suggest(hint string, options Options) Editor {
	return func(v model.Value, change Change) fyne.CanvasObject {
		entry := newEntry(v, hint, change)
		entry.ActionItem = look.Tool("down", "", func() {
			look.MenuUnder(entry, menuItems(options, func(o Option) { entry.SetText(o.Value) }))
		})
		return look.Field(entry)
	}
}

// Code edits an expression or a query. A button lists the columns, if given, and the functions to put in at the cursor.
func Code(hint string, rows int, columns Options) Editor {
	return func(v model.Value, change Change) fyne.CanvasObject {
		entry := newEntry(v, hint, change)
		entry.MultiLine, entry.Wrapping, entry.TextStyle.Monospace = true, fyne.TextWrapWord, true
		entry.SetMinRowsVisible(max(rows, min(8, 1+len(v.Text())/24)))
		if columns == nil {
			return look.Field(entry)
		}
		put := func(o Option) {
			for _, r := range o.Value {
				entry.TypedRune(r)
			}
			Focus(entry)
		}
		button := look.Tool("derive", "Put in a column or a function", func() {
			look.MenuUnder(entry, slices.Concat(menuItems(columns, put), []*fyne.MenuItem{fyne.NewMenuItemSeparator()}, functionMenus(put)))
		})
		return look.Row(2, look.Grow(look.Field(entry)), look.Column(0, button))
	}
}

func functionMenus(put func(Option)) []*fyne.MenuItem {
	var groups []*fyne.MenuItem
	for _, f := range expr.Functions() {
		if f.IsOperator() || f.Usage == "" {
			continue
		}
		at := slices.IndexFunc(groups, func(group *fyne.MenuItem) bool { return group.Label == f.Group })
		if at < 0 {
			at, groups = len(groups), append(groups, &fyne.MenuItem{Label: f.Group, ChildMenu: fyne.NewMenu("")})
		}
		menu := groups[at].ChildMenu
		menu.Items = append(menu.Items, fyne.NewMenuItem(f.Usage, func() { put(Option{Value: f.Name + "("}) }))
	}
	return groups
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
			return option.name()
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

// Switch edits a truth value that is false when absent.
func Switch(label string, isOn func(model.Value) bool) Editor {
	return func(v model.Value, change Change) fyne.CanvasObject {
		check := widget.NewCheck(label, func(on bool) {
			if on {
				change(model.Text("true"), false)
			} else {
				change(model.Value{}, false)
			}
		})
		check.Checked = isOn(v)
		return check
	}
}

// Ordering edits "column" or "column desc".
func Ordering(column Editor) Editor {
	const suffix = " desc"
	return func(v model.Value, change Change) fyne.CanvasObject {
		name, direction := v.Text(), look.NewButton("", "", nil).As(look.Outlined)
		descending := strings.HasSuffix(strings.ToLower(name), suffix)
		if descending {
			name = name[:len(name)-len(suffix)]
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
func Focus(o fyne.CanvasObject) bool {
	switch o := o.(type) {
	case *widget.Entry:
		if c := fyne.CurrentApp().Driver().CanvasForObject(o); c != nil {
			c.Focus(o)
		} else if windows := fyne.CurrentApp().Driver().AllWindows(); len(windows) > 0 { // not drawn yet
			windows[0].Canvas().Focus(o)
		}
		return true
	case *fyne.Container:
		for _, child := range o.Objects {
			if Focus(child) {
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
		entry.ActionItem = look.Tool("open", "Choose a file", func() { browse(entry.SetText) })
		return look.Field(entry)
	}
}

// Pick chooses one of some options.
func Pick(hint string, options Options) Editor { return Picker{Hint: hint, Options: options}.Edit }
