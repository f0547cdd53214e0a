package scenariofile

import (
	"path/filepath"
	"strings"

	"millrace/internal/edit"
	"millrace/model"
)

// Move returns the scenario with data paths that lead to the same data from a file at another path.
func Move(s *model.Scenario, path string) *model.Scenario {
	moved := edit.Relocate(s, filepath.Dir(path))
	back, err := filepath.Rel(filepath.Dir(path), filepath.Dir(s.Path()))
	if s.Path() == "" || back == "." {
		return moved
	}
	if err != nil { // another drive
		back = filepath.Dir(s.Path())
	}
	// A path that starts with a parameter is relative if the parameter's own value is.
	for _, place := range [][2]string{{"stores", "file"}, {"connections", "path"}} {
		for _, entry := range edit.Get(moved, place[0]).Entries() {
			text := entry.Value.Get(place[1]).Text()
			rest, isParam := strings.CutPrefix(text, "${")
			name, _, _ := strings.Cut(rest, "}")
			if value := edit.Get(s, "params", name).Text(); isParam && value != "" && !filepath.IsAbs(value) {
				moved = moved.Set(model.Text(filepath.ToSlash(back)+"/"+text), place[0], entry.Key, place[1])
			}
		}
	}
	return moved
}
