package shell

// running is what the window knows of runs, beyond the counts.
type running struct {
	stepStates          map[string]string
	onStepStates, onRun []func()
}

// StepStates gives, by path, the state of each step that started in the run on show: "running", "committed",
// "aborted", "cancelled", "interrupted" or "skipped". It is nil when no run is on show.
func (r *running) StepStates() map[string]string { return r.stepStates }

// OnStepStates subscribes to changes of StepStates.
func (r *running) OnStepStates(f func()) { r.onStepStates = append(r.onStepStates, f) }

// SetStepStates replaces the states.
func (r *running) SetStepStates(states map[string]string) {
	if states != nil || r.stepStates != nil {
		r.stepStates = states
		tell(r.onStepStates)
	}
}

// OnRun subscribes to changes of the history: a run has been recorded, or runs have been forgotten.
func (r *running) OnRun(f func()) { r.onRun = append(r.onRun, f) }

// TellRun says that the history has changed.
func (r *running) TellRun() { tell(r.onRun) }
