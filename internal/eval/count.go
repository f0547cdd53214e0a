package eval

import (
	"context"

	"millrace/internal/plan"
)

// Count puts in counts, by task and port, the rows of each exit of a process that commits on these stores.
func Count(ctx context.Context, process *plan.Process, stores *Stores, counts map[string]map[string]int64) error {
	_, err := runProcess(ctx, process, stores, counts)
	return err
}
