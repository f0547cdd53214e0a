package inspector

import (
	"fyne.io/fyne/v2"

	"millrace/internal/edit"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
	"millrace/ui/internal/newstore"
)

func (in *inspector) connectionPage(id string) page {
	p := page{icon: "connection", title: edit.Label(id, edit.Get(in.shell.Scenario(), "connections", id)), connection: id, path: []string{"connections", id}}
	driver := field{key: "driver", label: "Database", reshapes: true, edit: form.Pick("Choose", newstore.Drivers),
		follow: func(s *model.Scenario, _, next model.Value) *model.Scenario {
			return edit.SetDriver(s, id, next.Text())
		}}
	var where field
	where.key, where.label, where.edit = newstore.Whereabouts(in.shell, id, edit.Get(in.shell.Scenario(), "connections", id, "driver").Text())
	test, answer := newstore.Tester(in.shell, &in.explorer, id)
	browse := look.NewButton("table", "Browse tables…", func() { newstore.Browse(in.shell, id, newstore.Show(in.shell)) }).As(look.Outlined)
	try := test.OnTap
	where.action, test.OnTap = test.As(look.Flat), func() { try(); in.focus("tools") }
	tools := field{key: "tools", edit: func(model.Value, form.Change) fyne.CanvasObject {
		return look.Column(6, look.Row(0, browse), answer)
	}}
	p.fields = []field{driver, where, tools, nameField(id), noteField()}
	p.actions = []fyne.CanvasObject{in.remover("Delete the connection", func(s *model.Scenario) *model.Scenario { return edit.DeleteConnection(s, id) })}
	return p
}
