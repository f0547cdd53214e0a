package inspector

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2/test"

	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
	"millrace/ui/internal/shell"
)

// openStep shows the inspector on step t of a scenario with this control section.
func openStep(t *testing.T, control string) (*shell.Shell, *inspector) {
	t.Helper()
	s, in := open(t, "      read: {kind: input}\n"+control)
	s.Select(shell.Selection{ID: "control/t"})
	return s, in
}

func TestEverySettingOfAStepHasAField(t *testing.T) {
	for _, kind := range kinds.AllSteps {
		s, in := openStep(t, "control:\n  t: "+kind.Example+"\n")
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

func TestAConditionIsTypedOnItsOwnBranchAsOneUndoStep(t *testing.T) {
	s, in := openStep(t, "control:\n  t: {kind: xor, next: [a, b]}\n  a: {kind: end}\n  b: {kind: end}\n")
	test.Type(entryOf(t, in, "next.b"), "1 > 0")
	if ways := edit.Ways("control/t", edit.Step(s.Scenario(), "control/t")); ways[0].When != "" || ways[1].When != "1 > 0" {
		t.Errorf("the branches are %v", ways)
	}
	if s.Undo(); s.CanUndo() {
		t.Error("typing took several undo steps")
	}
}

func TestALoopKeepsItsFormWhileItsPatternIsRetyped(t *testing.T) {
	s, in := openStep(t, "control:\n  t: {kind: run, process: p, for: {param: f, files: a.csv}}\n")
	entryOf(t, in, "for.files").SetText("")
	if edit.Step(s.Scenario(), "control/t").Get("for").Get("files").Shape() == model.Absent {
		t.Error("the loop is no longer over files")
	}
}

func TestEditingAStepOfTheImpliedChainWritesItDown(t *testing.T) {
	s, in := openStep(t, "")
	s.Select(shell.Selection{ID: "control/p"})
	test.Type(entryOf(t, in, "retries"), "2")
	step := edit.Get(s.Scenario(), "control", "p")
	if step.Get("retries").Text() != "2" || step.Get("process").Text() != "p" || len(edit.Get(s.Scenario(), "control").Entries()) != 3 {
		t.Errorf("the step is %v", step)
	}
}
