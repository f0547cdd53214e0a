package rename

import (
	"github.com/pmezard/go-difflib/difflib"

	"millrace/model"
)

// Diff shows, as a unified diff with so many lines of context, how a scenario's file would change.
func Diff(before, after *model.Scenario, context int) (string, error) {
	old, err := before.Bytes()
	if err != nil {
		return "", err
	}
	edited, err := after.Bytes()
	if err != nil {
		return "", err
	}
	return difflib.GetUnifiedDiffString(difflib.UnifiedDiff{
		A: difflib.SplitLines(string(old)), B: difflib.SplitLines(string(edited)), FromFile: before.Path(), ToFile: before.Path(), Context: context,
	})
}
