package compile

import (
	"path/filepath"
	"regexp"
	"strings"
)

// checkTargets finds the files that a run would write to the harm of the scenario itself, or of its next run.
func (c *compiler) checkTargets(scenarioPath string) {
	own, _ := filepath.Abs(scenarioPath)
	for _, source := range c.Plan.Stores {
		if source.File == nil {
			continue
		}
		place := c.stores[source.ID].place
		if source.Target && source.File.Path == own {
			place.Fail("file", place.Settings.Get("file"), "bad-value", "this would write over the scenario itself", "Give the store another file.")
		}
		if !strings.Contains(source.File.Shown, "*") || source.Target {
			continue
		}
		many, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(filepath.ToSlash(source.File.Path)), `\*`, `[^/]*`) + "$")
		for _, target := range c.Plan.Stores {
			if err == nil && target.Target && target.File != nil && many.MatchString(filepath.ToSlash(target.File.Path)) {
				place.Warn("file", "reads-own-target", source.File.Shown+" also matches "+target.File.Shown+", so a later run reads what this one writes",
					"Write "+target.ID+" to another folder, or narrow the pattern.")
			}
		}
	}
}
