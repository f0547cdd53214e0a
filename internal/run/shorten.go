package run

import (
	"errors"
	"path/filepath"
	"strings"

	"millrace/internal/plan"
	"millrace/internal/run/journal"
)

// shorten has an error name the files under a scenario's folder from there, as the scenario does.
func shorten(err error, folder string) error {
	if err == nil || !filepath.IsAbs(folder) {
		return err
	}
	const separator = string(filepath.Separator)
	short := strings.NewReplacer(" "+folder+separator, " ", " "+journal.Resolve(folder)+separator, " ").Replace
	if abort, ok := errors.AsType[*plan.Abort](err); ok {
		return &plan.Abort{Task: abort.Task, Cause: short(abort.Cause), Row: abort.Row}
	}
	return reworded{short(err.Error()), err}
}

type reworded struct {
	message string
	cause   error
}

func (r reworded) Error() string { return r.message }
func (r reworded) Unwrap() error { return r.cause }
