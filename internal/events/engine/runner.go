package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"millrace/internal/eval"
	"millrace/internal/event"
	"millrace/internal/plan"
	"millrace/internal/run"
)

// runner runs one ETLet on the caches of its lane.
type runner struct {
	lane       *lane
	etlet      *plan.ETLet
	evaluators []*plan.Evaluator
	machine    *eval.Machine

	event *event.Event
	runs  uint64
}

func (l *lane) newRunner(etlet *plan.ETLet, evaluators []*plan.Evaluator) (*runner, error) {
	r := &runner{lane: l, etlet: etlet, evaluators: evaluators}
	var fault, err error
	r.machine, err = eval.NewMachine(etlet.Process, run.World{}, func(scan *plan.Scan) eval.Table {
		if scan.Mark != nil {
			fault = errors.New("it reads only the new rows of " + scan.Store.ID + ", and the container keeps no watermarks; filter the rows instead")
		}
		if scan.Store.Event {
			reader, err := event.NewReader(scan.Store)
			fault = errors.Join(fault, err)
			return &eventTable{runner: r, scan: scan, reader: reader}
		}
		if l.tableOf(scan.Store) == nil {
			l.tables = append(l.tables, &table{store: scan.Store})
		}
		return l.tableOf(scan.Store).view(scan)
	})
	return r, errors.Join(err, fault)
}

// run evaluates the ETLet, and unless it fails, writes to the caches and the pending changes. Its error is the context's.
func (r *runner) run(ctx context.Context, d *Delivery) (Step, error) {
	start := time.Now()
	r.event = d.Event
	r.runs++
	step := Step{ETLet: r.etlet, Outcome: plan.Success, Position: d.Position}
	verdicts, err := r.evaluate(ctx)
	if err == nil && len(r.etlet.Process.Limit) > 0 {
		err = r.etlet.Process.Limit.Check(time.Since(start))
	}
	switch {
	case err == nil:
		step.Verdicts = verdicts
		r.write()
	case ctx.Err() != nil:
		return step, ctx.Err()
	default:
		step.Outcome, step.Reason = plan.Failure, err.Error()
	}
	step.Took = time.Since(start)
	return step, nil
}

func (r *runner) evaluate(ctx context.Context) (verdicts []Verdict, err error) {
	if err := r.machine.Run(ctx); err != nil {
		return nil, err
	}
	for _, w := range r.etlet.Process.Writes {
		if t := r.lane.tableOf(w.Store); t != nil && w.IsKeyed() {
			if err := t.check(w.Task); err != nil {
				return nil, err
			}
		}
	}
	for _, evaluator := range r.evaluators {
		verdict := Verdict{Evaluator: evaluator, Rows: copyRows(r.machine.Rows(evaluator.Over.Op), len(evaluator.Over.Op.Schema()))}
		if verdict.Results, err = event.Evaluate(evaluator, verdict.Rows); err != nil {
			return nil, err
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts, nil
}

// write takes the rows of all the writes before it applies any, since a process reads the stores as they were before it.
func (r *runner) write() {
	writes := r.etlet.Process.Writes
	rows := make([][]plan.Row, 0, 4)
	for _, w := range writes {
		rows = append(rows, copyRows(eval.Sorted(r.machine.Rows(w.In), w.Order), len(w.Columns)))
	}
	for i, w := range writes {
		if t := r.lane.tableOf(w.Store); t != nil {
			t.apply(w, rows[i])
		}
		r.lane.pending.add(w, rows[i])
	}
}

func copyRows(rows []plan.Row, width int) []plan.Row {
	copies := make([]plan.Row, len(rows))
	for i, row := range rows {
		copies[i] = slices.Clone(row[:width])
	}
	return copies
}

// eventTable is the records of the event at hand.
type eventTable struct {
	runner *runner
	scan   *plan.Scan
	reader *event.Reader
	rows   []plan.Row
}

func (t *eventTable) Version() uint64 { return t.runner.runs }
func (t *eventTable) All() []plan.Row { return t.rows }

func (t *eventTable) Check(task *plan.Task) error {
	records := t.reader.Records(t.runner.event, t.scan.Columns)
	t.rows = t.rows[:0]
	for i := range records {
		row, abort := eval.Scanned(task, t.scan, &records[i], i)
		if abort != nil {
			return abort
		}
		t.rows = append(t.rows, row)
	}
	return nil
}
