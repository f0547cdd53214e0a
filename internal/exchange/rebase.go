package exchange

import (
	"path/filepath"
	"regexp"
	"strings"

	"millrace/model"
)

// anchored matches a path that does not start at its file: from a parameter, a root, a drive or a URL.
var anchored = regexp.MustCompile(`^(\$\{|[/\\]|[A-Za-z][A-Za-z0-9+.-]*:|:memory:)`)

// rebase makes the paths that start at the source's folder start at another, or absolute if there is none.
func rebase(scenario *model.Scenario, from, to string) *model.Scenario {
	start := from
	if folder, err := filepath.Abs(to); to != "" && err == nil {
		if relative, err := filepath.Rel(folder, from); err == nil {
			start = relative
		}
	}
	move := func(settings model.Value, key string) model.Value {
		path := settings.Get(key).Text()
		if inside, isInside := strings.CutPrefix(path, filepath.ToSlash(from)+"/"); isInside {
			path = "./" + inside
		}
		if path == "" || anchored.MatchString(path) {
			return settings
		}
		return settings.With(key, model.Text(strings.TrimPrefix(filepath.ToSlash(start)+"/"+strings.TrimPrefix(path, "./"), "./")))
	}
	var moveAll func(section model.Value) model.Value
	moveAll = func(section model.Value) model.Value {
		entries := section.Entries()
		if len(entries) == 0 {
			return section
		}
		for i, entry := range entries {
			settings := move(move(move(entry.Value, "file"), "path"), "to")
			entries[i].Value = settings.With("for", move(settings.Get("for"), "files")).With("control", moveAll(settings.Get("control")))
		}
		return model.Map(entries...)
	}
	for _, key := range []string{"connections", "stores", "control"} {
		scenario = scenario.Set(moveAll(scenario.Root().Get(key)), key)
	}
	return scenario
}
