package kinds

import (
	"cmp"
	"strings"

	"millrace/internal/plan"
	"millrace/model"
)

// StepTitle is what people call a step: its label, its process's name, or "End 2" for an id that the editor made.
func StepTitle(id string, step, processes model.Value) string {
	kind := step.Get("kind").Text()
	if known := StepNamed(kind); known != nil && strings.TrimRight(id, "_0123456789") == known.Name {
		id = strings.TrimSpace(known.Title + strings.ReplaceAll(strings.TrimPrefix(id, known.Name), "_", " "))
	}
	if process := step.Get("process").Text(); process != "" && strings.EqualFold(kind, string(plan.RunStep)) {
		id = cmp.Or(processes.Get(process).Get("label").Text(), process)
	}
	return cmp.Or(step.Get("label").Text(), id)
}
