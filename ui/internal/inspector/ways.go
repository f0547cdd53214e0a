package inspector

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"millrace/internal/assist"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

func (t step) ways(port string) []edit.Way {
	return slices.DeleteFunc(edit.Ways(t.key, t.settings()), func(way edit.Way) bool { return way.From.Port != port })
}

func (t step) nameOf(key string) string { return edit.StepName(t.shell.Scenario(), key) }

// ends offers the steps of the level that an arrow may lead to.
func (t step) ends(lead func(to string) (*model.Scenario, error)) form.Options {
	return func() (options []form.Option) {
		level, _ := edit.SplitStep(t.key)
		for _, id := range edit.Keys(edit.Steps(t.shell.Scenario(), level)) {
			if _, err := lead(level + id); err == nil {
				options = append(options, form.Option{Value: level + id, Label: t.nameOf(level + id)})
			}
		}
		return options
	}
}

// rewire applies a change of arrows, which makes the form anew, and gives the keyboard back to it.
func (t step) rewire(next *model.Scenario, field string) {
	t.shell.Apply(next)
	t.focus(field)
}

// endPicker chooses where an arrow ends. lead makes the change.
func (t step) endPicker(hint, key, to string, lead func(to string) (*model.Scenario, error)) fyne.CanvasObject {
	return form.Picker{Hint: hint, Options: t.ends(lead), Name: t.nameOf}.Edit(edit.Optional(to), func(picked model.Value, _ bool) {
		if next, err := lead(picked.Text()); err == nil {
			t.rewire(next, key)
		}
	})
}

// waysEditor lists the arrows of one exit, and offers another where there may be one.
func (t step) waysEditor(setting kinds.Setting) form.Editor {
	port, hint := plan.Main, "Draw an arrow, or choose"
	if setting.Type == kinds.AbortStep {
		port, hint = edit.AbortPort, "Abort this level"
	}
	return func(model.Value, form.Change) fyne.CanvasObject {
		ways, column := t.ways(port), look.Column(4)
		for i, way := range ways {
			if setting.Type == kinds.Branches {
				column.Add(t.branch(way, i > 0, i < len(ways)-1))
			} else {
				column.Add(t.wayRow(way))
			}
		}
		if len(ways) > 0 {
			hint = "Add a branch"
		}
		if len(ways) == 0 || kinds.StepNamed(t.settings().Get("kind").Text()).Gateway {
			column.Add(t.endPicker(hint, setting.Key, "", func(to string) (*model.Scenario, error) {
				return edit.ConnectSteps(t.shell.Scenario(), edit.Source{Task: t.key, Port: port}, to)
			}))
		}
		return column
	}
}

func (t step) wayRow(way edit.Way, tools ...fyne.CanvasObject) fyne.CanvasObject {
	end := t.endPicker("", way.Key, way.To, func(to string) (*model.Scenario, error) { return edit.RedirectStep(t.shell.Scenario(), way.Link, to) })
	remove := look.Tool("close", "Remove the arrow", func() { t.rewire(edit.DisconnectSteps(t.shell.Scenario(), way.Link), way.Key) })
	return look.Row(2, look.Grow(end), look.Row(0, append(tools, remove)...))
}

// branch is an arrow out of an XOR, with its condition and its place in the order.
func (t step) branch(way edit.Way, canRise, canSink bool) fyne.CanvasObject {
	shift := func(icon, tip string, by int, enabled bool) fyne.CanvasObject {
		button := look.Tool(icon, tip, func() { t.rewire(edit.ShiftWay(t.shell.Scenario(), way.Link, by), way.Key+"."+idOf(way.To)) })
		button.SetEnabled(enabled)
		return button
	}
	row := t.wayRow(way, shift("up", "Try it earlier", -1, canRise), shift("down", "Try it later", 1, canSink))
	return look.Column(4, row, t.condition(way), look.Pad(0, 3, look.Rule()))
}

func (t step) condition(way edit.Way) fyne.CanvasObject {
	names := func() []form.Option { return append(t.parameters(), assist.RowCounts(t.shell.Scenario())...) }
	code := form.Code("otherwise; or a condition", form.ExpressionRows, names, plainFunctions)(edit.Optional(way.When), func(v model.Value, _ bool) {
		t.shown = edit.SetWhen(t.shell.Scenario(), way.Link, v.Text())
		t.shell.Type(t.typingStep(), t.shown)
	})
	return look.Column(4, code, t.note(way.Key)(func() string { return idOf(way.To) }, code))
}

// wayPage is the form of an arrow between steps.
func (in *inspector) wayPage(selection shell.Selection) (p page, found bool) {
	t := step{in, selection.ID}
	ways := t.ways(cmp.Or(selection.Port, plan.Main))
	at := slices.IndexFunc(ways, func(way edit.Way) bool { return way.To == selection.Reader })
	if at < 0 {
		return page{}, false
	}
	way, from, to := ways[at], t.nameOf(t.key), t.nameOf(selection.Reader)
	p = page{icon: "arrow", title: "Arrow", about: "When " + from + " is done, " + to + " follows."}
	p.actions = []fyne.CanvasObject{in.remover("Delete the arrow", func(s *model.Scenario) *model.Scenario { return edit.DisconnectSteps(s, way.Link) })}
	switch {
	case way.From.Port == edit.AbortPort:
		p.title, p.about = "Abort arrow", "When "+from+" aborts, after any retries, "+to+" follows."
	case plan.StepKind(t.settings().Get("kind").Text()) == plan.XorStep:
		p.title, p.about = "Branch", "From "+from+" to "+to+". The first branch whose condition holds is taken."
		p.id, p.only = t.key, func(d model.Diagnostic) bool { return d.Field == way.Key && d.Entry == idOf(way.To) }
		p.fields = []field{{key: way.Key, label: "Condition", edit: func(model.Value, form.Change) fyne.CanvasObject { return t.condition(way) }}}
	}
	p.footer = look.Row(0, look.NewButton("left", "Settings of "+words.Clip(from, 22), func() { in.shell.Select(shell.Selection{ID: t.key}) }).As(look.Outlined))
	return p, true
}

func idOf(key string) string {
	_, id := edit.SplitStep(key)
	return id
}
