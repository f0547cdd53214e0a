package perspective

import (
	"slices"

	"millrace/internal/plan"
)

// Logical is what something is.
type Logical struct {
	Fields  []string `json:"fields,omitempty"` // of a concept
	Stores  []Link   `json:"stores,omitempty"` // that represent a concept
	Columns []Column `json:"columns,omitempty"`
	// Uses are the reads and writes of a process, or those of a store by processes.
	Uses  []Use  `json:"uses,omitempty"`
	Tasks []Task `json:"tasks,omitempty"`
}

// Column is a store's column.
type Column struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Key  bool   `json:"key,omitempty"`
}

// Use is a process's reading or writing of a store.
type Use struct {
	Process Link   `json:"process"`
	Store   Link   `json:"store"`
	Mode    string `json:"mode"` // read, or an output's mode
}

// Task is a task of a process.
type Task struct {
	Link
	Kind string `json:"kind"`
}

const reads = "read"

func (d *Design) logical(party plan.Party) (l Logical) {
	if concept := d.plan.Purpose.Concept(party.ID); party.Sort == plan.AConcept && concept != nil {
		l.Fields = concept.Fields
	}
	for _, store := range d.stores(party) {
		if party.Sort == plan.AConcept {
			l.Stores = append(l.Stores, d.link(storeParty(store)))
			continue
		}
		for i, column := range store.Schema {
			l.Columns = append(l.Columns, Column{column.Name, column.Type.String(), slices.Contains(store.Key, i)})
		}
	}
	for _, process := range d.plan.Processes {
		for _, use := range d.uses(process) {
			if use.Process.Party() == party || use.Store.Party() == party {
				l.Uses = append(l.Uses, use)
			}
		}
	}
	if process := d.process(party); process != nil {
		for _, task := range process.Tasks {
			l.Tasks = append(l.Tasks, Task{Link{ATask, task.ID, task.Name()}, d.settings(party).Get("tasks").Get(task.ID).Get("kind").Text()})
		}
	}
	return l
}

func (d *Design) uses(process *plan.Process) (uses []Use) {
	party := plan.Party{Sort: plan.AProcess, ID: process.ID}
	add := func(store *plan.Store, mode string) {
		if use := (Use{d.link(party), d.link(storeParty(store)), mode}); !slices.Contains(uses, use) {
			uses = append(uses, use)
		}
	}
	for _, task := range process.Tasks {
		for _, op := range task.Ops() {
			if scan, ok := op.(*plan.Scan); ok && task.Class != plan.DataOutput {
				add(scan.Store, reads)
			}
		}
	}
	for _, write := range process.Writes {
		if len(write.Task.Writes) > 1 {
			add(write.Store, "scd2")
		} else {
			add(write.Store, string(write.Mode))
		}
	}
	return uses
}
