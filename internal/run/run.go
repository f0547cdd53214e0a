// Package run carries out plans on the embedded DuckDB, against real files and databases.
package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"millrace/internal/plan"
	"millrace/internal/run/db"
	"millrace/internal/run/duck"
	"millrace/internal/run/journal"
)

// Run runs the processes in order until one does not commit.
func Run(ctx context.Context, p *plan.Plan, options Options) *Report {
	report := &Report{Status: Committed, Rows: map[string]map[string]int64{}, RowsIn: map[string]int64{}}
	for _, process := range p.Processes {
		for _, task := range process.Tasks {
			if task.Broken {
				report.Status, report.Err = Aborted, broken(task)
				return report
			}
		}
	}
	duck.SweepSpills()
	for _, process := range p.Processes {
		start := time.Now()
		t := &transaction{process: process, all: p.Processes, options: options, session: newSession(ctx, options.MemoryLimit)}
		counts, err := t.run()
		switch {
		case err == nil:
			report.count(process, counts)
		case ctx.Err() != nil && !t.committing:
			report.Status, report.Err = Cancelled, cancelled{process, ctx.Err()}
		default:
			report.Status, report.Err = Aborted, shorten(err, p.Dir)
		}
		partly := errors.Is(err, journal.ErrPartly) || errors.Is(err, db.ErrUnconfirmed)
		report.Processes = append(report.Processes, ProcessReport{ID: process.ID, Status: report.Status, Err: report.Err, Duration: time.Since(start), Partly: partly})
		if err != nil {
			break
		}
	}
	return report
}

func broken(task *plan.Task) error {
	return &plan.Abort{Task: task.ID, Cause: "it has a fault, or a task before it has"}
}

// cancelled is the context's error in plain words.
type cancelled struct {
	process *plan.Process
	cause   error
}

func (c cancelled) Error() string {
	return fmt.Sprintf("the run was stopped, and process %s changed nothing", c.process.ID)
}

func (c cancelled) Unwrap() error { return c.cause }

func (r *Report) count(process *plan.Process, rows map[plan.Op]int64) {
	for _, task := range process.Tasks {
		ports, in := map[string]int64{}, int64(0)
		for _, op := range task.Ops() {
			_, isInlet := op.(*plan.Inlet)
			if _, isScan := op.(*plan.Scan); isScan && len(task.Inlets) == 0 || isInlet {
				in += rows[op]
			}
		}
		if len(task.Writes) > 0 && len(task.Inlets) > 0 {
			ports[plan.Main] = rows[task.Inlets[0].From.Op]
		}
		for _, exit := range task.Exits {
			ports[exit.Port] = rows[exit.Op]
		}
		r.Rows[task.ID], r.RowsIn[task.ID] = ports, in
	}
}

// blame makes an error the abort of the task that met it.
func blame(task *plan.Task, err error) error {
	if _, isAbort := errors.AsType[*plan.Abort](err); err == nil || isAbort || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if bad, ok := errors.AsType[*duck.BadRecord](err); ok {
		return bad.Abort(task)
	}
	return &plan.Abort{Task: task.ID, Cause: err.Error()}
}
