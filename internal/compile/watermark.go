package compile

import "millrace/internal/plan"

// placeMarks says where each watermark of a process is kept, and under which round.
func (c *compiler) placeMarks(process *processEntry) {
	for _, task := range process.tasks {
		scan := task.Plan.MarkedScan()
		if scan == nil {
			continue
		}
		home := homeOf(task.Plan, process.Writes)
		scan.Mark.Per = c.perOf(process, task, home)
		scan.Mark.Round, scan.Mark.Peers, scan.Mark.Scenario = c.roundOf(scan.Mark.Per), c.markedTasks(), c.file
		if home == nil {
			continue
		}
		for _, write := range process.Writes {
			if spare := *scan.Mark; !write.Store.SameData(home.Store) {
				spare.KeepWith(write)
				spare.Spares, scan.Mark.Spares = nil, append(scan.Mark.Spares, &spare)
			}
		}
		if scan.Mark.KeepWith(home); home.Mode == plan.Replace {
			task.Warn("watermark", "replaced-increment", "this reads only new rows, and "+home.Task.ID+" replaces "+home.Store.ID+" with them, so earlier rows are lost",
				"Let it append or upsert, unless "+home.Store.ID+" is meant to hold one batch.")
		}
	}
}

func (c *compiler) markedTasks() (ids []string) {
	for _, process := range c.root.Get("processes").Entries() {
		for _, task := range process.Value.Get("tasks").Entries() {
			if task.Value.Get("watermark").Text() != "" {
				ids = append(ids, task.Key)
			}
		}
	}
	return ids
}

// homeOf chooses the write that a task's mark commits with: by preference one that its rows reach by main exits,
// then one that they reach at all, one that keeps earlier rows, and one to a database.
func homeOf(task *plan.Task, writes []*plan.Write) (home *plan.Write) {
	byMain, byAny := map[*plan.Task]bool{}, map[*plan.Task]bool{}
	follow(task, byMain, true)
	follow(task, byAny, false)
	best := -1
	for _, write := range writes {
		score := 0
		for _, merit := range []bool{byMain[write.Task], byAny[write.Task], write.Mode != plan.Replace, write.Store.Connection != nil} {
			if score *= 2; merit {
				score++
			}
		}
		if score > best {
			home, best = write, score
		}
	}
	return home
}

func follow(task *plan.Task, reached map[*plan.Task]bool, mainOnly bool) {
	if reached[task] {
		return
	}
	reached[task] = true
	for _, exit := range task.Exits {
		if !mainOnly || exit.Port == plan.Main {
			for _, reader := range exit.Readers {
				follow(reader.Task, reached, mainOnly)
			}
		}
	}
}
