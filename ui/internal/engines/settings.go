package engines

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// editSettings shows the form of the scenario's engines section. What is wrong with it then shows in Problems.
func editSettings(s *shell.Shell) {
	if s.RefusesEdits() {
		return
	}
	draft := edit.Get(s.Scenario(), "engines")
	field := func(engine plan.Engine, key, label string, editor form.Editor) fyne.CanvasObject {
		control := editor(draft.Get(string(engine)).Get(key), func(value model.Value, _ bool) { draft = edit.WithEngineSetting(draft, engine, key, value) })
		return look.Column(4, form.Caption(label), control)
	}
	apply := func() { s.Apply(edit.SetEngines(s.Scenario(), draft)) }

	var dialog shell.Dialog
	add := fyne.NewMenuItem("New PostgreSQL connection", func() {
		dialog.Close()
		next, id := edit.NewConnection(s.Scenario(), string(plan.Postgres))
		s.Apply(edit.SetEngines(next, edit.WithEngineSetting(draft, plan.OnPostgres, "connection", model.Text(id))))
		s.Select(shell.Selection{Connection: id})
	})
	const automatic = "The one that each process writes or reads"
	server := form.Picker{Hint: automatic, More: []*fyne.MenuItem{add}, Options: func() []form.Option {
		return append([]form.Option{{Label: automatic}}, servers(s.Scenario())...)
	}}
	properties := form.Pairs{Add: "Add a property", Key: form.Text("spark.executor.memory"), Between: "=", Value: form.Text("4g"), ValueWidth: 150}
	heading := func(engine plan.Engine) fyne.CanvasObject {
		return look.NewText(engine.Title(), look.Bold, draw.Ink, look.Natural)
	}
	postgres := look.Column(4, field(plan.OnPostgres, "connection", "Server that does the work", server.Edit))
	if lacksServer(s) {
		postgres.Add(form.Remark("A process has no table on PostgreSQL, so choose a connection here, or add one.", draw.Danger))
	}
	body := look.Column(8,
		heading(plan.OnPostgres),
		postgres,
		look.Pad(0, 4, look.Rule()),
		heading(plan.OnSpark),
		field(plan.OnSpark, "master", "Master, such as spark://host:7077 or yarn", form.Suggest("local[*]", form.Fixed("local[*]", "yarn"))),
		field(plan.OnSpark, "conf", "Properties", properties.Edit),
		form.Remark("Spark's launcher is looked for in SPARK_HOME, and then on the PATH.", draw.Muted))
	dialog = s.Ask("Engine settings", look.Sized(500, 300, container.NewVScroll(look.Pad(2, 2, body))), shell.Answer{Label: "Cancel"}, shell.Answer{Label: "Apply", Do: apply})
}

func lacksServer(s *shell.Shell) bool {
	p := s.Design().Plan
	return p != nil && run.LacksServer(p, run.Options{Engine: s.Engine()})
}

func servers(s *model.Scenario) []form.Option {
	connections := edit.Get(s, "connections")
	return slices.DeleteFunc(form.Entries(connections), func(o form.Option) bool {
		return connections.Get(o.Value).Get("driver").Text() != string(plan.Postgres)
	})
}
