package design

import (
	"slices"
	"testing"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/model"
)

const refresh = `millrace: 1
processes:
  p: {label: Customers, tasks: {}}
control:
  warn: {kind: message, text: Failed, next: alarm}
  alarm: {kind: end, error: A dimension failed}
  begin: {kind: start, next: fork}
  fork: {kind: and, next: [a, b, c]}
  a: {kind: run, process: p, retries: 2, retry_after: 5s, next: meet, abort: warn}
  b: {kind: sql, sql: VACUUM, timeout: 1h, next: meet, abort: warn}
  c: {kind: misspelt, next: [meet, nowhere, c]}
  meet: {kind: and, next: pick}
  pick: {kind: xor, next: [{to: years, when: "param('full') = 'yes'"}, {to: done}]}
  years: {kind: subprocess, for: {param: year, in: [1997, 1998]}, next: done}
  done: {kind: end}
`

func TestAControlLevelIsDrawnWithItsMainLineOnTop(t *testing.T) {
	d, scene := drawn(t, model.Parse("", []byte(refresh)), edit.TopLevel, Marks{
		Diagnostics: []model.Diagnostic{{Severity: model.Error, Task: "control/c"}},
		Steps:       map[string]StepMark{"control/a": {State: StepCommitted, Text: "1.2 s"}, "control/b": {State: StepAborted}},
	})
	checkClear(t, d)
	at := func(id string) draw.Point { return d.Node(edit.TopLevel + id).Center }
	line := []string{"begin", "fork", "a", "meet", "pick", "years", "done"}
	for i, id := range line[1:] {
		if at(id).Y != at("begin").Y || at(id).X <= at(line[i]).X {
			t.Errorf("%s is at %v, after %v", id, at(id), at(line[i]))
		}
	}
	if rows := []float64{at("a").Y, at("b").Y, at("c").Y, at("warn").Y}; !slices.IsSorted(rows) {
		t.Errorf("the branches and the handler are at the heights %v", rows)
	}
	for _, text := range []string{"Customers", "2, after 5s", "VACUUM", "1h", "year in 1997, 1998", "param('full') = 'yes'", "A dimension failed", "1.2 s", "Aborted", "!"} {
		if !slices.ContainsFunc(scene.Items(), func(it draw.Item) bool { return it.Shape == draw.Text && it.Text == text }) {
			t.Errorf("the drawing does not say %q", text)
		}
	}
	for _, a := range d.Arrows {
		event := d.Node(a.From.Task).boundary()
		if a.slash != (a.From.Task == "control/pick" && a.To == "control/done") || a.aborts != (a.Path[0] == draw.Pt(event.Center().X, event.Bottom())) {
			t.Errorf("the arrow %v has the role %+v and starts at %v", a.Link, a.role, a.Path[0])
		}
	}
}
