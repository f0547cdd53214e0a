package edit_test

import (
	"testing"

	"millrace/assets"
	"millrace/internal/compile"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/metrics"
	"millrace/model"
)

// The window compiles and measures after every gesture, so each state on the way must bear it.
func TestEveryKindCanBeDroppedOnEveryArrow(t *testing.T) {
	path, err := assets.WriteExample("sales", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	example, err := model.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	process := edit.FirstProcess(example)
	for _, kind := range kinds.All {
		t.Run(kind.Name, func(t *testing.T) {
			for _, task := range edit.Tasks(example, process).Entries() {
				for _, link := range edit.Links(task.Key, task.Value) {
					s, id := edit.AddTask(example, process, kind)
					s, _ = edit.Insert(s, process, id, link) // an input or an output stays loose
					if metrics.Of(compile.Scenario(t.Context(), s, compile.Options{}).Plan) == nil {
						t.Errorf("no measures with %s before %s", id, task.Key)
					}
					if healed := edit.DeleteTasks(s, process, id); !healed.Root().Equal(example.Root()) {
						text, err := healed.Bytes()
						t.Errorf("deleting %s before %s left\n%s%v", id, task.Key, text, err)
					}
				}
			}
		})
	}
}
