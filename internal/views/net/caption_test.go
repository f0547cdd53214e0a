package net

import (
	"strings"
	"testing"

	"millrace/simulate"
)

func TestTheLastCaptionCountsStepsAndOwnsItsDoubt(t *testing.T) {
	pages := []simulate.Page{{Process: "control/", Name: "Control flow"}}
	state := simulate.State{Finished: true, Step: 26, Firings: 23, Control: &simulate.ControlState{Doubt: "This is not certain."}}
	if got := Narrate(pages, state, nil); got.Headline != "Finished after 26 steps, with 23 firings among them" || !strings.HasPrefix(got.Detail, "This is not certain.") {
		t.Errorf("the caption is %+v", got)
	}
}
