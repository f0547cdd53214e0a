package shell

// running is who wants to know of runs.
type running struct {
	// Running is set while a run is in progress.
	Running bool

	onRun []func()
}

// OnRun subscribes to changes of the history: a run has been recorded, or runs have been forgotten.
func (r *running) OnRun(f func()) { r.onRun = append(r.onRun, f) }

// TellRun says that the history has changed.
func (r *running) TellRun() { tell(r.onRun) }
