package inspector

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/shell"
)

// open shows the inspector on task t of a scenario with these tasks.
func open(t *testing.T, tasks string) (*shell.Shell, *inspector) {
	t.Helper()
	s := shell.New(test.NewTempApp(t).NewWindow(""), nil)
	in := install(s)
	s.Window.SetContent(s.Inspector)
	s.Window.Resize(fyne.NewSize(300, 600))
	s.Load(model.Parse("", []byte("millrace: 1\nprocesses:\n  p:\n    tasks:\n"+tasks)), "p")
	s.Select(shell.Selection{ID: "t"})
	return s, in
}

func entryOf(t *testing.T, in *inspector, key string) *form.Entry {
	t.Helper()
	in.focus(key)
	entry, ok := in.shell.Window.Canvas().Focused().(*form.Entry)
	if !ok {
		t.Fatalf("%s has no field to type in", key)
	}
	return entry
}

func TestEverySettingHasAFieldAndShowingItChangesNothing(t *testing.T) {
	for _, kind := range kinds.All {
		tasks := "      t:\n        kind: " + kind.Name + "\n"
		for _, setting := range kind.Settings {
			value := "x"
			if setting.IsMapping() || setting.Type == kinds.Nested {
				value = "{a: b}"
			}
			tasks += "        " + setting.Key + ": " + value + "\n"
		}
		s, in := open(t, tasks)
		for _, setting := range kind.Settings {
			if !slices.ContainsFunc(in.page.fields, func(f field) bool { return f.key == setting.Key && f.label == setting.Label }) {
				t.Errorf("%s has no field for %s", kind.Name, setting.Key)
			}
		}
		if s.CanUndo() {
			t.Errorf("showing a %s edited it", kind.Name)
		}
	}
}

func TestTypingInOneFieldIsOneUndoStep(t *testing.T) {
	s, in := open(t, "      t: {kind: filter}\n")
	test.Type(entryOf(t, in, "label"), "Large")
	test.Type(entryOf(t, in, "where"), "n > 5")
	if got := edit.Tasks(s.Scenario(), "p").Get("t").Get("where").Text(); got != "n > 5" {
		t.Errorf("the condition is %q", got)
	}
	s.Undo()
	if where, label := entryOf(t, in, "where").Text, entryOf(t, in, "label").Text; where != "" || label != "Large" {
		t.Errorf("after one undo the fields hold %q and %q", label, where)
	}
}

func TestArrowsFollowARenamedCase(t *testing.T) {
	s, in := open(t, "      t: {kind: route, cases: {big: n > 5}}\n      w: {kind: output, from: t.big}\n")
	entry := entryOf(t, in, "cases")
	entry.SetText("")
	test.Type(entry, "large")
	if got := edit.Tasks(s.Scenario(), "p").Get("w").Get("from").Text(); got != "t.large" {
		t.Errorf("the arrow comes from %q", got)
	}
}
