package run

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"millrace/internal/compile"
	"millrace/internal/plan"
	"millrace/internal/run/db/dbtest"
	"millrace/internal/run/journal"
	"millrace/model"
)

// childVariable names the scenario that the test binary runs in place of its tests.
const childVariable = "MILLRACE_TEST_SCENARIO"

// impatientVariable has the child give up on a lock at once.
const impatientVariable = "MILLRACE_TEST_IMPATIENT"

// beforeChildRun lets a test of one system restrict its child.
var beforeChildRun = func() {}

func runAsChild(path string) error {
	s, err := model.Open(path)
	if err != nil {
		return err
	}
	if journal.Patience = time.Hour; os.Getenv(impatientVariable) != "" {
		journal.Patience = 0
	}
	beforeChildRun()
	var options Options
	if moment := os.Getenv(killVariable); moment != "" {
		options = dyingAt(moment, path)
	}
	return Run(context.Background(), compile.Scenario(context.Background(), s, compile.Options{Sources: World{}}).Plan, options).Err
}

func TestMain(m *testing.M) {
	if path := os.Getenv(childVariable); path == "" {
		m.Run()
		dbtest.Stop()
	} else if err := runAsChild(path); err != nil {
		fmt.Print(err)
		os.Exit(1)
	}
}

func (f folder) child(stores, tasks string) *exec.Cmd {
	f.put("s.etl.yaml", scenario(stores, tasks))
	self, err := os.Executable()
	f.must(err)
	command := exec.Command(self)
	command.Env = append(os.Environ(), childVariable+"="+f.path("s.etl.yaml"), "TMPDIR="+f.TempDir())
	return command
}

// A load that appends the same rows to two files and a table.
const (
	loadStores = `source: {file: in.csv, columns: {id: int, note: text}}
		plain: {file: out/plain.csv}
		packed: {file: out/deep/packed.parquet}
		table: {connection: dw, table: t}`
	loadTasks = `read: {kind: input, store: source}
		w1: {kind: output, from: read, store: plain}
		w2: {kind: output, from: read, store: table}
		w3: {kind: output, from: read, store: packed}`
)

func (f folder) putLoadInput(rows int) {
	f.putRows("in.csv", "id,note", rows, func(i int) string { return fmt.Sprintf("%d,the note of row number %d", i, i) })
}

// loadsIn returns how many whole loads each target holds.
func (f folder) loadsIn(p *plan.Plan, rows int) (loads [3]int) {
	f.Helper()
	for i, store := range []string{"plain", "table", "packed"} {
		found, sum := f.rowsOf(p, store), int64(0)
		for _, row := range found {
			sum += row[0].Int()
		}
		if loads[i] = len(found) / rows; len(found)%rows != 0 || sum != int64(loads[i]*rows*(rows+1)/2) {
			f.Fatalf("%s holds part of a load: %d rows", store, len(found))
		}
	}
	return loads
}

func TestAKilledLoadLeavesWholeTargets(t *testing.T) {
	const rows = 20_000
	f := newFolder(t)
	f.putLoadInput(rows)
	p := f.compile(loadStores, loadTasks)
	exists := func(name string) func() bool { return func() bool { return !isAbsent(f.path(name)) } }
	staged := func(folder, name string) func() bool {
		return func() bool {
			entries, _ := os.ReadDir(f.path(folder))
			return strings.Contains(fmt.Sprint(entries), "."+name+".millrace-new")
		}
	}
	logGrew := func() bool {
		info, err := os.Stat(f.path("out/dw.duckdb.wal"))
		return err == nil && info.Size() > 0
	}
	fileSize := func() int64 {
		info, _ := os.Stat(f.path("out/plain.csv"))
		if info == nil {
			return 0
		}
		return info.Size()
	}
	var sizeBefore int64
	// The run that recovers has the same targets, and then aborts.
	recovery := f.compile(strings.Replace(loadStores, "in.csv", "none.csv", 1), loadTasks)
	done := 0
	for round := range 2 { // with new targets, and then with old ones
		for _, moment := range []func() bool{
			exists("out"), staged("out", "dw.duckdb"), staged("out", "plain.csv"), staged("out/deep", "packed.parquet"),
			exists("out/.plain.csv.millrace-journal"), exists("out/deep/.packed.parquet.millrace-journal"), logGrew,
			func() bool { return fileSize() != sizeBefore },
		} {
			sizeBefore = fileSize()
			f.killAt(f.child(loadStores, loadTasks), moment)
			for _, loads := range f.loadsIn(p, rows) {
				if loads != done && loads != done+1 {
					t.Fatalf("after %d loads and a kill, a target holds %d", done, loads)
				}
			}
			f.aborts(recovery, "none.csv")
			loads := f.loadsIn(p, rows)
			if done = loads[0]; loads != [3]int{done, done, done} || strings.Contains(f.listing(), "millrace-") {
				t.Fatalf("round %d: recovery left %v loads, and %s", round, loads, f.listing())
			}
		}
	}
	if done == 0 {
		t.Fatal("no kill came after the commit point")
	}
}

// killAt starts a child, and kills it as soon as a condition holds.
func (f folder) killAt(child *exec.Cmd, moment func() bool) {
	f.must(child.Start())
	ended := make(chan struct{})
	go func() {
		_ = child.Wait() // killed or not, the targets must be whole
		close(ended)
	}()
	for !moment() {
		select {
		case <-ended:
			return
		case <-time.After(100 * time.Microsecond):
		}
	}
	_ = child.Process.Kill()
	<-ended
}

func TestAFailedFirstRunLeavesNothing(t *testing.T) {
	f := newFolder(t)
	f.put("in.csv", "id,note\n1,a\n0,b\n")
	p := f.compile(loadStores+"\nlast: {connection: other, table: t}", loadTasks+`
		d: {kind: derive, from: read, set: {x: "div(1, id)"}}
		w4: {kind: output, from: d, store: last}`)
	f.aborts(p, "task d", "id = 0")
	f.equal(f.listing(), "in.csv")
}

func TestAFailureBetweenTwoDatabasesIsOwnedUp(t *testing.T) {
	f := newFolder(t)
	f.must(os.MkdirAll(f.path("out"), 0o777))
	lite, err := sql.Open("sqlite", f.path("out/lite.sqlite"))
	f.must(err)
	_, err = lite.Exec("CREATE TABLE parent (id INTEGER PRIMARY KEY); CREATE TABLE t (id INTEGER REFERENCES parent DEFERRABLE INITIALLY DEFERRED)")
	f.must(errors.Join(err, lite.Close()))
	const stores = "source: {columns: {id: int}, rows: [[1]]}\ntarget: {connection: lite, table: t}\nfirst: {connection: dw, table: t}"
	for partly, tasks := range map[bool]string{false: copyTasks, true: "r: {kind: input, store: source}\nearly: {kind: output, from: r, store: first}\n" + copyTasks} {
		report := Run(t.Context(), f.compile(stores, tasks), Options{})
		f.says(report.Err, "cannot commit to the connection lite")
		f.equal(fmt.Sprint(report.Processes[0].Partly), fmt.Sprint(partly))
	}
}

func TestACancelledRunChangesNothing(t *testing.T) {
	f := newFolder(t)
	f.putLoadInput(10)
	f.commits(f.compile(loadStores, loadTasks))
	before := f.listing()
	// The join would give 90 billion rows.
	f.putLoadInput(many)
	p := f.compile(loadStores, loadTasks+`
		all: {kind: join, type: cross, from: read, with: read, take: {other: id}}`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report := Run(ctx, p, Options{Progress: func(progress Progress) {
		if progress.Rows == many {
			cancel()
		}
	}})
	if report.Status != Cancelled || report.Processes[0].Status != Cancelled || !errors.Is(report.Err, context.Canceled) {
		t.Fatalf("%+v", report)
	}
	f.equal(fmt.Sprint(f.loadsIn(p, 10), f.listing()), fmt.Sprint([3]int{1, 1, 1}, before))
}

func TestRunsOnOneTargetTakeTurns(t *testing.T) {
	defer func(patience time.Duration) { journal.Patience = patience }(journal.Patience)
	journal.Patience = time.Hour
	for _, target := range []string{"file: out/t.csv", "connection: dw, table: t"} {
		f := newFolder(t)
		stores := "source: {columns: {code: text}, rows: [[a], [b]]}\ntarget: {" + target + ", columns: {sk: int, code: text}}"
		const tasks = `read: {kind: input, store: source}
			number: {kind: sequence, from: read, column: sk, order: [code], after: target.sk}
			write: {kind: output, from: number, store: target}`
		p := f.compile(stores, tasks)
		children := []*exec.Cmd{f.child(stores, tasks), f.child(stores, tasks)}
		var runs sync.WaitGroup
		failures := make([]error, 4)
		for i, child := range children {
			runs.Go(func() { failures[i] = child.Run() })
			runs.Go(func() { failures[2+i] = Run(t.Context(), p, Options{}).Err })
		}
		runs.Wait()
		f.must(errors.Join(failures...))
		f.equal(bag(f.rowsOf(p, "target")), "1,a 2,b 3,a 4,b 5,a 6,b 7,a 8,b")
	}
}

func TestAHeldDatabaseNamesItsHolder(t *testing.T) {
	f := newFolder(t)
	f.sql("out/dw.duckdb", "SELECT true")
	s := newSession(t.Context(), 0)
	defer s.close()
	_, err := s.duckFile(f.path("out/dw.duckdb"), true)
	f.must(err)
	child := f.child("source: {columns: {n: int}, rows: [[1]]}\ntarget: {connection: dw, table: t}", copyTasks)
	child.Env = append(child.Env, impatientVariable+"=1")
	said, _ := child.Output()
	f.says(errors.New(string(said)), "dw.duckdb", fmt.Sprintf("(PID %d)", os.Getpid()))
}

func TestALargeRunSpills(t *testing.T) {
	const rows, limit = 600_000, 96 << 20
	f := newFolder(t)
	padding := strings.Repeat("x", 200) // 120 MB in all
	f.putRows("in.csv", "id,note", rows, func(i int) string { return fmt.Sprintf("%d,%d%s", i, i*7919%rows, padding) })
	p := f.compile(loadStores, `read: {kind: input, store: source}
		half: {kind: filter, from: read, where: id % 2 = 0}
		both: {kind: union, from: [half, half.rejected]}
		ranked: {kind: window, from: both, order: [note], set: {place: row_number()}}
		total: {kind: aggregate, from: ranked, set: {places: sum(place), length: min(length(note))}}
		w1: {kind: output, from: total, store: plain}
		w2: {kind: output, from: both, store: table}`)
	report := Run(t.Context(), p, Options{MemoryLimit: limit})
	f.must(report.Err)
	f.equal(f.get("out/plain.csv"), fmt.Sprintf("places,length\n%d,201\n", rows*(rows+1)/2))
	f.equal(f.sql("out/dw.duckdb", "SELECT count(DISTINCT id) FROM t"), fmt.Sprint(rows))
}
