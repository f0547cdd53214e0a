package edit

import (
	"slices"

	"millrace/model"
)

// Notes returns the mapping of a process's free notes, from id to text.
func Notes(s *model.Scenario, process string) model.Value {
	return Get(s, "processes", process, "notes")
}

// Groups returns the mapping of a process's groups, each a label and a list of tasks.
func Groups(s *model.Scenario, process string) model.Value {
	return Get(s, "processes", process, "groups")
}

// inUse reports whether an id is taken among the things that share the layout.
func inUse(s *model.Scenario, id string) bool {
	return Exists(s, id) || slices.ContainsFunc(Get(s, "processes").Entries(), func(process model.Entry) bool {
		return present(process.Value.Get("notes").Get(id))
	})
}

// setRemark sets or removes a note or a group. Its section goes with the last of them.
func setRemark(s *model.Scenario, process, section, id string, value model.Value) *model.Scenario {
	return s.Set(unlessEmpty(Get(s, "processes", process, section).With(id, value)), "processes", process, section)
}

// AddNote adds a free note and returns its id.
func AddNote(s *model.Scenario, process, text string) (*model.Scenario, string) {
	id, _ := freshID("note", func(id string) bool { return inUse(s, id) })
	return SetNote(s, process, id, text), id
}

// FreeNote gives a note a fresh id, for one that shares its id with a task.
func FreeNote(s *model.Scenario, process, id string) *model.Scenario {
	next, _ := AddNote(s, process, Notes(s, process).Get(id).Text())
	return setRemark(next, process, "notes", id, model.Value{})
}

// SetNote changes what a note says. Without text the note goes.
func SetNote(s *model.Scenario, process, id, text string) *model.Scenario {
	if text == "" {
		return DeleteNotes(s, process, id)
	}
	return setRemark(s, process, "notes", id, model.Text(text))
}

// DeleteNotes removes free notes.
func DeleteNotes(s *model.Scenario, process string, ids ...string) *model.Scenario {
	for _, id := range ids {
		s = setRemark(s, process, "notes", id, model.Value{})
	}
	return unplace(s, setOf(ids))
}

// AddGroup puts tasks in a new group, and returns its id.
func AddGroup(s *model.Scenario, process, label string, tasks ...string) (*model.Scenario, string) {
	s = Ungroup(s, process, tasks...)
	id, _ := freshID("group", func(id string) bool { return present(Groups(s, process).Get(id)) })
	return setRemark(s, process, "groups", id, model.Map(entry("label", label), model.Entry{Key: "tasks", Value: TextList(tasks)})), id
}

// JoinGroup adds tasks to a group, and takes them out of any other.
func JoinGroup(s *model.Scenario, process, id string, tasks ...string) *model.Scenario {
	group, joining := Groups(s, process).Get(id), setOf(tasks)
	if !present(group) {
		return s
	}
	members := slices.DeleteFunc(Texts(group.Get("tasks")), func(task string) bool { return joining[task] })
	return setRemark(Ungroup(s, process, tasks...), process, "groups", id, group.With("tasks", TextList(append(members, tasks...))))
}

// Ungroup takes tasks out of their groups. A group goes with its last task.
func Ungroup(s *model.Scenario, process string, tasks ...string) *model.Scenario {
	leaving := setOf(tasks)
	for _, group := range Groups(s, process).Entries() {
		members := Texts(group.Value.Get("tasks"))
		switch rest := slices.DeleteFunc(members, func(task string) bool { return leaving[task] }); len(rest) {
		case len(members):
		case 0:
			s = setRemark(s, process, "groups", group.Key, model.Value{})
		default:
			s = setRemark(s, process, "groups", group.Key, group.Value.With("tasks", TextList(rest)))
		}
	}
	return s
}
