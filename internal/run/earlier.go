package run

import "millrace/internal/plan"

// CommittedEarlier reports whether all that a process did was done before the run was resumed.
func (r *Report) CommittedEarlier(process *plan.Process) bool {
	earlier := false
	for _, o := range r.Steps {
		if o.Step.Process == nil || o.Step.Process.ID != process.ID {
			continue
		}
		if !o.Restored {
			return false
		}
		earlier = true
	}
	return earlier
}
