package runspanel

import (
	"maps"
	"testing"
	"time"

	"millrace/internal/kinds"
	"millrace/internal/run/history"
	"millrace/internal/views/design"
)

func TestTheWindowsOwnRunHeadsTheList(t *testing.T) {
	p := &Panel{past: past{runs: []history.Run{{ID: 9}, {ID: 7}}}}
	if p.rows() != 2 || p.rowOfID(7) != 1 || p.runAt(0).ID != 9 {
		t.Errorf("at rest there are %d rows, with run 7 on row %d", p.rows(), p.rowOfID(7))
	}
	p.own = &history.Detail{Run: history.Run{State: history.Running}}
	if p.rows() != 3 || p.rowOf(p.own) != 0 || p.runAt(0).State != history.Running || p.rowOfID(7) != 2 || p.runAt(2).ID != 7 {
		t.Errorf("during a run there are %d rows, with run 7 on row %d", p.rows(), p.rowOfID(7))
	}
}

func TestAStepIsMarkedByItsLastRoundUnlessOneStillRuns(t *testing.T) {
	round := func(path string, state history.State, attempts int) history.Step {
		return history.Step{Path: path, Kind: "run", Process: "p", State: state, Attempts: attempts}
	}
	got := marksOf(&history.Detail{Steps: []history.Step{
		round("looped", history.Committed, 1), round("looped", history.Committed, 1),
		round("failed", history.Committed, 1), round("failed", history.Aborted, 1),
		round("busy", history.Running, 2), round("busy", history.Committed, 1),
	}})
	want := map[string]design.StepMark{
		kinds.ControlPrefix + "looped": {State: design.StepCommitted, Text: "2 times"},
		kinds.ControlPrefix + "failed": {State: design.StepAborted, Text: "Aborted"},
		kinds.ControlPrefix + "busy":   {State: design.StepRunning, Text: "Attempt 2"},
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTicksAreAtRoundTimes(t *testing.T) {
	for least, want := range map[time.Duration]string{
		0: "1 ms", 30 * time.Millisecond: "50 ms", 501 * time.Millisecond: "1 s", 15 * time.Second: "15 s",
		31 * time.Second: "1 min", 31 * time.Minute: "1 h", 150 * time.Minute: "3 h",
	} {
		if got := tickLabel(roundStep(least)); got != want {
			t.Errorf("for at least %v got %s, want %s", least, got, want)
		}
	}
}

func TestAStartLeavesOutWhatItSharesWithThePresent(t *testing.T) {
	now := time.Date(2024, time.March, 5, 9, 30, 15, 0, time.UTC)
	for started, want := range map[time.Time]string{now: "Today 09:30:15", now.AddDate(0, 0, -1): "4 Mar 09:30", now.AddDate(-1, 0, 1): "6 Mar 2023"} {
		if got := when(started, now); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
