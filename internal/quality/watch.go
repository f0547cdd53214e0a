package quality

import (
	"context"
	"errors"
	"slices"
	"strings"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/history"
)

// In the history, a figure that was taken during a run has as its Process either atStart, or all that had changed
// the factor's stores since the figure before it: processes by id, other steps by path.
const (
	atStart    = "(start)"
	together   = " + "
	stepPrefix = "control/"
)

// Watch measures the factors round the steps of one run. A data factor is measured before the first step that writes
// its stores, and again only when another such step takes over, so one with a single writer costs two queries.
type Watch struct {
	ctx     context.Context
	meter   meter
	working int
	trails  map[*plan.Factor]*trail
}

type trail struct {
	taken   []history.Factor
	writers []string // since the last figure
}

// NewWatch starts to watch a run of a plan.
func NewWatch(ctx context.Context, p *plan.Plan) *Watch {
	return &Watch{ctx: ctx, meter: meter{plan: p}, trails: map[*plan.Factor]*trail{}}
}

// Observe is to be told of each event of the run.
func (w *Watch) Observe(event run.Event) {
	step := event.Step
	if step.Kind == plan.StartStep && step.Level != nil && step.Level.Parent == nil && len(w.trails) == 0 {
		w.begin()
	}
	if event.Kind == run.Retrying || !slices.Contains([]plan.StepKind{plan.RunStep, plan.SQLStep, plan.MoveStep, plan.MessageStep}, step.Kind) {
		return
	}
	writer := stepPrefix + step.Path
	if step.Process != nil {
		writer = step.Process.ID
	}
	for f, t := range w.trails {
		switch known := slices.Contains(t.writers, writer); {
		case !changes(step, f):
		case event.Kind == run.Ended && !known && !event.Restored && (event.Status == run.Committed || event.Partly):
			t.writers = append(t.writers, writer)
		// While another step works, the stores may be locked or about to change.
		case event.Kind == run.Started && w.working == 0 && (len(t.writers) > 1 || len(t.writers) == 1 && !known):
			t.take(w.meter.read(w.ctx, f, nil))
		}
	}
	if event.Kind == run.Started {
		w.working++
	} else {
		w.working--
	}
}

func (w *Watch) begin() {
	for _, f := range w.meter.plan.Factors() {
		if f.Aspect == plan.OfData && slices.ContainsFunc(w.meter.plan.Flow().All(), func(step *plan.Step) bool { return changes(step, f) }) {
			w.trails[f] = &trail{writers: []string{atStart}}
			w.trails[f].take(w.meter.read(w.ctx, f, nil))
		}
	}
}

func changes(step *plan.Step, f *plan.Factor) bool {
	return step.Process != nil && f.IsChangedBy(step.Process) ||
		slices.ContainsFunc(step.Writes, func(written *plan.Store) bool { return slices.ContainsFunc(f.Stores, written.SameData) })
}

func (t *trail) take(reading history.Factor) {
	reading.Process = strings.Join(t.writers, together)
	t.taken, t.writers = append(t.taken, reading), nil
}

// Finish measures every factor after the run, and returns those figures with the ones taken on the way.
func (w *Watch) Finish(ctx context.Context, report *run.Report) (readings []history.Factor) {
	for _, f := range w.meter.plan.Factors() {
		last := w.meter.read(ctx, f, report)
		if t := w.trails[f]; t != nil {
			if len(t.writers) > 0 {
				t.take(last)
			}
			readings = append(readings, t.taken...)
		}
		for _, o := range report.Steps {
			if abort, ok := errors.AsType[*plan.Abort](o.Err); ok && o.Step.Process != nil && abort.Factor() == f.Key() {
				last.Note = "it aborted " + o.Step.Process.Name() + ": " + abort.Cause
			}
		}
		readings = append(readings, last)
	}
	return readings
}
