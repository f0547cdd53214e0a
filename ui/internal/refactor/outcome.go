package refactor

import (
	"context"
	"fmt"
	"strings"

	"millrace/internal/compile"
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/internal/rename"
	"millrace/model"
)

// outcome is a rename that has not been applied yet.
type outcome struct {
	rename.Result
	diff, warning string
}

// renameSafely renames a column so that the design still runs. A store would look for the new name in its data, so while
// that has the old one the rename starts at the store's only reader; where there is none, the outcome has a warning.
func renameSafely(ctx context.Context, scenario *model.Scenario, design *plan.Plan, options compile.Options, id, from, to string) (made outcome, err error) {
	if store := design.Store(id); store != nil && dataLags(ctx, options.Sources, store, from, to) {
		switch input := onlyInput(scenario, design, store); {
		case input != "":
			id = input
		case !store.Target || store.Declared && store.File == nil:
			made.warning = fmt.Sprintf("The data of %s still has %s. Runs will fail until it is called %s there too.", store.Name(), from, to)
		}
	}
	if made.Result, err = rename.Column(ctx, scenario, options, id, from, to); err == nil {
		made.diff, err = rename.Diff(scenario, made.Scenario, 0)
	}
	return made, err
}

// dataLags reports whether a store finds a column by its name, and its data has the old name and not the new.
func dataLags(ctx context.Context, sources compile.Sources, store *plan.Store, from, to string) bool {
	at := store.Schema.Index(from)
	if at < 0 || store.Inline || store.Format(at).Path != "" || strings.EqualFold(from, to) {
		return false
	}
	found, _ := sources.Describe(ctx, store) // data that cannot be read has no names
	return found.Index(from) >= 0 && found.Index(to) < 0
}

// onlyInput returns the id of the input task that reads a store, if no other task uses that store.
func onlyInput(scenario *model.Scenario, design *plan.Plan, store *plan.Store) (id string) {
	for _, process := range design.Processes {
		for _, task := range process.Tasks {
			if edit.Get(scenario, edit.Path(scenario, task.ID)...).Get("store").Text() != store.ID {
				continue
			}
			if id != "" || task.Class != plan.DataInput {
				return ""
			}
			id = task.ID
		}
	}
	return id
}
