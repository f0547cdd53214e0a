package form

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/words"
	"millrace/model"
	"millrace/ui/internal/look"
)

// rowsAtOnce is how many rows get controls before the user asks for more.
const rowsAtOnce = 30

// rows edits a growing list of entries. It keeps half-filled ones, which the scenario cannot hold.
type rows struct {
	entries []*model.Entry
	control func(e *model.Entry, changed func(typing bool)) fyne.CanvasObject
	commit  func(entries []model.Entry, typing bool)
	gap     float32
}

func (r *rows) changed(typing bool) {
	entries := make([]model.Entry, len(r.entries))
	for i, e := range r.entries {
		entries[i] = *e
	}
	r.commit(entries, typing)
}

// build makes the control. With options, adding starts by picking one, which fresh turns into an entry.
func (r *rows) build(add string, options Options, fresh func(string) model.Entry) fyne.CanvasObject {
	column, more := look.Column(r.gap), look.NewButton("down", "", nil)
	showUpTo := func(n int) {
		for _, e := range r.entries[len(column.Objects):min(n, len(r.entries))] {
			var row *fyne.Container
			remove := look.Tool("close", "Remove", func() {
				r.entries = slices.DeleteFunc(r.entries, func(other *model.Entry) bool { return other == e })
				column.Remove(row)
				r.changed(false)
			})
			row = look.Row(2, look.Grow(r.control(e, r.changed)), look.Column(0, look.Sized(0, 30, remove)))
			column.Objects = append(column.Objects, row)
		}
		hidden := len(r.entries) - len(column.Objects)
		more.Label, more.Hidden = words.Number(int64(hidden))+" more", hidden == 0
		column.Refresh()
		more.Refresh()
	}
	more.OnTap = func() { showUpTo(len(column.Objects) + rowsAtOnce) }
	appendRow := func(picked string) {
		e := fresh(picked)
		r.entries = append(r.entries, &e)
		showUpTo(len(r.entries))
		r.changed(false)
		if picked == "" {
			Focus(column.Objects[len(column.Objects)-1])
		}
	}
	button := look.NewButton("plus", add, nil)
	button.OnTap = func() {
		if options == nil || len(options()) == 0 {
			appendRow("")
		} else {
			look.MenuUnder(button, menuItems(options, func(o Option) { appendRow(o.Value) }))
		}
	}
	showUpTo(rowsAtOnce)
	return look.Column(2, column, look.Row(4, button, more))
}

// List edits a sequence. If options is given, a new item starts as one of them.
func List(add string, item Editor, options Options) Editor {
	return func(v model.Value, change Change) fyne.CanvasObject {
		r := &rows{gap: 4}
		items := v.Items()
		if v.Shape() == model.Scalar {
			items = []model.Value{v}
		}
		for _, value := range items {
			r.entries = append(r.entries, &model.Entry{Value: value})
		}
		r.control = func(e *model.Entry, changed func(bool)) fyne.CanvasObject {
			return item(e.Value, func(v model.Value, typing bool) { e.Value = v; changed(typing) })
		}
		r.commit = func(entries []model.Entry, typing bool) {
			var values []model.Value
			for _, e := range entries {
				values = append(values, e.Value)
			}
			if list := model.List(values...); len(list.Items()) > 0 {
				change(list, typing)
			} else {
				change(model.Value{}, typing)
			}
		}
		return r.build(add, options, func(picked string) model.Entry {
			if picked == "" {
				return model.Entry{}
			}
			return model.Entry{Value: model.Text(picked)}
		})
	}
}

// Pairs describes the editor of a mapping.
type Pairs struct {
	Add        string // the button's label
	Key, Value Editor
	Between    string  // a sign between the two
	Stacked    bool    // the value goes under the key, as it does anyway where names are long
	ValueWidth float32 // if set, the two always share a line
	// Options, if given, are offered by the button, and Fresh makes the new pair from the one picked.
	Options Options
	Fresh   func(picked string) (key, value string)
}

// Edit is the Editor.
func (p Pairs) Edit(v model.Value, change Change) fyne.CanvasObject {
	r := &rows{gap: 4, control: p.control}
	for _, e := range v.Entries() {
		r.entries = append(r.entries, &e)
	}
	if p.Stacked || p.ValueWidth == 0 && slices.ContainsFunc(v.Entries(), isLong) {
		r.gap = 10
	}
	r.commit = func(entries []model.Entry, typing bool) {
		entries = slices.DeleteFunc(entries, func(e model.Entry) bool { return e.Key == "" })
		for i := range entries {
			if entries[i].Value.Shape() == model.Absent { // keep the key, so that the gap is reported
				entries[i].Value = model.Text("")
			}
		}
		if len(entries) == 0 {
			change(model.Value{}, typing)
		} else {
			change(model.Map(entries...), typing)
		}
	}
	return r.build(p.Add, p.Options, func(picked string) model.Entry {
		key, value := picked, ""
		if p.Fresh != nil {
			key, value = p.Fresh(picked)
		}
		return model.Entry{Key: key, Value: model.Text(value)}
	})
}

// isLong reports whether either half of a pair is too wide for half a line.
func isLong(e model.Entry) bool {
	const room = 72
	return max(typeset.Width(e.Key, look.Body), typeset.Width(e.Value.Text(), look.Body)) > room
}

func (p Pairs) control(e *model.Entry, changed func(bool)) fyne.CanvasObject {
	key := p.Key(model.Text(e.Key), func(v model.Value, typing bool) { e.Key = v.Text(); changed(typing) })
	value := p.Value(e.Value, func(v model.Value, typing bool) { e.Value = v; changed(typing) })
	sign := container.NewCenter(look.NewText(p.Between, look.Body, draw.Muted, look.Natural))
	if p.ValueWidth > 0 {
		return look.Row(3, look.Grow(key), sign, look.Sized(p.ValueWidth, 0, value))
	}
	if p.Stacked {
		return look.Column(4, look.Row(6, look.Grow(key), sign), value)
	}
	if isLong(*e) {
		return look.Column(4, key, look.Row(6, look.Sized(14, 0, sign), look.Grow(value)))
	}
	return look.Row(3, look.Grow(key), sign, look.Grow(value))
}

// Part is one key of a Group.
type Part struct {
	Key, Label string
	Edit       Editor
}

// Group edits a mapping with fixed keys.
func Group(parts ...Part) Editor {
	return func(v model.Value, change Change) fyne.CanvasObject {
		column := look.Column(4)
		for _, part := range parts {
			control := part.Edit(v.Get(part.Key), func(value model.Value, typing bool) {
				if v = v.With(part.Key, value); len(v.Entries()) == 0 {
					v = model.Value{}
				}
				change(v, typing)
			})
			column.Add(look.Row(6, look.Sized(84, 0, look.NewText(part.Label, look.Small, draw.Muted, look.Elided)), look.Grow(control)))
		}
		return column
	}
}

// Cells edits one row of a table, a field for each column. An emptied field is NULL.
func Cells(columns Options) Editor {
	return func(v model.Value, change Change) fyne.CanvasObject {
		values, grid := v.Items(), container.NewGridWithColumns(min(3, max(1, len(columns()))))
		for i, column := range columns() {
			if i >= len(values) {
				values = append(values, model.NullValue())
			}
			grid.Add(Text(column.Value)(values[i], func(value model.Value, typing bool) {
				if values[i] = value; value.Shape() == model.Absent {
					values[i] = model.NullValue()
				}
				change(model.List(values...), typing)
			}))
		}
		return grid
	}
}
