// Package eval computes a plan over rows in memory. It is the plain statement of what each operator
// and each write means, against which the engines are tested. It never writes to a store.
package eval

import (
	"context"
	"errors"
	"fmt"

	"millrace/internal/plan"
)

// World is what lies outside the plan.
type World interface {
	// Read returns some columns of all the records of a store. A target that does not exist has none.
	Read(ctx context.Context, store *plan.Store, columns []int) ([]plan.Record, error)
	// Query runs a SELECT that did not lower.
	Query(ctx context.Context, op *plan.SQL, inputs [][]plan.Row) ([]plan.Row, error)
}

// Sampler is a World that can read the start of a store without the rest.
type Sampler interface {
	ReadFirst(ctx context.Context, store *plan.Store, columns []int, limit int) ([]plan.Record, error)
}

// Splitter is a World that knows the files of a pattern.
type Splitter interface {
	// Split returns a store for each file of a store's pattern, if any of the paths in Stores.Files matches it.
	Split(store *plan.Store, simulated map[string]bool) (parts []*plan.Store, touched bool)
}

// Result is what a plan would leave behind.
type Result struct {
	// Targets holds every target by id, as the processes that committed left it.
	Targets map[string]plan.Table
	// Rows counts, by task and port, the rows of each exit in the processes that committed.
	// An output's main port counts the rows that it was given.
	Rows map[string]map[string]int64
	// Committed is the number of processes that ran to their end.
	Committed int
	// Abort is why the next one did not, or nil.
	Abort *plan.Abort
}

// Run evaluates the processes in order until one aborts. An abort is part of the result, not an error.
func Run(ctx context.Context, p *plan.Plan, world World) (*Result, error) {
	result := &Result{Targets: map[string]plan.Table{}, Rows: map[string]map[string]int64{}}
	stores := NewStores(world)
	for _, process := range p.Processes {
		after, err := runProcess(ctx, process, stores, result.Rows)
		if errors.As(err, &result.Abort) {
			break
		}
		if err != nil {
			return nil, err
		}
		stores = after
		result.Committed++
	}
	for _, store := range p.Stores {
		if !store.Target {
			continue
		}
		table, err := stores.Table(ctx, store)
		if err != nil {
			return nil, err
		}
		result.Targets[store.ID] = table
	}
	return result, nil
}

func runProcess(ctx context.Context, process *plan.Process, stores *Stores, counts map[string]map[string]int64) (*Stores, error) {
	exits := map[*plan.Exit][]plan.Row{}
	pending := map[*plan.Write][]plan.Row{}
	for _, task := range process.WithGates() {
		circuit, err := runTask(ctx, task, stores, exits)
		if err != nil {
			return nil, err
		}
		for _, exit := range task.Exits {
			exits[exit] = circuit.Rows(exit.Op)
		}
		for _, write := range task.Writes {
			pending[write] = circuit.Rows(write.In)
		}
	}
	after, err := stores.Commit(ctx, process, pending)
	if err != nil {
		return nil, err
	}
	for _, task := range process.Tasks {
		ports := map[string]int64{}
		if len(task.Writes) > 0 && len(task.Inlets) > 0 {
			ports[plan.Main] = int64(len(exits[task.Inlets[0].From]))
		}
		for _, exit := range task.Exits {
			ports[exit.Port] = int64(len(exits[exit]))
		}
		counts[task.ID] = ports
	}
	return after, nil
}

func runTask(ctx context.Context, task *plan.Task, stores *Stores, exits map[*plan.Exit][]plan.Row) (*Circuit, error) {
	if task.Broken {
		return nil, fmt.Errorf("task %s has a fault", task.ID)
	}
	circuit, ops := NewCircuit(task, stores.world), task.Ops()
	for _, op := range ops {
		switch op := op.(type) {
		case *plan.Inlet:
			circuit.Feed(op, exits[op.From])
		case *plan.Scan:
			records, err := stores.Scan(ctx, op, 0)
			if err != nil {
				return nil, Blame(ctx, task, err)
			}
			rows := make([]plan.Row, len(records))
			for i := range records {
				var abort *plan.Abort
				if rows[i], abort = Scanned(task, op, &records[i], i); abort != nil {
					return nil, abort
				}
			}
			circuit.Feed(op, rows)
		}
	}
	return circuit, circuit.Compute(ctx, ops...)
}

// Blame turns a failure of the world into the abort of the task that met it, unless the work was cancelled.
func Blame(ctx context.Context, task *plan.Task, err error) error {
	var abort *plan.Abort
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &abort):
		return &plan.Abort{Task: task.ID, Cause: abort.Cause, Row: abort.Row}
	}
	return &plan.Abort{Task: task.ID, Cause: err.Error()}
}
