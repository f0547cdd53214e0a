package inspector

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
)

var answerTitles = map[string]string{"publish": "Publish to a subject", "call": "Call a URL"}

func (t *part) answerList() []model.Value { return edit.Listed(t.settings().Get("answer")) }

func (t *part) withAnswers(answers []model.Value) *model.Scenario {
	var list model.Value
	if len(answers) > 0 {
		list = model.List(answers...)
	}
	return eventSheet.Set(t.shell.Scenario(), t.key, t.settings().With("answer", list))
}

// answers lists whom an evaluator tells of its results, and offers another.
func (t *part) answers(model.Value, form.Change) fyne.CanvasObject {
	column := look.Column(8)
	for i, answer := range t.answerList() {
		column.Add(t.answer(i, answer))
	}
	adding := func(way string) *fyne.MenuItem {
		return fyne.NewMenuItem(answerTitles[way], func() {
			t.shell.Apply(t.withAnswers(append(t.answerList(), model.Value{}.With(way, model.Text("")))))
			t.focus("answer." + strconv.Itoa(len(t.answerList())))
		})
	}
	column.Add(menuButton("Add an answer", func() []*fyne.MenuItem { return []*fyne.MenuItem{adding("publish"), adding("call")} }))
	return column
}

func (t *part) answer(at int, answer model.Value) fyne.CanvasObject {
	way, icon := "publish", "nats"
	if answer.Get("call").Shape() != model.Absent {
		way, icon = "call", "http"
	}
	var rows []fyne.CanvasObject
	for _, setting := range slices.Backward(kinds.AnswerSettings) {
		editor := form.Text("every one")
		if setting.Key != "result" {
			editor = keepEmpty(form.Text(partHints[setting.Key]))
		}
		if setting.Key == "result" || setting.Key == way || answer.Get(setting.Key).Shape() != model.Absent {
			rows = append(rows, labelled(setting, editor(answer.Get(setting.Key), func(v model.Value, typing bool) {
				if answers := t.answerList(); at < len(answers) {
					answers[at] = answers[at].With(setting.Key, v)
					t.change(t.withAnswers(answers), typing)
				}
			})))
		}
	}
	return t.card(icon, answerTitles[way], "answer", at, rows, func() { t.shell.Apply(t.withAnswers(slices.Delete(t.answerList(), at, at+1))) })
}
