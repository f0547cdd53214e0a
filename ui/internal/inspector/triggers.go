package inspector

import (
	"cmp"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// ofTriggers picks the diagnostics of some triggers, by their places.
func ofTriggers(places ...int) func(model.Diagnostic) bool {
	return func(d model.Diagnostic) bool {
		number, _ := strconv.Atoi(d.Entry)
		return d.Field == "triggers" && slices.Contains(places, number-1)
	}
}

// triggerPage is the form of an arrow of the events diagram.
func (in *inspector) triggerPage(selection shell.Selection) (p page, found bool) {
	t, from := &part{inspector: in, key: selection.Reader}, edit.Source{Task: selection.ID, Port: cmp.Or(selection.Port, plan.Main)}
	if t.key == edit.EventQueue {
		return page{icon: "arrow", title: "Arrow", about: "Every adapter feeds the queue. The arrows out of the queue say which events start which ETLets."}, true
	}
	links := eventSheet.Links(t.key, t.settings())
	at := slices.IndexFunc(links, func(link edit.Link) bool { return link.From == from })
	if at < 0 {
		return page{}, false
	}
	p = page{icon: "arrow", title: "Arrow", about: "When " + t.nameOf(from.Task) + " succeeds, " + t.nameOf(t.key) + " judges its rows."}
	p.actions = []fyne.CanvasObject{in.remover("Delete the arrow", func(s *model.Scenario) *model.Scenario { return eventSheet.Disconnect(s, links[at]) })}
	p.footer = look.Row(0, look.NewButton("right", "Settings of "+words.Clip(t.nameOf(t.key), 22), func() { in.shell.Select(shell.Selection{ID: t.key}) }).As(look.Outlined))
	if links[at].Key != "triggers" {
		return p, true
	}
	var places []int
	for i, source := range edit.TriggerSources(in.shell.Scenario(), t.key) {
		if source == from {
			places = append(places, i)
		}
	}
	p.title, p.about, p.id, p.only = "Trigger", "It starts "+t.nameOf(t.key)+", at most once for an event.", t.key, ofTriggers(places...)
	p.fields = []field{t.triggersField(func(_ int, source edit.Source) bool { return source == from })}
	if edit.Part(in.shell.Scenario(), from.Task).Get("kind").Text() != edit.ScheduleKind {
		p.fields = append(p.fields, field{edit: func(model.Value, form.Change) fyne.CanvasObject {
			return look.Row(0, look.NewButton("plus", "Add an alternative", func() { t.addTrigger(edit.AddTrigger(in.shell.Scenario(), from, t.key)) }))
		}})
	}
	t.readSamples()
	return p, true
}

// triggersField lists some of an ETLet's triggers or, without a test, all of them and a way to add one.
func (t *part) triggersField(shown func(at int, from edit.Source) bool) field {
	f := field{key: "triggers", edit: func(model.Value, form.Change) fyne.CanvasObject {
		column := look.Column(8)
		for i, from := range edit.TriggerSources(t.shell.Scenario(), t.key) {
			if shown == nil || shown(i, from) {
				column.Add(t.trigger(i, from))
			}
		}
		if shown == nil {
			column.Add(menuButton("Add a trigger", t.newTriggers))
		}
		return column
	}}
	if shown == nil {
		f.label, f.help = "Triggers", "What starts it. Any one of them is enough."
	}
	return f
}

func menuButton(label string, items func() []*fyne.MenuItem) fyne.CanvasObject {
	button := look.NewButton("plus", label, nil)
	button.OnTap = func() { look.MenuUnder(button, items()) }
	return look.Row(0, button)
}

func (t *part) addTrigger(next *model.Scenario) {
	t.shell.Apply(next)
	t.focus("triggers." + strconv.Itoa(len(edit.Triggers(next, t.key))))
}

func (t *part) newTriggers() []*fyne.MenuItem {
	from := func(label, key string) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			t.addTrigger(edit.AddTrigger(t.shell.Scenario(), edit.Source{Task: key, Port: plan.Main}, t.key))
		})
	}
	items := []*fyne.MenuItem{from("An event arrives", edit.EventQueue), fyne.NewMenuItem("On a schedule", func() {
		next, _ := edit.AddSchedule(t.shell.Scenario(), t.key)
		t.addTrigger(next)
	})}
	for _, other := range t.others(edit.ETLetKind)() {
		items = append(items, from("After "+other.Label, edit.EventSheet+other.Value))
	}
	for _, other := range t.others(edit.EvaluatorKind)() {
		items = append(items, from("A result of "+other.Label, edit.EventSheet+other.Value))
	}
	return items
}

// trigger is the card of one trigger, with the settings that its sort has a use for.
func (t *part) trigger(at int, from edit.Source) fyne.CanvasObject {
	trigger := func() model.Value { return itemAt(edit.Triggers(t.shell.Scenario(), t.key), at) }
	icon, title, keys := "events", "An event arrives", []string{"event", "selector"}
	switch has := func(key string) bool { return trigger().Get(key).Shape() != model.Absent }; {
	case has("every"):
		icon, title, keys = edit.ScheduleKind, "On a schedule", []string{"every", "start", "end"}
	case has("evaluator"):
		icon, title, keys = edit.EvaluatorKind, "A result of "+t.nameOf(from.Task), []string{"result", "selector"}
	case has("after"):
		icon, title, keys = edit.ETLetKind, "After "+t.nameOf(from.Task), []string{"outcome", "selector"}
	}
	var rows []fyne.CanvasObject
	for _, setting := range kinds.TriggerSettings {
		if !slices.Contains(keys, setting.Key) {
			continue
		}
		row := labelled(setting, t.triggerEditor(setting)(trigger().Get(setting.Key), func(v model.Value, typing bool) {
			next := trigger().With(setting.Key, v)
			if len(next.Entries()) == 0 { // it stays a trigger while it is retyped
				next = next.With("event", model.Text(""))
			} else if next.Get("event").Text() == "" && next.Get("selector").Text() != "" {
				next = next.With("event", model.Value{})
			}
			t.change(edit.SetTrigger(t.shell.Scenario(), t.key, at, next), typing)
			t.followArrow(from, at)
		}))
		if rows = append(rows, row); setting.Key == keys[0] {
			slices.Reverse(rows) // the selector only narrows, so it goes last
		}
	}
	return t.card(icon, title, "triggers", at, rows, func() {
		t.shell.Apply(edit.DropTriggers(t.shell.Scenario(), t.key, func(i int, _ edit.Source) bool { return i == at }))
	})
}

// itemAt is zero for a card that has outlived its item.
func itemAt[T any](items []T, at int) (item T) {
	if at < len(items) {
		return items[at]
	}
	return item
}

// followArrow keeps an arrow chosen when another outcome has moved it to the other exit.
func (t *part) followArrow(from edit.Source, at int) {
	if now := itemAt(edit.TriggerSources(t.shell.Scenario(), t.key), at); now != from && t.shell.Selection().Reader != "" {
		t.shell.Select(shell.Selection{ID: now.Task, Port: now.Port, Reader: t.key})
	}
}

func (t *part) triggerEditor(setting kinds.Setting) form.Editor {
	switch setting.Key {
	case "event":
		return form.Suggest("any that matches", t.sampleTypes)
	case "selector":
		return form.Suggest("none; or an XPath", t.samplePaths)
	case "outcome":
		return choice(setting)
	case "result":
		return form.Text("true; or such as 1")
	case "every":
		return keepEmpty(form.Suggest("such as 10m", form.Fixed("30s", "1m", "10m", "1h", "1d")))
	}
	return form.Text(partHints[setting.Key])
}

func labelled(setting kinds.Setting, control fyne.CanvasObject) fyne.CanvasObject {
	return look.Row(4, look.Sized(64, 0, look.Hint(form.Caption(cmp.Or(shortLabels[setting.Key], setting.Label)), setting.Help)), look.Grow(control))
}

var shortLabels = map[string]string{"event": "Type", "result": "Result", "publish": "Subject", "call": "URL"}

// change applies an edit inside a card, and leaves the form as it is.
func (t *part) change(next *model.Scenario, typing bool) {
	step := ""
	if t.shown = next; typing {
		step = t.typingStep()
	}
	t.shell.Type(step, next)
}

// card frames one item of a list, with what the compiler says of it.
func (t *part) card(icon, title, key string, at int, rows []fyne.CanvasObject, remove func()) fyne.CanvasObject {
	head := look.Row(6, look.Symbol(icon, draw.Accent), look.Grow(look.NewText(title, look.Body, draw.Ink, look.Elided)), look.Tool("close", "Remove it", func() {
		remove()
		t.focus(key)
	}))
	fields := look.Column(4, rows...)
	return look.Card(look.Pad(8, 6, look.Column(4, head, fields, t.note(key)(func() string { return strconv.Itoa(at + 1) }, fields))))
}
