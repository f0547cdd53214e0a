package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"millrace/internal/run/portable"
	"millrace/internal/words"
)

type definitionJSON struct {
	Store   string   `json:"store"`
	Sources []string `json:"sources"`
	SQL     string   `json:"sql"`
}

func definitionCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "definition FILE STORE", Short: "Give a store's rows as one SQL query over the sources", Args: takes(2, 2),
		Long: "Write one query, in DuckDB's SQL, that gives the rows that a run leaves in a store: what the processes insert,\n" +
			"less what they delete, with their updates applied. Each source store is a table named by its id.",
		Example: "  millrace definition sales.etl.yaml fact_sales",
	}
	f := addFlags(command, "sql", "json")
	held := command.Flags().Bool("held", false, "count the rows that targets hold before the run, instead of starting them empty")
	command.RunE = func(command *cobra.Command, args []string) error {
		d, err := f.loadSound(command.Context(), args[0])
		if err != nil {
			return err
		}
		store := d.Plan.Store(args[1])
		if store == nil {
			var ids []string
			for _, s := range d.Plan.Stores {
				ids = append(ids, s.ID)
			}
			return fmt.Errorf("there is no store %s. %s", args[1], words.Suggest(args[1], ids))
		}
		definition, err := portable.Define(d.Plan, store, *held)
		if err != nil {
			return failed(err)
		}
		if f.format == "sql" {
			return f.emit(func(w io.Writer) error { _, err := io.WriteString(w, definition.SQL); return err })
		}
		result := definitionJSON{store.ID, []string{}, definition.SQL}
		for _, source := range definition.Sources {
			result.Sources = append(result.Sources, source.ID)
		}
		return emitJSON(f, result)
	}
	return command
}
