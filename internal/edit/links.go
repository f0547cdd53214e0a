package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

// Source is an exit of a task.
type Source struct{ Task, Port string }

// ParseSource reads TASK or TASK.PORT.
func ParseSource(text string) Source {
	task, port, found := strings.Cut(text, ".")
	if !found {
		port = plan.Main
	}
	return Source{task, port}
}

// String is the exit as a scenario names it.
func (s Source) String() string {
	if s.Port == plan.Main {
		return s.Task
	}
	return s.Task + "." + s.Port
}

// SourceName returns what people call an exit: its task, and its label unless it is the main one.
func SourceName(tasks model.Value, source Source) string {
	name := Label(source.Task, tasks.Get(source.Task))
	if source.Port == plan.Main {
		return name
	}
	for _, exit := range Exits(tasks.Get(source.Task)) {
		if strings.EqualFold(exit.Port, source.Port) {
			return name + " › " + exit.Label
		}
	}
	return name + " › " + source.Port
}

// Link is an arrow.
type Link struct {
	From  Source
	To    string
	Key   string // the setting of To that names From
	Index int    // its position there, if the setting holds several
}

// Links lists the arrows that a task's settings ask for, whether or not their sources exist.
func Links(id string, task model.Value) []Link {
	var links []Link
	for _, in := range inlets(task) {
		sources := Texts(task.Get(in.Key))
		for _, e := range task.Get(in.Key).Entries() {
			sources = append(sources, e.Value.Text())
		}
		for i, source := range sources {
			if source != "" {
				links = append(links, Link{ParseSource(source), id, in.Key, i})
			}
		}
	}
	return links
}

// relink returns the task with a link's source replaced, or removed if source is absent.
func relink(task model.Value, link Link, source model.Value) model.Value {
	v := task.Get(link.Key)
	if items := v.Items(); link.Index < len(items) {
		items[link.Index] = source
		source = model.List(items...)
	} else if entries := v.Entries(); link.Index < len(entries) {
		source = v.With(entries[link.Index].Key, source)
	}
	if source.Shape() != model.Scalar && len(source.Items())+len(source.Entries()) == 0 {
		source = model.Value{}
	}
	return task.With(link.Key, source)
}

// Disconnect removes an arrow.
func Disconnect(s *model.Scenario, process string, link Link) *model.Scenario {
	path := TaskPath(process, link.To)
	return s.Set(relink(Get(s, path...), link, model.Value{}), path...)
}

// Connect draws an arrow into a task's first free inlet. A task with a single inlet gives up
// its old arrow. The error says why the arrow cannot be, so a drag can ask before it drops.
func Connect(s *model.Scenario, process string, from Source, to string) (*model.Scenario, error) {
	tasks := Tasks(s, process)
	task := tasks.Get(to)
	name, ins := Label(to, task), inlets(task)
	switch {
	case !present(task) || !present(tasks.Get(from.Task)):
		return s, errors.New("an arrow joins two tasks of one process")
	case from.Task == to:
		return s, errors.New("a task cannot feed itself")
	case len(ins) == 0:
		return s, fmt.Errorf("%s reads a store and takes no arrow", name)
	case Feeds(tasks, to, from.Task):
		return s, fmt.Errorf("that would make a loop: %s already feeds this task", name)
	}
	source := model.Text(from.String())
	// A store takes the place of an optional second flow.
	ins = slices.DeleteFunc(ins, func(in kinds.Setting) bool { return !in.Required && present(task.Get("store")) })
	for _, in := range ins {
		v := task.Get(in.Key)
		switch {
		case in.Type == kinds.Flows:
			source = TextList(append(Texts(v), from.String()))
		case in.Type == kinds.NamedFlows:
			table, _ := freshID(from.Task, func(id string) bool { return present(v.Get(id)) })
			source = v.With(table, source)
		case v.Text() != "" && len(ins) > 1:
			continue
		}
		return s.Set(task.With(in.Key, source), TaskPath(process, to)...), nil
	}
	return s, fmt.Errorf("%s has both its arrows; delete one first", name)
}

// Feeds reports whether rows of one task reach another.
func Feeds(tasks model.Value, from, to string) bool {
	seen, pending := map[string]bool{}, []string{to}
	for len(pending) > 0 {
		id := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, link := range Links(id, tasks.Get(id)) {
			if link.From.Task == from {
				return true
			}
			if !seen[link.From.Task] {
				seen[link.From.Task] = true
				pending = append(pending, link.From.Task)
			}
		}
	}
	return false
}

// Insert puts a task that has no arrows yet into the middle of an arrow.
func Insert(s *model.Scenario, process, id string, link Link) (*model.Scenario, error) {
	task := Get(s, TaskPath(process, id)...)
	exits := Exits(task)
	if len(exits) == 0 {
		return s, fmt.Errorf("no rows leave %s, so it cannot go on an arrow", Label(id, task))
	}
	s, err := Connect(s, process, link.From, id)
	if err != nil {
		return s, err
	}
	path := TaskPath(process, link.To)
	return s.Set(relink(Get(s, path...), link, model.Text(Source{id, exits[0].Port}.String())), path...), nil
}

// RenameExit makes the arrows that leave one exit leave another, after a case has been renamed.
func RenameExit(s *model.Scenario, process string, old Source, port string) *model.Scenario {
	for _, e := range Tasks(s, process).Entries() {
		for _, link := range Links(e.Key, e.Value) {
			if path := TaskPath(process, e.Key); link.From == old {
				s = s.Set(relink(Get(s, path...), link, model.Text(Source{old.Task, port}.String())), path...)
			}
		}
	}
	return s
}
