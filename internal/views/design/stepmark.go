package design

import (
	"cmp"

	"millrace/internal/draw"
)

// StepState is how far a step has come in a run or a simulation.
type StepState uint8

// The states. A step that has no mark is drawn as it always is.
const (
	StepWaiting StepState = iota + 1
	StepRunning
	StepCommitted
	StepAborted
	StepSkipped // it was not reached, or an earlier run did its work
	StepStopped // by the user, or by the end of the program
)

// StepMark is a step's state, with a few words such as its duration.
type StepMark struct {
	State StepState
	Text  string
}

// figure tells the states apart by an icon as well as by colour.
func (m StepMark) figure() Figure {
	quiet := Tint{draw.Muted, draw.Sunken}
	f := map[StepState]Figure{
		StepWaiting:   {"Waiting", quiet, "pause"},
		StepRunning:   {"Running", Lit, "play"},
		StepCommitted: {"Committed", Heats[0], "check"},
		StepAborted:   {"Aborted", Heats[2], "close"},
		StepSkipped:   {"Skipped", quiet, "minus"},
		StepStopped:   {"Stopped", Heats[1], "stop"},
	}[m.State]
	if f.Text != "" {
		f.Text = cmp.Or(m.Text, f.Text)
	}
	return f
}
