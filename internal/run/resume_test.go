package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"millrace/internal/plan"
	"millrace/internal/run/db/dbtest"
	"millrace/internal/run/journal"
)

// killVariable has the child die at a point of a commit, as "POINT N" for the Nth time that it is reached.
const killVariable = "MILLRACE_TEST_KILL"

func dyingAt(moment, scenario string) Options {
	point, nth, _ := strings.Cut(moment, " ")
	var reached atomic.Int64
	atPoint = func(name string) {
		if name == point && strconv.FormatInt(reached.Add(1), 10) == nth {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			time.Sleep(time.Minute)
		}
	}
	return Options{Scenario: scenario}
}

// Every step of this refresh appends, so a step that is repeated or skipped shows in the rows.
const wholeRefresh = `millrace: 1
connections: {dw: {driver: duckdb, path: dw.duckdb}, lite: {driver: sqlite, path: lite.sqlite}}
stores:
  two: {columns: {n: int}, rows: [[1], [2]]}
  arrival: {file: "${f}", columns: {n: int}}
  dim_a: {connection: dw, table: dim_a}
  dim_b: {connection: dw, table: dim_b}
  dim_c: {connection: lite, table: dim_c}
  facts: {connection: dw, table: facts}
  seen: {file: seen.csv}
  summary: {file: summary.csv}
processes:
  a: {tasks: {ra: {kind: input, store: two}, wa: {kind: output, from: ra, store: dim_a}}}
  b: {tasks: {rb: {kind: input, store: two}, wb: {kind: output, from: rb, store: dim_b}}}
  c: {tasks: {rc: {kind: input, store: two}, wc: {kind: output, from: rc, store: dim_c}}}
  fact:
    tasks:
      rf: {kind: input, store: arrival}
      wf: {kind: output, from: rf, store: facts}
      ws: {kind: output, from: rf, store: seen}
  sum: {tasks: {rs: {kind: input, store: two}, wt: {kind: output, from: rs, store: summary}}}
control:
  begin: {kind: start, next: fork}
  fork: {kind: and, next: [a, b, c]}
  a: {kind: run, process: a, next: meet}
  b: {kind: run, process: b, next: meet}
  c: {kind: run, process: c, next: meet}
  meet: {kind: and, next: each}
  each:
    kind: subprocess
    for: {param: f, files: inbox/*.csv}
    next: pick
    control:
      first: {kind: start, next: load}
      load: {kind: run, process: fact, next: keep}
      keep: {kind: move, file: "${f}", to: archive/, next: last}
      last: {kind: end}
  pick: {kind: xor, next: [{to: sum, when: "rows('ra') = 2 AND rows('rf') = 1"}, {to: done}]}
  sum: {kind: run, process: sum, next: raise}
  raise: {kind: sql, connection: dw, sql: "UPDATE facts SET n = n + 100", next: done}
  done: {kind: end}
`

func (f folder) refresh() *plan.Plan {
	f.put("inbox/1.csv", "n\n10\n11\n")
	f.put("inbox/2.csv", "n\n20\n")
	return f.design(wholeRefresh)
}

func (f folder) isRefreshed(p *plan.Plan) {
	f.Helper()
	for store, want := range map[string]string{"dim_a": "1 2", "dim_b": "1 2", "dim_c": "1 2", "facts": "110 111 120", "seen": "10 11 20", "summary": "1 2"} {
		f.equal(store+": "+bag(f.rowsOf(p, store)), store+": "+want)
	}
	f.equal(f.sql("dw.duckdb", "SELECT table_name FROM duckdb_tables() ORDER BY 1"), "dim_a dim_b facts")
	f.equal(f.listing(), "archive archive/1.csv archive/2.csv dw.duckdb inbox lite.sqlite s.etl.yaml seen.csv summary.csv")
}

func (f folder) resume(p *plan.Plan) *Report {
	options := f.resumable()
	options.Resume = true
	return Run(f.Context(), p, options)
}

// dieAt runs the folder's scenario in a child that dies at a moment.
func (f folder) dieAt(moment string) {
	f.Helper()
	self, err := os.Executable()
	f.must(err)
	child := exec.Command(self)
	child.Env = append(os.Environ(), childVariable+"="+f.path("s.etl.yaml"), killVariable+"="+moment, "TMPDIR="+f.TempDir())
	if output, err := child.CombinedOutput(); err == nil || len(output) > 0 {
		f.Fatalf("the child was not killed: %v %s", err, output)
	}
}

func TestAKilledRefreshResumesToTheSameRows(t *testing.T) {
	t.Parallel()
	for _, moment := range []string{
		"written 2", "committed 1", "prepared 4", "committed 4", "moved 1", "committed 5", "prepared 6", "renamed 1", "prepared 7", "committed 6", "closed 1",
	} {
		t.Run(moment, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			p := f.refresh()
			f.dieAt(moment)
			if report := f.resume(p); moment == "closed 1" {
				f.says(report.Err, "nothing to resume")
			} else {
				f.must(report.Err)
				f.equal(fmt.Sprint(report.Rows["ra"], report.Rows["wf"]), "map[main:2] map[main:3]")
			}
			f.isRefreshed(p)
		})
	}
}

func TestAKilledRefreshResumesOnPostgreSQL(t *testing.T) {
	t.Parallel()
	for _, moment := range []string{"committed 1", "prepared 4", "committed 4", "prepared 7", "committed 6"} {
		t.Run(moment, func(t *testing.T) {
			t.Parallel()
			f, d := newFolder(t), dbtest.New(t, plan.Postgres)
			f.refresh()
			p := f.design(strings.Replace(wholeRefresh, "driver: duckdb, path: dw.duckdb", fmt.Sprintf("driver: postgres, url: %q", d.Connection.URL), 1))
			f.dieAt(moment)
			f.must(f.resume(p).Err)
			d.Expect("SELECT n FROM dim_a UNION ALL SELECT n FROM dim_b UNION ALL SELECT n FROM facts", "1", "2", "1", "2", "110", "111", "120")
			d.Expect("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", "dim_a", "dim_b", "facts")
			f.equal(f.get("seen.csv")+f.get("summary.csv"), "n\n10\n11\n20\nn\n1\n2\n")
			f.equal(f.listing(), "archive archive/1.csv archive/2.csv inbox lite.sqlite s.etl.yaml seen.csv summary.csv")
		})
	}
}

func failing(process string) func(context.Context, *Pending) error {
	return func(_ context.Context, pending *Pending) error {
		if pending.Process.ID == process {
			return errors.New("not today")
		}
		return nil
	}
}

func TestResumingBelievesTheMarkers(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	p, options := f.refresh(), f.resumable()
	options.Gate = failing("fact")
	f.says(Run(t.Context(), p, options).Err, "not today")
	f.must(os.Remove(f.path("lite.sqlite"))) // the ledger says that c committed, and its database does not

	renamed := f.design(strings.NewReplacer("[a, b, c]", "[z, b, c]", "a: {kind: run", "z: {kind: run").Replace(wholeRefresh))
	f.says(f.resume(renamed).Err, "the step a had committed")
	f.must(f.resume(p).Err)
	f.isRefreshed(p)
	f.says(f.resume(p).Err, "nothing to resume")
}

func TestAnAbortThatWasMadeUpForIsNotTriedAgain(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	text, _, _ := strings.Cut(forked("file: best.csv", "file: second.csv", "file: last.csv"), "control:")
	p := f.design(text + `control:
  begin: {kind: start, next: best}
  best: {kind: run, process: p0, next: last, abort: second}
  second: {kind: run, process: p1, next: last}
  last: {kind: run, process: p2, next: done}
  done: {kind: end}
`)
	options := f.resumable()
	options.Gate = func(ctx context.Context, pending *Pending) error {
		return errors.Join(failing("p0")(ctx, pending), failing("p2")(ctx, pending))
	}
	f.says(Run(t.Context(), p, options).Err, "not today")
	f.must(f.resume(p).Err)
	f.equal(f.listing(), "last.csv s.etl.yaml second.csv")
	f.equal(f.get("second.csv"), "n\n1\n2\n")
}

func TestASecondRunOfAScenarioIsRefused(t *testing.T) {
	defer func(patience time.Duration) { journal.Patience = patience }(journal.Patience)
	journal.Patience = 0
	f := newFolder(t)
	f.put("late.csv", "n\n7\n")
	p, options := f.design(strings.Replace(lateFile, "SETTINGS, ", "", 1)), f.resumable()
	var second *Report
	options.Gate = func(context.Context, *Pending) error { second = f.resume(p); return nil }
	f.must(Run(t.Context(), p, options).Err)
	f.says(second.Err, "s.etl.yaml is in use by another run")
	f.equal(f.get("copy.csv"), "n\n7\n")
}
