package quality

import (
	"fmt"
	"maps"
	"slices"

	"millrace/internal/factor"
	"millrace/internal/plan"
	"millrace/internal/run/history"
	"millrace/internal/words"
)

// redesigned lists the processes that were added, changed or removed between two runs.
func redesigned(before, after *history.Detail) []string {
	all := map[string]string{}
	maps.Copy(all, before.Processes)
	maps.Copy(all, after.Processes)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(id string) bool { return before.Processes[id] == after.Processes[id] })
}

// mostMoved finds the process that accounts for more than half of a change in a figure of the whole run, if one does.
func mostMoved(s *Standing, before, after *history.Detail, change slip) []string {
	moves := map[string]float64{}
	for sign, d := range map[float64]*history.Detail{-1: before, 1: after} {
		for _, step := range d.Steps {
			switch {
			case step.Process == "":
			case s.Measure == factor.Duration:
				moves[step.Process] += sign * step.Duration().Seconds()
			case s.Measure == factor.Rows:
				moves[step.Process] += sign * float64(step.Written)
			case d.Read > 0:
				moves[step.Process] += sign * float64(step.Rejected) / float64(d.Read)
			}
		}
	}
	culprits := slices.DeleteFunc(slices.Sorted(maps.Keys(moves)), func(id string) bool { return moves[id]/(change.to-change.from) <= 0.5 })
	if len(culprits) > 1 {
		return nil
	}
	return culprits
}

// evidence lists what was different from an earlier run, in a process and in those that feed it.
func (in *inquiry) evidence(id string, before, after *history.Detail) (facts []string) {
	culprit := in.process(id)
	if culprit == nil || before.ID == 0 || after.ID == 0 {
		return nil
	}
	for _, process := range upstream(in.plan, culprit) {
		name := process.Name()
		if process != culprit {
			name += ", upstream,"
		}
		if before.Processes[process.ID] != after.Processes[process.ID] {
			facts = append(facts, fmt.Sprintf("The design of %s had changed since run %d.", name, before.ID))
		}
		for _, task := range process.Tasks {
			was, ranBefore := rowsIn(before, task.ID)
			if is, ran := rowsIn(after, task.ID); task.Class == plan.DataInput && ran && ranBefore && was != is {
				facts = append(facts, fmt.Sprintf("%s read %s in %s, against %s in run %d.", name, words.Count(is, "row"), task.Name(), words.Number(was), before.ID))
			}
		}
	}
	if !maps.Equal(before.Params, after.Params) {
		facts = append(facts, fmt.Sprintf("The parameters were not those of run %d: %s.", before.ID, after.Settings()))
	}
	if len(facts) == 0 {
		return []string{fmt.Sprintf("The design, the parameters and the numbers of rows read were as in run %d.", before.ID)}
	}
	return facts
}

func rowsIn(d *history.Detail, task string) (rows int64, ran bool) {
	for _, step := range d.Steps {
		for _, t := range step.Tasks {
			if t.ID == task {
				rows, ran = rows+t.In, true
			}
		}
	}
	return rows, ran
}

// upstream lists a process, those that write what it reads, and so on.
func upstream(p *plan.Plan, last *plan.Process) []*plan.Process {
	found := []*plan.Process{last}
	for i := 0; i < len(found); i++ {
		var read []*plan.Store
		for _, task := range found[i].Tasks {
			for _, op := range task.Ops() {
				if scan, ok := op.(*plan.Scan); ok {
					read = append(read, scan.Store)
				}
			}
		}
		for _, other := range p.Processes {
			if !slices.Contains(found, other) && slices.ContainsFunc(other.Writes, func(w *plan.Write) bool { return slices.ContainsFunc(read, w.Store.SameData) }) {
				found = append(found, other)
			}
		}
	}
	return found
}
