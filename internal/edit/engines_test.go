package edit_test

import (
	"testing"

	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/model"
)

func TestClearingTheLastEngineSettingLeavesNoSection(t *testing.T) {
	bare := model.Parse("", []byte("name: one\n"))
	set := edit.WithEngineSetting(model.Value{}, plan.OnSpark, "master", model.Text("yarn"))
	s := edit.SetEngines(bare, set)
	if got := edit.Get(s, "engines", "spark", "master").Text(); got != "yarn" {
		t.Errorf("the master is %q", got)
	}
	if s = edit.SetEngines(s, edit.WithEngineSetting(set, plan.OnSpark, "master", model.Text(""))); !s.Root().Equal(bare.Root()) {
		t.Errorf("%v is left", edit.Keys(s.Root()))
	}
}
