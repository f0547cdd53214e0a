package advice

import (
	"path/filepath"
	"slices"
	"strings"

	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/model"
)

// catchesRows reports whether the task reads an exit that, left unused, makes its rows abort the run or go another way.
func (d *design) catchesRows(t *task) bool {
	return slices.ContainsFunc(t.Inlets, func(in *plan.Inlet) bool {
		return d.of[in.From.Task].kind != "route" && (in.From.Port == "error" || in.From.Port == "missing")
	})
}

func (d *design) unreachable(last *task) *Advice {
	if last.Class == plan.DataOutput || last.readers() > 0 || d.isCounted(last) {
		return nil
	}
	a := &Advice{
		Code: UnreachableTask, ID: last.ID, Task: last.ID,
		Message: "No row of " + last.Name() + " reaches a target",
		Reason:  "No arrow leaves it, so it is run for nothing.",
		Action:  "Delete the task",
	}
	if d.catchesRows(last) {
		a.byHand("It takes the rows that the task before it cannot handle, and deleting it would change what becomes of them. Lead it to an output.")
		return a
	}
	branch, ids := []*task{last}, []string{}
	for i := 0; i < len(branch); i++ {
		if ids = append(ids, branch[i].ID); branch[i].canAbort() {
			a.loosen("A bad row can then no longer abort the run there.")
		}
		for _, inlet := range branch[i].Inlets {
			if feeder := d.of[inlet.From.Task]; feeder.readers() == 1 && !d.catchesRows(feeder) && !d.isCounted(feeder) {
				branch = append(branch, feeder)
			}
		}
	}
	if len(ids) > 1 {
		a.Reason = "No arrow leaves it, so it is run for nothing, with " + words.Count(len(ids)-1, "task") + " that only it needs."
		a.Action = "Delete " + words.Count(len(ids), "task")
	}
	a.edit = func(s *model.Scenario) *model.Scenario { return edit.DeleteTasks(s, last.process, ids...) }
	return a
}

func (d *design) droppedRows() (found []Advice) {
	for _, t := range d.tasks {
		if t.readers() == 0 {
			continue
		}
		for _, exit := range t.Exits {
			if len(exit.Readers)+len(exit.Judges) == 0 {
				found = append(found, d.keepRows(t, exit))
			}
		}
	}
	return found
}

func (d *design) keepRows(t *task, exit *plan.Exit) Advice {
	label := exit.Port
	for _, declared := range edit.Exits(t.settings) {
		if declared.Port == exit.Port && declared.Label != "" {
			label = declared.Label
		}
	}
	name := plainName(t.ID + "_" + exit.Port)
	stem, _, _ := strings.Cut(filepath.Base(d.scenario.Path()), ".")
	file := "dropped/" + strings.TrimPrefix(plainName(stem)+"-", "-") + name + ".csv"
	a := Advice{
		Code: DroppedRows, ID: exit.ID(), Task: t.ID,
		Message: "Rows that leave " + t.Name() + " by “" + label + "” are dropped",
		Reason:  "A run counts them, but nobody can see afterwards which they were.",
		Action:  "Keep them in a file", Caveat: "This adds an output, and each run replaces " + file + ".",
		edit: func(s *model.Scenario) *model.Scenario {
			store := freeID(s, name)
			s = s.Set(settingsOf("file", file), "stores", store)
			return addAfter(s, t, freeID(s, "keep_"+name), settingsOf("kind", "output", "label", "Keep dropped rows", "from", exit.ID(), "store", store, "mode", "replace"))
		},
	}
	return a
}

// plainName keeps what is safe in an id and in a file's name on any system.
func plainName(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "_")
}
