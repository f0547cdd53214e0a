package shell

import (
	"testing"

	"millrace/internal/edit"
	"millrace/internal/scenariofile"
	"millrace/model"
)

func TestEveryUndoStepFollowsTheFileToAnotherFolder(t *testing.T) {
	const copied = "/loads/copy/b.etl.yaml"
	s := New(nil, nil)
	s.Load(model.Parse("/loads/a.etl.yaml", []byte("name: one\nstores:\n  a: {file: a.csv}\n")), "")
	s.Apply(s.Scenario().Set(model.Text("two"), "name"))
	s.Apply(s.Scenario().Set(model.Text("three"), "name"))
	s.Undo()

	move := func(scenario *model.Scenario) *model.Scenario { return scenariofile.Move(scenario, copied) }
	text, err := move(s.Scenario()).Bytes()
	if err != nil {
		t.Fatal(err)
	}
	s.MarkMoved(model.Parse(copied, text), move)

	for _, step := range []struct {
		take func()
		name string
	}{{s.Undo, "one"}, {s.Redo, "two"}, {s.Redo, "three"}} {
		step.take()
		now := s.Scenario()
		name, file := edit.Get(now, "name").Text(), edit.Get(now, "stores", "a", "file").Text()
		if name != step.name || file != "../a.csv" || now.Path() != copied || s.Modified() != (name != "two") {
			t.Errorf("at %s: got %s, reading %s from %s; modified: %t", step.name, name, file, now.Path(), s.Modified())
		}
	}
}
