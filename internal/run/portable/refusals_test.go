package portable

import (
	"testing"

	"millrace/internal/plan"
)

func TestARefusalNamesItsTaskIfItHasOne(t *testing.T) {
	for want, refusal := range map[string]Refusal{
		"task hash: no sha1": {&plan.Task{ID: "hash"}, "no sha1"},
		"not a master":       {nil, "not a master"},
	} {
		if got := refusal.Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
