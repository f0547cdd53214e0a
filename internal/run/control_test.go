package run

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"millrace/internal/compile"
	"millrace/internal/plan"
	"millrace/internal/run/journal"
	"millrace/model"
)

func (f folder) design(text string) *plan.Plan {
	f.Helper()
	f.put("s.etl.yaml", text)
	result := compile.Scenario(f.Context(), model.Parse(f.path("s.etl.yaml"), []byte(text)), compile.Options{Sources: World{}})
	if result.Errors() > 0 {
		f.Fatalf("%+v", result.Diagnostics)
	}
	return result.Plan
}

func (f folder) resumable() Options { return Options{Scenario: f.path("s.etl.yaml")} }

// forked runs a process for each target side by side. Each appends the rows 1 and 2.
func forked(targets ...string) string {
	var stores, processes, steps, ids string
	for i, target := range targets {
		stores += fmt.Sprintf("  t%d: {%s, columns: {n: int}}\n", i, target)
		processes += fmt.Sprintf("  p%[1]d: {tasks: {r%[1]d: {kind: input, store: two}, w%[1]d: {kind: output, from: r%[1]d, store: t%[1]d}}}\n", i)
		steps += fmt.Sprintf("  s%[1]d: {kind: run, process: p%[1]d, next: meet}\n", i)
		ids += fmt.Sprintf("s%d, ", i)
	}
	return "millrace: 1\nconnections: {dw: {driver: duckdb, path: out/dw.duckdb}, lite: {driver: sqlite, path: out/lite.sqlite}}\n" +
		"stores:\n  two: {columns: {n: int}, rows: [[1], [2]]}\n" + stores + "processes:\n" + processes +
		"control:\n  begin: {kind: start, next: fork}\n  fork: {kind: and, next: [" + ids + "]}\n" + steps + "  meet: {kind: and, next: done}\n  done: {kind: end}\n"
}

// meeting is a gate that lets no process commit until n have their transactions open.
func meeting(n int, then func(*Pending) error) func(context.Context, *Pending) error {
	var all sync.WaitGroup
	all.Add(n)
	return func(_ context.Context, pending *Pending) error {
		all.Done()
		met := make(chan struct{})
		go func() { all.Wait(); close(met) }()
		select {
		case <-met:
			return then(pending)
		case <-time.After(time.Minute):
			return fmt.Errorf("%s is alone", pending.Process.ID)
		}
	}
}

func TestBranchesOverlapInOneNewDuckDBFile(t *testing.T) {
	f := newFolder(t)
	p := f.design(forked("connection: dw, table: a", "connection: dw, table: b", "file: out/c.csv"))
	options := f.resumable()
	options.Gate = meeting(3, func(*Pending) error { return nil })
	f.must(Run(t.Context(), p, options).Err)
	f.equal(f.sql("out/dw.duckdb", "SELECT table_name, estimated_size FROM duckdb_tables() ORDER BY 1"), "a,2 b,2")
	f.equal(f.listing(), "out out/c.csv out/dw.duckdb s.etl.yaml")
}

func TestAPanicLosesOnlyItsOwnBranch(t *testing.T) {
	f := newFolder(t)
	p := f.design(forked("connection: dw, table: a", "connection: dw, table: b"))
	report := Run(t.Context(), p, Options{Gate: meeting(2, func(pending *Pending) error {
		if pending.Process.ID == "p0" {
			panic("out of range")
		}
		return nil
	})})
	f.says(report.Err, "a fault in Millrace", "out of range")
	f.equal(f.sql("out/dw.duckdb", "SELECT table_name, estimated_size FROM duckdb_tables()"), "b,2")
}

func TestBranchesThatAllFailLeaveNoFile(t *testing.T) {
	f := newFolder(t)
	p := f.design(forked("connection: dw, table: a", "connection: dw, table: b"))
	f.says(Run(t.Context(), p, Options{Gate: meeting(2, func(*Pending) error { return errors.New("refused") })}).Err, "refused")
	f.equal(f.listing(), "s.etl.yaml")
}

func TestBranchesQueueForWhatTheyCannotShare(t *testing.T) {
	defer func(patience time.Duration) { journal.Patience = patience }(journal.Patience)
	journal.Patience = 0 // so that any meeting at a lock is an error
	f := newFolder(t)
	p := f.design(forked("file: out/same.csv", "file: out/same.csv", "connection: dw, table: same", "connection: dw, table: same",
		"connection: lite, table: a", "connection: lite, table: b", "connection: dw, table: fresh.a", "connection: dw, table: fresh.b"))
	options := f.resumable()
	options.Gate = func(context.Context, *Pending) error { time.Sleep(20 * time.Millisecond); return nil }
	f.must(Run(t.Context(), p, options).Err)
	for store, want := range map[string]string{"t0": "1 1 2 2", "t2": "1 1 2 2", "t4": "1 2", "t5": "1 2", "t6": "1 2", "t7": "1 2"} {
		f.equal(bag(f.rowsOf(p, store)), want)
	}
}

func TestNoMoreStepsWorkThanAreAllowed(t *testing.T) {
	f := newFolder(t)
	p := f.design(forked("file: a.csv", "file: b.csv", "file: c.csv", "file: d.csv", "file: e.csv"))
	working, most := 0, 0
	f.must(Run(t.Context(), p, Options{Parallel: 2, Observe: func(e Event) {
		if e.Step.Process != nil {
			working += map[EventKind]int{Started: 1, Ended: -1}[e.Kind]
			most = max(most, working)
		}
	}}).Err)
	if most > 2 {
		t.Fatalf("%d steps worked at once", most)
	}
}

const lateFile = `millrace: 1
stores:
  late: {file: late.csv, columns: {n: int}}
  copy: {file: copy.csv}
processes:
  p: {tasks: {read: {kind: input, store: late}, write: {kind: output, from: read, store: copy}}}
control:
  begin: {kind: start, next: load}
  load: {kind: run, process: p, SETTINGS, next: done}
  done: {kind: end}
`

func TestARetrySeesWhatHasArrivedSince(t *testing.T) {
	f := newFolder(t)
	var events []string
	f.must(Run(t.Context(), f.design(strings.Replace(lateFile, "SETTINGS", "retries: 5", 1)), Options{Observe: func(e Event) {
		if e.Step.ID == "load" {
			events = append(events, fmt.Sprint(e.Kind, e.Attempt, e.Err != nil))
		}
		if e.Kind == Retrying && e.Attempt == 2 {
			f.put("late.csv", "n\n7\n")
		}
	}}).Err)
	f.equal(strings.Join(events, "; "), "0 1 false; 1 1 true; 1 2 true; 2 3 false")
	f.equal(f.get("copy.csv"), "n\n7\n")
}

func TestATimeoutAbortsAndAStopCancels(t *testing.T) {
	f := newFolder(t)
	f.put("late.csv", "n\n7\n")
	stall := func(ctx context.Context, _ *Pending) error { <-ctx.Done(); return nil }
	report := Run(t.Context(), f.design(strings.Replace(lateFile, "SETTINGS", "timeout: 50ms, retries: 1", 1)), Options{Gate: stall})
	f.says(report.Err, "step load", "timeout of 50ms")
	f.equal(fmt.Sprint(report.Status, " ", report.Steps[1].Attempt), "aborted 2")

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	report = Run(ctx, f.design(strings.Replace(lateFile, "SETTINGS", "retries: 9, retry_after: 1h", 1)), Options{
		Gate: func(context.Context, *Pending) error { return errors.New("not yet") },
		Observe: func(e Event) {
			if e.Kind == Retrying {
				stop()
			}
		},
	})
	f.equal(string(report.Status), "cancelled")
	f.equal(f.listing(), "late.csv s.etl.yaml")
}
