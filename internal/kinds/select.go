package kinds

import (
	"slices"
	"strings"

	"millrace/internal/plan"
)

var selection = &Kind{
	Name: "select", Title: "Select columns", Help: "Keeps, drops and renames columns.", Group: groupColumns, Class: plan.FieldDerivation,
	Settings: []Setting{
		fromSetting,
		{Key: "keep", Label: "Keep", Type: Columns, Help: "The columns to keep, in their new order. Without it, all."},
		{Key: "drop", Label: "Drop", Type: Columns, Help: "The columns to leave out."},
		{Key: "rename", Label: "Rename", Type: Renames, Help: "A column and its new name."},
	},
	Exits:   []Exit{mainExit},
	Example: "{kind: select, from: read, drop: [memo], rename: {qty: quantity}}",
	lower:   lowerSelect,
}

func lowerSelect(t *Task) {
	in := t.in("from")
	renamed := slices.Clone(in.Schema())
	var renamedAt []int
	for _, entry := range t.get("rename").Entries() {
		if at := t.column("rename", entry.Value, entry.Key, in.Schema()); at >= 0 {
			renamed[at].Name, renamedAt = strings.TrimSpace(entry.Value.Text()), append(renamedAt, at)
			if renamed[at].Name == "" {
				t.refuse("rename", entry.Key+" needs its new name", "Type one, or remove the entry.")
			}
		}
	}
	kept := in.Schema().Visible()
	if t.has("keep") {
		kept = t.columns("keep", slices.Concat(in.Schema(), renamed.Pick(renamedAt))) // by the old name or the new
		for i, at := range kept {
			if at >= len(renamed) {
				kept[i] = renamedAt[at-len(renamed)]
			}
		}
	}
	dropped := t.columns("drop", in.Schema())
	var outputs []plan.Output
	for _, at := range kept {
		if !slices.Contains(dropped, at) {
			outputs = append(outputs, plan.Output{Name: renamed[at].Name, Expr: in.Ref(at)})
		}
	}
	if len(outputs) == 0 && !t.Failed() {
		t.refuse("drop", "no column is left", "Keep at least one.")
	}
	if t.distinctNames("rename", outputs, "Rename or drop one of them.") && !t.Failed() {
		t.exit(plan.Main, in.Project(outputs))
	}
}
