// Package experiment times designs: the graphs by which El Akkaoui, Vaisman and Zimányi relate design measures to
// throughput (Conduct), and a user's own variants (Race). All that it writes is scratch, and is removed.
package experiment

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"millrace/internal/compile"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/spark"
	"millrace/model"
)

// Settings say how designs are timed.
type Settings struct {
	// Run gives the engine, its server, master or session, and its limits. Its other fields are not used.
	Run run.Options
	// Warmups are rounds that are not timed. Repeats are those that are; at least 2, or there is no telling the noise.
	Warmups, Repeats int
	// Progress, if not nil, is called before each run.
	Progress func(Progress)
}

const mostRepeats = 1000

// Check refuses settings by which nothing could be told.
func (s Settings) Check() error {
	switch {
	case s.Repeats < 2 || s.Repeats > mostRepeats:
		return fmt.Errorf("the repeats cannot be %d; give from 2, the fewest that show the noise, to %d", s.Repeats, mostRepeats)
	case s.Warmups < 0 || s.Warmups > mostRepeats:
		return fmt.Errorf("the warm-ups cannot be %d; give from 0 to %d", s.Warmups, mostRepeats)
	}
	return nil
}

// options leaves out whatever would keep a ledger or tell an observer.
func (s Settings) options() run.Options {
	return run.Options{Engine: s.Run.Engine, Server: s.Run.Server, Master: s.Run.Master, MemoryLimit: s.Run.MemoryLimit, Parallel: s.Run.Parallel, Spark: s.Run.Spark}
}

// keepSpark has all runs of a plan share one start of Spark, which would otherwise be most of what is timed.
func (s Settings) keepSpark(p *plan.Plan) (kept Settings, stop func()) {
	if s.Run.Engine != plan.OnSpark || s.Run.Spark != nil {
		return s, func() {}
	}
	s.Run.Spark = spark.NewSession(s.Run.Settings(p))
	return s, s.Run.Spark.Close
}

// time runs a plan, and does not charge it with the garbage of the one before.
func (s Settings) time(ctx context.Context, p *plan.Plan) (*run.Report, error) {
	runtime.GC()
	report := run.Run(ctx, p, s.options())
	return report, report.Err
}

func secondsOf(report *run.Report) float64 { return report.End.Sub(report.Start).Seconds() }

// ErrCancelled ends work whose context was cancelled.
var ErrCancelled = errors.New("cancelled")

func orCancelled(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return ErrCancelled
	}
	return err
}

// sound compiles a scenario, and makes its first fault an error.
func sound(ctx context.Context, scenario *model.Scenario, params map[string]string) (*plan.Plan, error) {
	result := compile.Scenario(ctx, scenario, compile.Options{Params: params, Sources: run.World{}})
	for _, d := range result.Diagnostics {
		switch {
		case d.Severity != model.Error:
		case d.Task != "":
			return nil, fmt.Errorf("%s: %s", d.Task, d.Message)
		default:
			return nil, errors.New(d.Message)
		}
	}
	return result.Plan, ctx.Err()
}

// Progress is how far the runs have come.
type Progress struct {
	Done, Total int // runs
	Doing       string
	Left        time.Duration // 0 until it can be told
}

// Fraction is the share of the runs that are done.
func (p Progress) Fraction() float64 { return float64(p.Done) / float64(max(p.Total, 1)) }

// String words the progress.
func (p Progress) String() string {
	text := fmt.Sprintf("run %d of %d", p.Done+1, p.Total)
	if p.Left >= time.Second {
		text += " · about " + p.Left.Round(time.Second).String() + " left"
	}
	return text + " · " + p.Doing
}

// pacer reports progress. It expects the runs to come to be like those so far, which shuffling makes true.
type pacer struct {
	tell        func(Progress)
	done, total int
	since       time.Time
	doneThen    int
}

// restart forgets the pace, when the runs to come are of another sort.
func (p *pacer) restart() { p.since, p.doneThen = time.Now(), p.done }

func (p *pacer) begin(doing string) {
	progress := Progress{Done: p.done, Total: p.total, Doing: doing}
	if seen := p.done - p.doneThen; seen > 0 && !p.since.IsZero() {
		progress.Left = time.Since(p.since) / time.Duration(seen) * time.Duration(p.total-p.done)
	}
	if p.done++; p.tell != nil {
		p.tell(progress)
	}
}
