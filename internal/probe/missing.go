package probe

import (
	"os"

	"millrace/internal/event"
	"millrace/internal/plan"
	"millrace/internal/run/files"
	"millrace/model"
)

// MissingFiles warns of sources that are not there. The compiler does not look for one whose columns are declared.
func MissingFiles(p *plan.Plan) (warnings []model.Diagnostic) {
	for _, store := range p.Stores {
		if paths, err := event.SamplePaths(store.Events); err != nil || len(paths) == 1 && isAbsent(paths[0]) {
			warnings = append(warnings, model.Diagnostic{
				Severity: model.Warning, Code: "missing-file", Task: store.ID, Field: "sample", Line: store.Line,
				Message: "there is no sample event at " + store.Events.Shown, Suggestion: "Choose it again. The container needs none, but previews and simulations do.",
			})
		}
		if store.File == nil || store.Target || !store.Declared {
			continue
		}
		if paths, err := files.Expand(store.File); err == nil && !isAbsent(paths[0]) {
			continue
		}
		warnings = append(warnings, model.Diagnostic{
			Severity: model.Warning, Code: "missing-file", Task: store.ID, Field: "file", Line: store.Line,
			Message: "there is no file " + store.File.Shown, Suggestion: "Choose it again, or put it there before a run.",
		})
	}
	return warnings
}

func isAbsent(path string) bool {
	_, err := os.Stat(path)
	return os.IsNotExist(err)
}
