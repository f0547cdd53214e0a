package history

import (
	"bufio"
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC).Local()

func after(seconds int) time.Time { return noon.Add(time.Duration(seconds) * time.Second) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func scenarioIn(t *testing.T) string { return filepath.Join(t.TempDir(), "a?b #1%.etl.yaml") }

func load(round string, from, to int, in, out int64) Step {
	return Step{Path: "years/work", Round: round, Name: "Load", Kind: "run", Process: "load", State: Committed, Started: after(from), Ended: after(to), Attempts: 1,
		Tasks: []Task{{ID: "keep", Name: "Keep", In: in, Out: out, Rejected: in - out, Exits: map[string]int64{"main": out, "rejected": in - out}}},
		Rows:  Rows{in, out, in - out}}
}

// sample is what testdata/format1.history.sqlite holds as its run 1.
func sample() *Detail {
	return &Detail{
		Run: Run{ID: 1, State: Aborted, Started: noon, Ended: after(9), Params: map[string]string{"y": "1997"}, Design: "d1", Engine: "duckdb",
			Error: "task put: no room", Task: "put", Rows: Rows{30, 25, 5}},
		Processes: map[string]string{"load": "p1", "store": "p2"},
		Steps: []Step{load("y=1997", 0, 2, 10, 9), load("y=1998", 2, 5, 20, 16),
			{Path: "tell", Name: "Tell", Kind: "message", State: Committed, Started: after(5), Ended: after(5), Attempts: 1,
				Message: &Message{Text: "Strays: 'é\"", Columns: []string{"id", "name"}, Rows: [][]*string{{new("7"), nil}}}},
			{Path: "store", Name: "Store", Kind: "run", Process: "store", State: Aborted, Started: after(5), Ended: after(9), Attempts: 2,
				Failures: []Failure{{after(6), "put", "task put: busy"}, {after(9), "put", "task put: no room"}}}},
		Factors: []Factor{{Run: 1, Goal: "clean", ID: "strays", Value: new(1.0)}, {Run: 1, Goal: "clean", ID: "age", Note: "no rows"}},
	}
}

func record(scenario string, d *Detail) (int64, error) {
	r := Begin(scenario, Design{d.Design, d.Processes}, Run{Started: d.Started, Params: d.Params})
	for n, step := range d.Steps {
		r.Step(n, Step{Path: step.Path, State: Running, Started: step.Started})
		r.Step(n, step)
	}
	id, err := r.End(d.Run)
	if err != nil {
		return id, err
	}
	return id, SaveFactors(scenario, id, d.Factors)
}

func expectSample(t *testing.T, scenario string) {
	t.Helper()
	got, want := must(must(Open(scenario)).Detail(1)), sample()
	if encode(got) != encode(want) || !reflect.DeepEqual(got.Factors, want.Factors) {
		t.Errorf("got  %s\nwant %s", encode(got), encode(want))
	}
}

func filesBeside(scenario string) int { return len(must(os.ReadDir(filepath.Dir(scenario)))) }

func TestARunComesBackAsItWasRecorded(t *testing.T) {
	scenario := scenarioIn(t)
	must(record(scenario, sample()))
	expectSample(t, scenario)
	if _, err := os.Stat(PathOf(scenario)); err != nil || filesBeside(scenario) != 1 {
		t.Errorf("%d files are left: %v", filesBeside(scenario), err)
	}
}

func TestAFileOfTheFirstFormatStillOpens(t *testing.T) {
	scenario := scenarioIn(t)
	if err := os.WriteFile(PathOf(scenario), must(os.ReadFile("testdata/format1.history.sqlite")), 0o666); err != nil {
		t.Fatal(err)
	}
	expectSample(t, scenario)
	if id := must(record(scenario, sample())); id != 2 {
		t.Errorf("the next run is %d", id)
	}
}

func TestAnOlderFileIsMigrated(t *testing.T) {
	scenario, today := scenarioIn(t), migrations
	must(record(scenario, sample()))
	migrations = append(migrations, "ALTER TABLE runs ADD COLUMN host TEXT")
	expectSample(t, scenario)
	expectSample(t, scenario) // adding the column twice would fail
	migrations = today
	if _, err := Open(scenario); err == nil || !strings.Contains(err.Error(), "newer Millrace") {
		t.Errorf("the migrated file gives %v", err)
	}
}

func TestReadingCreatesNothing(t *testing.T) {
	scenario := scenarioIn(t)
	log := must(Open(scenario))
	if len(must(log.Runs(0))) > 0 || must(log.Detail(0)) != nil || len(must(log.Trend(Subject{}, 0))) > 0 || must(log.Prune(0, time.Time{})) > 0 || filesBeside(scenario) > 0 {
		t.Error("something came of nothing")
	}
}

func execute(t *testing.T, scenario, statement string) *sql.DB {
	db := must(connect(PathOf(scenario), "rwc", "deferred", time.Second))
	t.Cleanup(func() { _ = db.Close() })
	must(db.Exec(statement))
	return db
}

func TestAFileThatCannotBeUsedIsLeftAlone(t *testing.T) {
	overwrite := func(scenario string, content []byte) { _ = os.WriteFile(PathOf(scenario), content, 0o666) }
	for why, spoil := range map[string]func(scenario string){
		"some other kind of file": func(s string) { overwrite(s, []byte("my notes")) },
		"another program's":       func(s string) { _ = execute(t, s, "CREATE TABLE runs (id)").Close() },
		"newer Millrace":          func(s string) { must(record(s, sample())); _ = execute(t, s, "PRAGMA user_version = 99").Close() },
		"is damaged": func(s string) {
			must(record(s, sample()))
			overwrite(s, must(os.ReadFile(PathOf(s)))[:5000])
		},
	} {
		scenario := scenarioIn(t)
		spoil(scenario)
		before := must(os.ReadFile(PathOf(scenario)))
		_, err := record(scenario, sample())
		if trouble, ok := errors.AsType[*Trouble](err); !ok || !trouble.Lasting || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: got %v", why, err)
		}
		if !bytes.Equal(before, must(os.ReadFile(PathOf(scenario)))) || filesBeside(scenario) != 1 {
			t.Errorf("%s: the folder changed", why)
		}
		aside := must(SetAside(scenario))
		if must(record(scenario, sample())) != 1 || !bytes.Equal(before, must(os.ReadFile(aside))) || must(SetAside(scenario)) == aside {
			t.Errorf("%s: setting it aside lost something", why)
		}
	}
}

func TestALockedFileIsCaughtUpWithOrGivenUp(t *testing.T) {
	scenario := scenarioIn(t)
	must(record(scenario, sample()))
	holder := execute(t, scenario, "BEGIN EXCLUSIVE")
	_, err := record(scenario, sample())
	if trouble, ok := errors.AsType[*Trouble](err); !ok || trouble.Lasting || !strings.Contains(err.Error(), "locked") {
		t.Errorf("got %v", err)
	}
	r := Begin(scenario, Design{}, Run{Started: noon})
	r.Step(0, load("", 0, 1, 4, 3))
	time.Sleep(3 * writersPatience)
	must(holder.Exec("ROLLBACK"))
	id := must(r.End(Run{State: Committed, Ended: after(1)}))
	if d := must(must(Open(scenario)).Detail(id)); id != 2 || len(d.Steps) != 1 || d.Written != 3 {
		t.Errorf("got %s", encode(d))
	}
}

const childVariable = "MILLRACE_TEST_RECORD"

func TestMain(m *testing.M) {
	if scenario := os.Getenv(childVariable); scenario != "" {
		r := Begin(scenario, Design{Hash: "d1"}, Run{Started: noon})
		r.Identify("first", "")
		r.Step(0, load("", 0, 1, 4, 3))
		r.Step(1, Step{Path: "slow", Process: "slow", State: Running, Started: after(1)})
		for d := (*Detail)(nil); d == nil || len(d.Steps) < 2; time.Sleep(pause) {
			d = must(must(Open(scenario)).Detail(0))
		}
		fmt.Println("written")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	os.Exit(m.Run())
}

func TestARunIsLiveUntilItsProgramIsKilled(t *testing.T) {
	scenario := scenarioIn(t)
	child := exec.CommandContext(t.Context(), must(os.Executable()))
	child.Env = append(os.Environ(), childVariable+"="+scenario)
	must(child.StdinPipe())
	out := must(child.StdoutPipe())
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	must(bufio.NewReader(out).ReadString('\n'))
	log := must(Open(scenario))
	expect := func(want State) {
		t.Helper()
		d := must(log.Detail(1))
		if point := must(log.Trend(Subject{Process: "slow"}, 0))[0]; d.State != want || d.Steps[0].State != Committed || d.Steps[1].State != want || point.State != want {
			t.Errorf("want %s, got %s and %s", want, encode(d), point.State)
		}
	}
	expect(Running)
	if must(log.Prune(0, time.Time{})) != 0 {
		t.Error("a run in progress was forgotten")
	}
	_ = child.Process.Kill()
	_ = child.Wait()
	expect(Interrupted)

	r := Begin(scenario, Design{}, Run{Started: after(60)})
	r.Identify("second", "first")
	must(r.End(Run{State: Committed, Ended: after(61)}))
	if expect(Interrupted); must(log.Detail(2)).Resumed != 1 || filesBeside(scenario) != 1 {
		t.Errorf("run 2 resumed %d, and %d files are left", must(log.Detail(2)).Resumed, filesBeside(scenario))
	}
}

func TestTrendsSumTheRoundsAndPruningKeepsTheLatest(t *testing.T) {
	scenario := scenarioIn(t)
	for day := range 4 {
		d := sample()
		d.Started = noon.AddDate(0, 0, day)
		must(record(scenario, d))
	}
	log := must(Open(scenario))
	for of, want := range map[Subject]Point{
		{Process: "load"}:  {State: Committed, Duration: 5 * time.Second, Design: "p1", Rows: Rows{30, 25, 5}},
		{Task: "keep"}:     {State: Committed, Duration: 5 * time.Second, Design: "p1", Rows: Rows{30, 25, 5}},
		{Process: "store"}: {State: Aborted, Duration: 4 * time.Second, Design: "p2"},
	} {
		points := must(log.Trend(of, 2))
		if want.Run, want.Started, want.Engine = 3, points[0].Started, "duckdb"; len(points) != 2 || points[0] != want {
			t.Errorf("%v: got %v", of, points)
		}
	}
	if must(log.Prune(1, noon.AddDate(0, 0, 1))) != 1 || must(log.Prune(2, time.Time{})) != 1 || len(must(log.Factors(0))) != 4 || must(log.Prune(0, time.Time{})) != 2 {
		t.Error("the wrong runs were forgotten")
	}
	var left int
	if err := execute(t, scenario, "SELECT 1").QueryRow("SELECT (SELECT count(*) FROM steps) + (SELECT count(*) FROM tasks)").Scan(&left); err != nil || left > 0 {
		t.Errorf("%d rows are left: %v", left, err)
	}
	if id := must(record(scenario, sample())); id != 5 {
		t.Errorf("the next run is %d", id)
	}
}

func TestAnyDamageGivesAnErrorOrARecord(t *testing.T) {
	scenario, whole := scenarioIn(t), must(os.ReadFile("testdata/format1.history.sqlite"))
	for at := 0; at < len(whole); at += 1021 {
		spoilt := bytes.Clone(whole)
		copy(spoilt[at:], bytes.Repeat([]byte{0xa5}, 40))
		_ = os.WriteFile(PathOf(scenario), spoilt, 0o666)
		_, err := (&Log{PathOf(scenario)}).Detail(0)
		if _, worded := errors.AsType[*Trouble](err); err != nil && !worded {
			t.Errorf("at %d: %v", at, err)
		}
	}
}
