package runner

import (
	"slices"

	"millrace/internal/plan"
	"millrace/ui/internal/shell"
)

// followServer shows the container's state beside the button.
func (r *runner) followServer() {
	r.shell.OnDesign(r.labelButton)
	r.shell.OnServing(func() {
		if state := r.shell.Serving(); r.cancel == nil {
			r.status.Set(state.Text, state.Color)
		}
		r.labelButton()
	})
}

// standsForServer reports whether only events start the design's work, so that to run it is to serve it.
func (r *runner) standsForServer() bool {
	p := r.shell.Design().Plan
	if r.shell.Server == nil || p.Events == nil || len(p.Events.ETLets) == 0 {
		return false
	}
	works := func(step *plan.Step) bool { return step.Kind != plan.StartStep && step.Kind != plan.EndStep }
	return p.Control == nil || !slices.ContainsFunc(p.Control.Steps, works)
}

// leaveToServer reports whether a wish to run is the container's to deal with.
func (r *runner) leaveToServer(resume bool) bool {
	s := r.shell
	switch {
	case r.standsForServer() && !resume:
		s.Server.Start()
	case s.Serving().Active:
		s.Ask("Stop serving?", shell.Prose("A run and the event container cannot write to the targets together. The events that are waiting are finished first."),
			shell.Answer{Label: "Keep serving"}, shell.Answer{Label: "Stop and run", Do: func() { s.WindDown(func() { r.ask(resume) }) }})
	default:
		return false
	}
	return true
}
