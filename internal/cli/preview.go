package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"millrace/internal/atomicfile"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/words"
)

func previewCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "preview FILE [ID[.EXIT]]", Short: "Show the rows of a store, of a task's exit or of a data file", Args: takes(1, 2),
		Long: "Show the rows of a store or of a task's exit. Given only a data file, show its rows with guessed types.\nNo store is written.",
		Example: `  millrace preview sales.etl.yaml fact_sales --limit 10
  millrace preview sales.etl.yaml find_customer.missing
  millrace preview data/customers.csv`,
	}
	f := addFlags(command, "text", "json")
	limit := command.Flags().Uint("limit", 0, "show at most `N` rows (default all)")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		var table *plan.Table
		if len(args) == 1 {
			table, err = previewFile(command.Context(), args[0], int(*limit))
		} else {
			table, err = previewPart(command.Context(), f, args[0], args[1], int(*limit))
		}
		if err != nil {
			return err
		}
		if *limit == 0 && command.Flags().Changed("limit") {
			table.Rows = nil
		}
		if f.format == "json" {
			return emitJSON(f, jsonOf(table))
		}
		return f.emit(func(w io.Writer) error {
			if writeTable(w, jsonOf(table)); *limit > 0 && len(table.Rows) == int(*limit) {
				say(w, "There may be more beyond the limit.\n")
			}
			return nil
		})
	}
	return command
}

func previewFile(ctx context.Context, path string, limit int) (*plan.Table, error) {
	if ending := strings.ToLower(filepath.Ext(path)); ending == ".yaml" || ending == ".yml" {
		return nil, errors.New("say which store or task to show: millrace preview " + path + " ID")
	}
	if _, err := os.Stat(path); err != nil && !strings.Contains(path, "*") {
		return nil, atomicfile.Explain("open", path, err)
	}
	table, err := run.PreviewFile(ctx, path, limit)
	return table, failed(err)
}

// previewPart shows a store or an exit that is sound, whatever faults the rest of the design has.
func previewPart(ctx context.Context, f *flags, path, id string, limit int) (*plan.Table, error) {
	d, err := f.load(ctx, path, id)
	if err != nil {
		return nil, err
	}
	name, port, _ := strings.Cut(id, ".")
	task, _ := d.Plan.Task(name)
	var table *plan.Table
	switch store := d.Plan.Store(id); {
	case store != nil && !d.IsFaulty(id):
		table, err = run.PreviewStore(ctx, store, limit)
	case store != nil || task != nil && task.Broken || task == nil && d.Errors() > 0:
		return nil, cmp.Or(d.complain(), error(errSaid))
	case task == nil:
		return nil, fmt.Errorf("%s has no store or task %s. %s", path, name, words.Suggest(name, d.ids()))
	default:
		exit, missing := exitToShow(task, port)
		if missing != nil {
			return nil, missing
		}
		table, err = run.PreviewExit(ctx, d.Plan, exit, limit)
	}
	return table, failed(err)
}

// exitToShow gives for an output the rows that reach it.
func exitToShow(task *plan.Task, port string) (*plan.Exit, error) {
	if len(task.Writes) > 0 && port == "" {
		return task.Inlets[0].From, nil
	}
	if exit := task.Exit(cmp.Or(port, plan.Main)); exit != nil {
		return exit, nil
	}
	var exits []string
	for _, exit := range task.Exits {
		exits = append(exits, exit.ID())
	}
	return nil, fmt.Errorf("%s has no %s exit. %s", task.ID, cmp.Or(port, plan.Main), words.Suggest(task.ID+"."+port, exits))
}

func (d *design) ids() []string {
	var ids []string
	for _, store := range d.Plan.Stores {
		ids = append(ids, store.ID)
	}
	for _, process := range d.Plan.Processes {
		for _, task := range process.Tasks {
			ids = append(ids, task.ID)
		}
	}
	return ids
}
