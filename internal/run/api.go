// Package run carries out plans on the embedded DuckDB, against real files and databases.
package run

import (
	"context"
	"errors"

	"millrace/internal/plan"
)

var errNoEngine = errors.New("the engine is not built in")

// Run runs the processes in order until one does not commit.
func Run(ctx context.Context, p *plan.Plan, options Options) *Report {
	return Processes(ctx, p.Processes, options)
}

// Processes is Run for some of a plan's processes.
func Processes(context.Context, []*plan.Process, Options) *Report {
	return &Report{Status: Aborted, Err: errNoEngine}
}

// PreviewExit returns the first rows of an exit.
func PreviewExit(context.Context, *plan.Plan, *plan.Exit, int) (*plan.Table, error) {
	return nil, errNoEngine
}

// PreviewStore returns the first rows of a store.
func PreviewStore(context.Context, *plan.Store, int) (*plan.Table, error) { return nil, errNoEngine }

// PreviewFile returns the first rows of a data file.
func PreviewFile(context.Context, string, int) (*plan.Table, error) { return nil, errNoEngine }

// World reads the real stores.
type World struct{}

// Read returns every record of a store.
func (World) Read(context.Context, *plan.Store, []int) ([]plan.Record, error) {
	return nil, errNoEngine
}

// Query runs a script.
func (World) Query(context.Context, *plan.SQL, [][]plan.Row) ([]plan.Row, error) {
	return nil, errNoEngine
}

// Describe returns the columns found in a store.
func (World) Describe(context.Context, *plan.Store) (plan.Schema, error) { return nil, errNoEngine }

// DescribeQuery returns the columns of a script's result.
func (World) DescribeQuery(context.Context, string, []string, []plan.Schema) (plan.Schema, error) {
	return nil, errNoEngine
}
