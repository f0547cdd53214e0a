package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"millrace/internal/plan"
	"millrace/internal/run"
)

// engineFlags choose where processes are carried out.
type engineFlags struct{ name, server, master string }

func addEngineFlags(command *cobra.Command) *engineFlags {
	f := &engineFlags{}
	command.Flags().StringVar(&f.name, "engine", string(plan.OnDuckDB), "do the work on this `ENGINE`: duckdb, postgres or spark")
	command.Flags().StringVar(&f.server, "server", "", "the `URL` of the PostgreSQL server, for --engine postgres")
	command.Flags().StringVar(&f.master, "master", "", "Spark's `MASTER`, for --engine spark")
	return f
}

// options returns those of a run on the chosen engine.
func (f *engineFlags) options() (run.Options, error) {
	engine, err := plan.ParseEngine(f.name)
	switch {
	case err != nil:
	case f.server != "" && engine != plan.OnPostgres:
		err = errors.New("--server is for PostgreSQL; add --engine postgres")
	case f.master != "" && engine != plan.OnSpark:
		err = errors.New("--master is for Spark; add --engine spark")
	}
	return run.Options{Engine: engine, Server: f.server, Master: f.master}, err
}
