package run

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"millrace/internal/run/journal"
)

func TestASchemaMayBeCalledTemp(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.sql("out/dw.duckdb", `CREATE SCHEMA dw."temp"`)
	p := f.compile(`source: {columns: {n: int}, rows: [[1]]}
		table: {connection: dw, table: temp.t}
		second: {connection: other, table: temp.t}
		plain: {file: t.csv}
		packed: {file: t.parquet}`, `read: {kind: input, store: source}
		w1: {kind: output, from: read, store: table, mode: upsert, key: [n]}
		w2: {kind: output, from: read, store: second, mode: upsert, key: [n]}
		w3: {kind: output, from: read, store: plain, mode: upsert, key: [n]}
		w4: {kind: output, from: read, store: packed, mode: upsert, key: [n]}`)
	f.agrees(p)
	f.agrees(p)
}

func TestAPatternSeesWhatAKilledRunCommitted(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	targets := []string{journal.Resolve(f.path("in/a.csv")), journal.Resolve(f.path("in/b.csv"))}
	killed, err := journal.Begin(t.Context(), targets, nil)
	f.must(err)
	defer killed.Close()
	for i, target := range targets {
		f.must(killed.Stage(target, func(staged, _ string) error { return os.WriteFile(staged, fmt.Appendf(nil, "n\n%d\n", i), 0o666) }))
	}
	f.must(killed.Prepare(nil))
	f.must(os.Rename(f.path("in/.a.csv.millrace-new-"+killed.ID()), targets[0]))

	left := newFolder(t) // what a kill between the renames leaves
	f.must(os.CopyFS(left.dir, os.DirFS(f.dir)))
	left.commits(left.compile("source: {file: 'in/*.csv', columns: {n: int}}\ntarget: {file: all.csv}", copyTasks))
	left.equal(left.get("all.csv"), "n\n0\n1\n")
}

// DuckDB tidies its log into the file as part of a COMMIT, and fails that statement if it cannot.
func TestAFailedCheckpointDoesNotHideTheCommit(t *testing.T) {
	t.Parallel()
	for _, rows := range []int{3, many} {
		for _, moment := range []string{"before_header", "before_truncate"} {
			f := newFolder(t)
			f.putRows("in.csv", "n", rows, func(i int) string { return fmt.Sprint(i) })
			f.sql("out/dw.duckdb", "CREATE TABLE t (n BIGINT)")
			p := f.compile("source: {file: in.csv}\ntarget: {connection: dw, table: t}", copyTasks)
			s := newSession(t.Context(), 0)
			file, err := s.duckFile(f.path("out/dw.duckdb"), true)
			f.must(err)
			f.must(file.conn.Exec(s.ctx, "SET checkpoint_threshold = '1B'", "SET debug_checkpoint_abort = '"+moment+"'"))
			report := Run(t.Context(), p, Options{})
			s.close()
			got := f.sql("out/dw.duckdb", "SELECT count(*) FROM t")
			if report.Status != Committed || got != fmt.Sprint(rows) {
				t.Errorf("%d rows, failing %s: the run is %s (%v), and the table has %s", rows, moment, report.Status, report.Err, got)
			}
		}
	}
}

func TestMessagesNameFilesAsTheScenarioDoes(t *testing.T) {
	t.Parallel()
	for _, stores := range []string{
		"source: {columns: {n: int}, rows: [[1]]}\ntarget: {file: out}",
		"source: {columns: {n: int}, rows: [[1]]}\ntarget: {file: out/dw.duckdb/deeper/t.csv}",
		"source: {columns: {n: int}, rows: [[1]]}\ntarget: {connection: dw, table: t}",
		"source: {file: gone.parquet, columns: {n: int}}\ntarget: {file: t.csv}",
		"source: {connection: lite, table: t, columns: {n: int}}\ntarget: {file: t.csv}",
	} {
		f := newFolder(t)
		f.put("out/dw.duckdb", "this is no database")
		if err := Run(t.Context(), f.compile(stores, copyTasks), Options{}).Err; err == nil || strings.Contains(err.Error(), f.dir) {
			t.Errorf("%s\ngave %v", stores, err)
		}
	}
}

func TestParquetIsNotGzipped(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.aborts(f.compile("source: {columns: {n: int}, rows: [[1]]}\ntarget: {file: t.parquet.gz}", copyTasks), "t.parquet.gz", "leave out the .gz")
	f.equal(f.listing(), "")
}

func TestProgressCountsTheRowsWritten(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	p := f.compile("source: {columns: {n: int}, rows: [[1], [2]]}\ntarget: {file: t.csv}\ntable: {connection: lite, table: t}",
		copyTasks+"\nagain: {kind: output, from: read, store: table}")
	var last Progress
	f.must(Run(t.Context(), p, Options{Progress: func(progress Progress) { last = progress }}).Err)
	last.Elapsed = 61500 * time.Millisecond
	f.equal(last.String(), "2 rows read · 4 written · 1m1s")
}

func TestALargeUpsertKeepsAFilesOrder(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"t.csv", "t.parquet"} {
		f := newFolder(t)
		stores := "source: {file: in.csv, columns: {id: int, note: text}}\ntarget: {file: " + name + "}"
		f.putRows("in.csv", "id,note", many, func(i int) string { return fmt.Sprint(-i, ",as it was before ", i) })
		f.commits(f.compile(stores, copyTasks))
		f.putRows("in.csv", "id,note", many, func(i int) string { return fmt.Sprint(-2*i, ",as it is after ", 2*i) })
		p := f.compile(stores, "read: {kind: input, store: source}\nwrite: {kind: output, from: read, store: target, mode: upsert, key: [id]}")
		f.commits(p)
		rows := f.rowsOf(p, "target")
		f.equal(fmt.Sprint(len(rows)), fmt.Sprint(many*3/2))
		for i, row := range rows[:many] {
			want := fmt.Sprint([]string{"as it was before ", "as it is after "}[i%2], i+1)
			if row[0].Int() != int64(-i-1) || row[1].Text() != want {
				t.Fatalf("row %d of %s is %v", i+1, name, row)
			}
		}
	}
}
