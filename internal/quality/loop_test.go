package quality

import (
	"strings"
	"testing"

	"millrace/internal/plan"
)

func TestOneRoundDoesNotStandForALoop(t *testing.T) {
	f := &plan.Factor{Goal: &plan.Goal{ID: "g"}, ID: "f", Aspect: plan.OfData, Stores: []*plan.Store{{ID: "yearly", PerRound: true}}}
	if got := new(meter).read(t.Context(), f, nil); got.Met || got.Value != nil || !strings.Contains(got.Note, "each round") {
		t.Errorf("the factor reads %+v", got)
	}
}
