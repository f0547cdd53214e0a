package form

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/model"
	"millrace/ui/internal/look"
)

// TypeWidth has room for decimal(12,2).
const TypeWidth = 124

// TypeName edits the name of a type.
var TypeName = Suggest("type", Fixed("text", "int", "decimal(12,2)", "float", "bool", "date", "timestamp"))

var dateFormat = Suggest("detected", func() []Option {
	return []Option{
		{Value: "%Y-%m-%d", Detail: "2024-12-31"}, {Value: "%d/%m/%Y", Detail: "31/12/2024"}, {Value: "%m/%d/%Y", Detail: "12/31/2024"},
		{Value: "%d.%m.%Y", Detail: "31.12.2024"}, {Value: "%Y%m%d", Detail: "20241231"}, {Value: "%d/%m/%Y %H:%M", Detail: "31/12/2024 23:59"},
	}
})

// DateFormat edits the spelling of a date.
func DateFormat(v model.Value, change Change) fyne.CanvasObject { return dateFormat(v, change) }

// Columns describes the editor of a store's columns.
type Columns struct {
	Widths, Formats bool    // the store has a use for them
	Paths           Options // if it has a use for paths
	// Unused, if given, are offered by the button, and Fresh makes the column for the one picked.
	Unused Options
	Fresh  func(picked string) model.Entry
	Note   Note
}

// Edit is the Editor.
func (c Columns) Edit(v model.Value, change Change) fyne.CanvasObject {
	r := &rows{gap: 4, all: true}
	if c.Widths || c.Paths != nil {
		r.gap = 12
	}
	for _, e := range v.Entries() {
		r.entries = append(r.entries, &e)
	}
	r.control = func(e *model.Entry, changed func(bool)) fyne.CanvasObject {
		name := Text("name")(model.Text(e.Key), func(v model.Value, typing bool) {
			// Inline rows would lose their cells if the column went while its name is retyped.
			if name := v.Text(); name != "" && !slices.ContainsFunc(r.entries, func(o *model.Entry) bool { return o != e && strings.EqualFold(o.Key, name) }) {
				e.Key = name
				changed(typing)
			}
		})
		return c.control(e, showKept(name, func() string { return e.Key }), changed)
	}
	r.commit = func(entries []model.Entry, typing bool) {
		if len(entries) == 0 {
			change(model.Value{}, typing)
		} else {
			change(model.Map(entries...), typing)
		}
	}
	return r.build("Add a column", c.Unused, func(picked string) model.Entry {
		e := model.Entry{Key: "column", Value: model.Text("text")}
		if picked != "" {
			e = c.Fresh(picked)
		}
		e.Key = edit.FreeName(e.Key, r.values())
		return e
	})
}

func (c Columns) control(e *model.Entry, name fyne.CanvasObject, changed func(bool)) fyne.CanvasObject {
	long := e.Value
	if long.Shape() != model.Mapping {
		long = model.Value{}.With("type", model.Text(e.Value.Text()))
	}
	var format *fyne.Container
	reveal := func() {
		t, _ := expr.ParseType(long.Get("type").Text())
		format.Hidden = (!c.Formats || !t.IsTime()) && long.Get("format").Text() == ""
	}
	part := func(key string, editor Editor) fyne.CanvasObject {
		return editor(long.Get(key), func(v model.Value, typing bool) {
			if key == "type" {
				v = model.Text(v.Text())
			}
			if long = long.With(key, v); len(long.Entries()) == 1 {
				e.Value = model.Text(long.Get("type").Text())
			} else {
				e.Value = long
			}
			reveal()
			changed(typing)
		})
	}
	typeName := part("type", TypeName)
	column := look.Column(3, look.Row(4, look.Grow(name), look.Sized(TypeWidth, 0, typeName)))
	if c.Paths != nil {
		column.Add(detail("Path", part("path", Suggest("by its name", c.Paths))))
	} else if long.Get("path").Text() != "" {
		column.Add(detail("Path", part("path", Text("by its name"))))
	}
	if c.Widths || long.Get("width").Text() != "" {
		column.Add(detail("Width", part("width", Text("characters"))))
	}
	format = detail("Format", part("format", DateFormat))
	reveal()
	column.Add(format)
	column.Add(c.Note(func() string { return e.Key }, typeName))
	return column
}

func detail(label string, control fyne.CanvasObject) *fyne.Container {
	return look.Row(4, look.Sized(52, 0, look.Pad(4, 0, Caption(label))), look.Grow(control))
}
