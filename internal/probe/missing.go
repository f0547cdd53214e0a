package probe

import (
	"os"

	"millrace/internal/plan"
	"millrace/internal/run/files"
	"millrace/model"
)

// MissingFiles warns of sources that are not there. The compiler does not look for one whose columns are declared.
func MissingFiles(p *plan.Plan) (warnings []model.Diagnostic) {
	for _, store := range p.Stores {
		if store.File == nil || store.Target || !store.Declared {
			continue
		}
		paths, err := files.Expand(store.File)
		if err == nil {
			if _, err = os.Stat(paths[0]); !os.IsNotExist(err) {
				continue
			}
		}
		warnings = append(warnings, model.Diagnostic{
			Severity: model.Warning, Code: "missing-file", Task: store.ID, Field: "file", Line: store.Line,
			Message: "there is no file " + store.File.Shown, Suggestion: "Choose it again, or put it there before a run.",
		})
	}
	return warnings
}
