package edit

import (
	"slices"

	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

func entry(key, text string) model.Entry { return model.Entry{Key: key, Value: Optional(text)} }

// AddTask adds a task of a kind, with no settings yet, and returns its id.
func AddTask(s *model.Scenario, process string, kind *kinds.Kind) (*model.Scenario, string) {
	id, suffix := freshID(kind.Name, func(id string) bool { return inUse(s, id) })
	return s.Set(model.Map(entry("kind", kind.Name), entry("label", kind.Title+suffix)), TaskPath(process, id)...), id
}

// DeleteTasks removes tasks. An arrow from the first exit of one heals: it comes from what fed
// that task. Other arrows from them go.
func DeleteTasks(s *model.Scenario, process string, ids ...string) *model.Scenario {
	tasks, gone := Tasks(s, process), setOf(ids)
	heal := func(source Source) model.Value {
		for range len(gone) + 1 { // bounded, since a broken file may hold a loop
			if !gone[source.Task] {
				return model.Text(source.String())
			}
			feeds := Links(source.Task, tasks.Get(source.Task))
			if exits := Exits(tasks.Get(source.Task)); len(exits) == 0 || source.Port != exits[0].Port || len(feeds) == 0 {
				break
			}
			source = feeds[0].From
		}
		return model.Value{}
	}
	rest := without(tasks, gone).Entries()
	for i, e := range rest {
		for _, link := range slices.Backward(Links(e.Key, e.Value)) { // removing one shifts those after it
			if gone[link.From.Task] {
				rest[i].Value = relink(rest[i].Value, link, heal(link.From))
			}
		}
	}
	s = rejudge(s, func(over Source) (model.Value, bool) { return heal(over), gone[over.Task] })
	return unplace(Ungroup(setTasks(s, process, model.Map(rest...)), process, ids...), gone)
}

// AddProcess adds an empty process, to be run last, and returns its id.
func AddProcess(s *model.Scenario) (*model.Scenario, string) {
	s, id := addProcess(s)
	return runLast(s, id), id
}

// AddProcessFor adds an empty process for a step to run, and returns its id.
func AddProcessFor(s *model.Scenario, step string) (*model.Scenario, string) {
	s, id := addProcess(WriteControl(s))
	return SetStep(s, step, Step(s, step).With("process", model.Text(id))), id
}

func addProcess(s *model.Scenario) (*model.Scenario, string) {
	id, suffix := freshID("load", func(id string) bool { return present(Get(s, "processes", id)) })
	return s.Set(model.Map(entry("label", "New load"+suffix), model.Entry{Key: "tasks", Value: model.Map()}), "processes", id), id
}

// DeleteProcess removes a process, its tasks and the steps that run it. Its ETLets are left without one.
func DeleteProcess(s *model.Scenario, process string) *model.Scenario {
	s = unmention(s, plan.Party{Sort: plan.AProcess, ID: process})
	s = forget(s, []string{"events", "etlets"}, "process", process)
	s = DeleteNotes(dropRunners(s, process), process, Keys(Notes(s, process))...)
	return DeleteTasks(s, process, Keys(Tasks(s, process))...).Set(model.Value{}, "processes", process)
}

// ShiftProcess swaps a process with the one before (-1) or after (1) it in the order of a run.
func ShiftProcess(s *model.Scenario, process string, by int) *model.Scenario {
	entries := Get(s, "processes").Entries()
	at := slices.IndexFunc(entries, func(e model.Entry) bool { return e.Key == process })
	if at < 0 || at+by < 0 || at+by >= len(entries) {
		return s
	}
	entries[at], entries[at+by] = entries[at+by], entries[at]
	return s.Set(model.Map(entries...), "processes")
}
