package goalspanel

import (
	"slices"
	"testing"

	"millrace/internal/edit"
	"millrace/internal/factor"
	"millrace/internal/plan"
	"millrace/model"
	"millrace/ui/internal/shell"
)

func TestEveryGoalAndFactorIsOfferedByItsName(t *testing.T) {
	goals := []*plan.Goal{{ID: "sound", Label: "Sound facts", Factors: []*plan.Factor{
		{ID: "twice", Label: "Repeated lines"}, {ID: "nulls", About: "the number of nulls in Sales"}}}}
	for withFactors, want := range map[bool][]string{
		false: {"Sound facts", "sound/"},
		true:  {"Sound facts", "sound/", "Repeated lines", "sound/twice", "Nulls in Sales", "sound/nulls"},
	} {
		var got []string
		for _, item := range choices(goals, withFactors, func(goal, factor string) { got = append(got, goal+"/"+factor) }) {
			got = append(got, item.Name)
			item.Run()
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

type notices struct {
	shell.Frame
	said []string
}

func (n *notices) Notify(message string) { n.said = append(n.said, message) }

func TestADoubleClickOnDeleteIsOneStepToUndo(t *testing.T) {
	frame := &notices{}
	p := &panel{shell: shell.New(nil, frame)}
	p.shell.Load(model.Parse("a.etl.yaml", []byte("goals:\n  g:\n    factors:\n      a: {label: Time}\n      b: {}\n")), "")
	p.delete("g", "a")
	p.delete("g", "a")
	p.edit("g", "a") // a form would need the window
	if want := []string{"Deleted the factor Time. Undo brings it back."}; p.has("g", "a") || !p.has("g", "b") || !slices.Equal(frame.said, want) {
		t.Errorf("said %q, and left %q", frame.said, edit.Keys(edit.Get(p.shell.Scenario(), "goals", "g", "factors")))
	}
	if p.shell.Undo(); !p.has("g", "a") {
		t.Error("one undo did not bring the factor back")
	}
}

func TestSavingAGoalKeepsItsFactorsAndDropsAMisspeltKey(t *testing.T) {
	goal := model.Parse("a.etl.yaml", []byte("label: G\npurpos: x\npurpose: y\nfactors: {a: {max: 1}}\n")).Root()
	f := &sheet{declared: factor.GoalSettings, draft: goal}
	if got, want := edit.Keys(f.known()), []string{"label", "purpose", "factors"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
