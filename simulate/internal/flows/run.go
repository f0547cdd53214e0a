package flows

import (
	"context"
	"errors"
	"slices"

	"millrace/internal/eval"
	"millrace/internal/event"
	"millrace/internal/plan"
)

// Run is how a move ended.
type Run struct {
	Move
	Failure *plan.Abort // nil on success
	// Results has, for each evaluator of an ETLet that succeeded, the result of each row.
	Results event.Results

	triggered []*plan.ETLet
	touched   footprint
}

// appendKey adds what the rest of a flow depends on.
func (r *Run) appendKey(key []byte) []byte {
	for _, etlet := range r.triggered {
		key = append(append(key, etlet.ID...), 1)
	}
	return append(key, 0)
}

// Try makes a move in memory. It also returns the stores that the run commits, or nil if it fails.
func (s *State) Try(ctx context.Context, move Move) (*Run, *eval.Stores, error) {
	run, stores := &Run{Move: move, touched: footprint{}}, s.Stores(move.Sample)
	exits, pending := map[*plan.Exit][]plan.Row{}, map[*plan.Write][]plan.Row{}
	var err error
	for _, task := range move.ETLet.Process.WithGates() {
		if err == nil {
			err = s.runTask(ctx, run, task, stores, exits, pending)
		}
	}
	if err == nil {
		run.Results, err = s.model.judge(move.ETLet, exits)
	}
	if err == nil {
		if stores, err = stores.Commit(ctx, move.ETLet.Process, pending); err != nil {
			for write := range pending { // any row of a target may be the one that cannot be read
				run.touched.add(s.model.dataOf(write.Store), reads, nil, nil)
			}
		}
	}
	if errors.As(err, &run.Failure) {
		return s.Failed(run, run.Failure), nil, nil
	}
	for write, rows := range pending {
		run.touched.addWrite(s.model.dataOf(write.Store), write, rows)
	}
	run.triggered = s.model.triggered(run)
	return run, stores, err
}

// Failed returns a run with an abort for its outcome.
func (s *State) Failed(run *Run, abort *plan.Abort) *Run {
	failed := &Run{Move: run.Move, Failure: abort, touched: run.touched}
	failed.triggered = s.model.triggered(failed)
	return failed
}

// Make returns the state after a move.
func (s *State) Make(ctx context.Context, move Move) (*State, *Run, error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	run, stores, err := s.Try(ctx, move)
	if err != nil {
		return nil, nil, err
	}
	after, err := s.After(ctx, run, stores)
	return after, run, err
}

func (s *State) runTask(ctx context.Context, run *Run, task *plan.Task, stores *eval.Stores, exits map[*plan.Exit][]plan.Row, pending map[*plan.Write][]plan.Row) error {
	if task.Broken {
		return &plan.Abort{Task: task.ID, Cause: "this task has a fault to mend before rows can pass it"}
	}
	circuit, ops := eval.NewCircuit(task, stores.World()), task.Ops()
	var err error
	for _, op := range ops {
		if inlet, ok := op.(*plan.Inlet); ok {
			circuit.Feed(op, exits[inlet.From])
		} else if scan, ok := op.(*plan.Scan); ok && err == nil {
			err = feed(ctx, circuit, task, scan, stores)
		}
	}
	if err == nil {
		err = circuit.Compute(ctx, ops...)
	}
	for _, op := range ops {
		if scan, ok := op.(*plan.Scan); ok && s.tables[scan.Store.ID] != nil {
			run.touched.addRead(s.model.dataOf(scan.Store), task, scan, circuit, err == nil)
		}
	}
	if err != nil {
		return err
	}
	for _, exit := range task.Exits {
		exits[exit] = slices.Clip(circuit.Rows(exit.Op))
	}
	for _, write := range task.Writes {
		pending[write] = circuit.Rows(write.In)
	}
	return nil
}

func feed(ctx context.Context, circuit *eval.Circuit, task *plan.Task, scan *plan.Scan, stores *eval.Stores) error {
	records, err := stores.Scan(ctx, scan, 0)
	if err != nil {
		return eval.Blame(ctx, task, err)
	}
	rows := make([]plan.Row, len(records))
	for i := range records {
		var abort *plan.Abort
		if rows[i], abort = eval.Scanned(task, scan, &records[i], i); abort != nil {
			return abort
		}
	}
	circuit.Feed(scan, rows)
	return nil
}
