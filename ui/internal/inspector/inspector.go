// Package inspector is the pane that edits whatever is chosen: a task, a store, a connection or the process.
package inspector

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// page is the form of one thing.
type page struct {
	icon, title, about string
	help               string // a tip on the title
	id                 string // whose diagnostics it shows
	path               []string
	fields             []field
	actions            []fyne.CanvasObject // beside the title
	footer             *fyne.Container     // filled again by refresh after each compilation
	refresh            func()
}

// field edits one key under the page's path, or under a path of its own.
type field struct {
	key, label, help string
	path             []string
	edit             form.Editor
	action           fyne.CanvasObject // beside the label
	// follow, if set, makes the changes elsewhere that a change of this value calls for.
	follow func(s *model.Scenario, old, next model.Value) *model.Scenario
	// reshapes says that other fields come and go with this one.
	reshapes bool

	control  fyne.CanvasObject
	problems *fyne.Container
}

type inspector struct {
	shell     *shell.Shell
	header    *fyne.Container
	scroll    *container.Scroll
	page      page
	general   *fyne.Container // the problems that belong to no field
	selection shell.Selection
	shown     *model.Scenario // what the fields hold
	finder    shell.Worker
}

// Install adds the pane.
func Install(s *shell.Shell) { install(s) }

func install(s *shell.Shell) *inspector {
	in := &inspector{shell: s, header: container.NewStack(), scroll: container.NewVScroll(look.Column(0))}
	s.Inspector = look.Column(0, look.Bar(look.Grow(in.header)), look.Grow(in.scroll))
	s.OnEdit(func() {
		if in.shown == nil || !edit.SameMeaning(in.shown, s.Scenario()) {
			in.build()
		}
	})
	s.OnDesign(in.showResults)
	s.OnSelect(func() {
		now := s.Selection()
		field := now.Field
		if now.Field, now.Column = "", ""; now != in.selection {
			in.selection = now
			in.scroll.Offset = fyne.Position{}
			in.build()
		}
		in.focus(field)
	})
	return in
}

func (in *inspector) choosePage() page {
	s, selection := in.shell.Scenario(), in.shell.Selection()
	switch path := edit.Path(s, selection.ID); {
	case selection.Reader != "" && path != nil:
		return in.arrowPage(selection)
	case path != nil && path[0] == "stores":
		return in.storePage(selection.ID)
	case path != nil:
		return in.taskPage(path[1], selection.ID)
	case edit.Get(s, "connections", selection.Connection).Shape() != model.Absent:
		return in.connectionPage(selection.Connection)
	}
	return in.processPage(selection.Process)
}

func (in *inspector) build() {
	canvas := in.shell.Window.Canvas()
	if _, typing := canvas.Focused().(*widget.Entry); typing && canvas.Overlays().Top() == nil {
		canvas.Unfocus() // or keys would go on reaching a field that is gone
	}
	in.finder.Cancel()
	in.page, in.shown, in.general = in.choosePage(), in.shell.Scenario(), look.Column(6)
	if in.page.id != "" {
		in.page.fields = append(in.page.fields, in.strays(in.page)...)
	}
	title := look.Row(8, look.Pad(2, 0, look.Symbol(in.page.icon, draw.Accent)), look.Grow(look.Hint(look.NewText(in.page.title, look.Bold, draw.Ink, look.Elided), in.page.help)))
	title.Add(look.Pad(0, 2, look.Row(0, in.page.actions...)))
	in.header.Objects = []fyne.CanvasObject{title}
	in.header.Refresh()

	body := look.Column(12, in.general)
	if in.page.about != "" {
		body = look.Column(12, look.NewText(in.page.about, look.Small, draw.Muted, look.Wrapped), in.general)
	}
	for i := range in.page.fields {
		body.Add(in.control(&in.page.fields[i]))
	}
	if in.page.footer != nil {
		body.Add(in.page.footer)
	}
	in.scroll.Content = look.Pad(12, 10, body)
	in.showResults()
}

func (in *inspector) control(f *field) fyne.CanvasObject {
	path := f.path
	if path == nil {
		path = append(slices.Clone(in.page.path), f.key)
	}
	f.problems = look.Column(4)
	f.control = f.edit(edit.Get(in.shell.Scenario(), path...), func(v model.Value, typing bool) {
		before := in.shell.Scenario()
		next, step := before.Set(v, path...), ""
		if f.follow != nil {
			next = f.follow(next, edit.Get(before, path...), v)
		}
		if typing {
			step = strings.Join(path, "\x00")
		}
		if !f.reshapes {
			in.shown = next
		}
		in.shell.Type(step, next)
	})
	column := look.Column(4)
	if f.label != "" {
		label := look.Row(4, look.Grow(look.Hint(look.Heading(f.label), f.help)))
		if f.action != nil {
			label.Add(f.action)
		}
		column.Add(label)
	}
	column.Objects = append(column.Objects, f.control, f.problems)
	return column
}

// showResults shows what the compiler found, without touching the fields, in which the user may be typing.
func (in *inspector) showResults() {
	if in.general == nil {
		return
	}
	lists := []*fyne.Container{in.general}
	for _, f := range in.page.fields {
		lists = append(lists, f.problems)
	}
	for _, list := range lists {
		list.Objects, list.Hidden = nil, true
	}
	for _, d := range in.shell.Design().Diagnostics {
		if d.Task == "" || d.Task != in.page.id {
			continue
		}
		list := lists[1+slices.IndexFunc(in.page.fields, func(f field) bool { return f.key == d.Field })]
		icon, color := look.Severity(d.Severity)
		if list.Hidden = false; d.Code == "missing-setting" && list != in.general {
			d.Message = "this is needed" // the label above says which setting
		}
		list.Objects = append(list.Objects, look.Row(6, look.Column(0, look.Symbol(icon, color)), look.Grow(look.NewText(look.Explain(d), look.Small, color, look.Wrapped))))
	}
	if in.page.refresh != nil {
		in.page.refresh()
	}
	for range 2 { // wrapped text knows its height only once it has a width
		look.Arrange(in.scroll.Content, in.scroll.Size().Max(fyne.NewSize(0, in.scroll.Content.MinSize().Height)))
	}
	in.scroll.Base.Refresh()
}

func (in *inspector) focus(key string) {
	for _, f := range in.page.fields {
		if f.key == key && key != "" {
			driver := fyne.CurrentApp().Driver()
			top := driver.AbsolutePositionForObject(f.control).Y - driver.AbsolutePositionForObject(in.scroll).Y
			if top < 0 || top+f.control.Size().Height > in.scroll.Size().Height {
				in.scroll.ScrollToOffset(in.scroll.Offset.AddXY(0, top-40))
			}
			form.Focus(f.control)
		}
	}
}

func nameField(id string) field { return field{key: "label", label: "Name", edit: form.Text(id)} }

func noteField() field {
	return field{key: "note", label: "Note", edit: form.Prose("For whoever reads this next")}
}

// remover returns the button that deletes the page's thing.
func (in *inspector) remover(tip string, remove func(*model.Scenario) *model.Scenario) fyne.CanvasObject {
	return look.Tool("trash", tip, func() {
		in.shell.Apply(remove(in.shell.Scenario()))
		in.shell.Select(shell.Selection{})
	})
}
