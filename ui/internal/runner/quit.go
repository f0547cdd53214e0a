package runner

import "millrace/ui/internal/shell"

// guardQuit makes quitting ask about a run in progress, and wait until that has cleared up.
func (r *runner) guardQuit() {
	s, quit := r.shell, r.shell.Quit
	s.Quit = func() {
		if r.cancel == nil {
			quit()
			return
		}
		s.Ask("Stop the run?", shell.Prose("A run is in progress. If you quit, the process under way changes nothing; those that have committed stay."),
			shell.Answer{Label: "Stop and quit", Do: func() {
				if r.cancel == nil { // it ended while the question was on show
					quit()
					return
				}
				r.afterRun = quit
				r.stop()
			}},
			shell.Answer{Label: "Keep running"})
	}
}
