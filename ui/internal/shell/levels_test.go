package shell

import (
	"testing"

	"millrace/model"
)

func TestGoingUpRetracesTheWayDown(t *testing.T) {
	s := New(nil, nil)
	s.Load(model.Parse("", []byte(`millrace: 1
processes: {first: {}, p: {}}
control:
  once: {kind: run, process: p}
  years: {kind: subprocess, control: {early: {kind: run, process: p}, late: {kind: run, process: p}}}
`)), "first")
	s.Select(Selection{ID: "control/years/late"})
	if got := s.Subject(); got != (Selection{Process: "p"}) {
		t.Errorf("the run step stands for %v", got)
	}
	s.GoDown()
	for _, want := range []Selection{{Process: "control/years/", ID: "control/years/late"}, {Process: "control/", ID: "control/years"}} {
		if s.GoUp(); s.Selection() != want {
			t.Errorf("went up to %v, want %v", s.Selection(), want)
		}
	}

	s.GoDown()
	s.Apply(s.Scenario().Set(model.Value{}, "control", "years"))
	if s.KeepSelection(); s.Selection().Process != "control/" {
		t.Errorf("without the subprocess, %v is on show", s.Selection())
	}
}
