package run

import (
	"millrace/internal/plan"
)

// Tally is what became of one task's rows.
type Tally struct {
	Task              *plan.Task
	Process           *plan.Process
	In, Out, Rejected int64
}

// Tallies lists the tasks of the committed processes. A row is rejected when it takes a side exit of a task
// that has a main one; all of a route's rows go out.
func (r *Report) Tallies(p *plan.Plan) (tallies []Tally) {
	for _, process := range p.Processes {
		for _, task := range process.Tasks {
			exits, ran := r.Rows[task.ID]
			if !ran {
				continue
			}
			t := Tally{Task: task, Process: process, In: r.RowsIn[task.ID]}
			_, hasMain := exits[plan.Main]
			for port, rows := range exits {
				if hasMain && port != plan.Main {
					t.Rejected += rows
				} else {
					t.Out += rows
				}
			}
			tallies = append(tallies, t)
		}
	}
	return tallies
}
