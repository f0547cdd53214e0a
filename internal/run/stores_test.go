package run

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"millrace/internal/plan"
)

const copyTasks = "read: {kind: input, store: source}\nwrite: {kind: output, from: read, store: target}"

func TestAnExistingTableKeepsItsShape(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.sql("out/dw.duckdb", "CREATE TABLE t (extra VARCHAR DEFAULT 'x', AMOUNT DECIMAL(6,1), ID SMALLINT PRIMARY KEY)", "INSERT INTO t VALUES ('old', 1, 1)")
	load := func(rows string) *plan.Plan {
		return f.compile(`source: {columns: {id: int, amount: "decimal(10,2)"}, rows: `+rows+"}\ntarget: {connection: dw, table: T}",
			"read: {kind: input, store: source}\nwrite: {kind: output, from: read, store: target, mode: replace}")
	}
	f.commits(load("[[1, 2.50]]"))
	f.aborts(load("[[2, 2.55]]"), "task write", "AMOUNT", "2.55")
	f.aborts(load("[[70000, 1]]"), "ID", "70000", "SMALLINT")
	f.aborts(load("[[2, 1], [2, 1]]"), "task write", "key")
	f.equal(f.sql("out/dw.duckdb", "SELECT extra, amount, id::BIGINT FROM t"), "x,2.5,1")
	f.aborts(f.compile("source: {columns: {amounts: int}, rows: []}\ntarget: {connection: dw, table: t}", copyTasks), "has no column amounts", "Did you mean AMOUNT?")
}

func TestAnUpdateSeesAChangeOfCase(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.sql("out/dw.duckdb", "CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR COLLATE nocase, tag UUID)", "INSERT INTO t VALUES (1, 'ann', NULL), (2, 'bo', NULL)")
	const tag = "00000000-0000-0000-0000-000000000001"
	f.commits(f.compile("source: {columns: {id: int, name: text, tag: text}, rows: [[1, Ann, null], [2, bo, "+tag+"]]}\ntarget: {connection: dw, table: t, key: [id]}",
		"read: {kind: input, store: source}\nwrite: {kind: output, from: read, store: target, mode: upsert}"))
	f.equal(f.sql("out/dw.duckdb", "SELECT name, tag::VARCHAR FROM t ORDER BY id"), "Ann,NULL bo,"+tag)
}

func TestForeignKeysKeepWritesInOrder(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.sql("out/dw.duckdb", "CREATE TABLE parent (id BIGINT PRIMARY KEY)", "CREATE TABLE child (id BIGINT REFERENCES parent (id))")
	f.commits(f.compile("source: {columns: {id: int}, rows: [[1], [-1]]}\nparent: {connection: dw, table: parent}\nchild: {connection: dw, table: child}",
		`read: {kind: input, store: source}
		some: {kind: filter, from: read, where: id > 0}
		flipped: {kind: derive, from: some.rejected, set: {id: -id}}
		w1: {kind: output, from: flipped, store: parent}
		w2: {kind: output, from: some, store: child}`))
	f.equal(f.sql("out/dw.duckdb", "SELECT id FROM child"), "1")
}

func TestTablesAreReadStrictly(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.sql("out/dw.duckdb", `CREATE TABLE t (n DOUBLE, r FLOAT, day TIMESTAMP, zoned TIMESTAMPTZ, word VARCHAR COLLATE nocase, big HUGEINT)`,
		`INSERT INTO t VALUES (2, 0.1, '2024-04-03', '2024-04-03 10:00:00+02', 'a', 5), (2.5, 1, NULL, NULL, 'A', 1),
		(3, 1, '2024-04-03 10:00', NULL, 'b', 1), (4, 'inf', NULL, NULL, 'c', 1), (5, 1, NULL, NULL, 'A', NULL)`, "CREATE VIEW v AS FROM t")
	const columns = ", columns: {N: int, r: float, day: date, zoned: timestamp, word: text, big: int}}"
	for _, source := range []string{"table: t", "table: v", "query: 'SELECT * FROM t; -- all'"} {
		stores := "source: {connection: dw, " + source + columns + "\ntarget: {file: good.csv}\nbad: {file: bad.csv}"
		p := f.compile(stores, `read: {kind: input, store: source, line: at}
			once: {kind: distinct, from: read, by: [word]}
			write: {kind: output, from: once, store: target, mode: replace}
			lines: {kind: select, from: read.error, keep: [line]}
			log: {kind: output, from: lines, store: bad, mode: replace}`)
		f.agrees(p)
		f.equal(bag(f.rowsOf(p, "target")), "2,0.1,2024-04-03,2024-04-03,08:00:00,a,5,1 5,1,NULL,NULL,A,NULL,5")
		f.equal(f.get("bad.csv"), "line\n2\n3\n4\n")
		f.aborts(f.compile(stores, copyTasks), "task read", `N: "2.5"`, "row 2")
	}
	f.aborts(f.compile("source: {connection: dw, table: tt, columns: {n: int}}\ntarget: {file: t.csv}", copyTasks), "has no table tt", "Did you mean t?")
}

func TestAQueryIsOneReadOnlySelect(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.sql("out/dw.duckdb", "CREATE SEQUENCE s", "CREATE TABLE t AS SELECT 1::BIGINT AS n")
	for query, cause := range map[string]string{"DELETE FROM t RETURNING n": "one SELECT", "SELECT 1 AS n; DROP TABLE t": "one SELECT", "SELECT nextval('s') AS n": "read-only",
		"SELECT 1 AS n FROM Enable_Logging()": "cannot call enable_logging", "SELECT n FROM query('SELECT 1 AS n')": "cannot call query"} {
		p := f.compile("source: {connection: dw, query: 'SELECT 1 AS n', columns: {n: int}}\ntarget: {connection: dw, table: u}", copyTasks)
		p.Store("source").Query = query
		f.aborts(p, cause)
	}
	f.equal(f.sql("out/dw.duckdb", "SELECT n, nextval('s') FROM t"), "1,1")
}

func TestManyParquetFilesAreReadByName(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.put("in/k=1/note.txt", "")
	f.sql("scratch.duckdb", "COPY (SELECT 1 AS id, 'a' AS name) TO '"+f.path("in/k=1/[1].parquet")+"'",
		"COPY (SELECT 'b' AS NAME, true AS added, '2' AS Id UNION ALL SELECT 'c', true, '2.5' ORDER BY 1) TO '"+f.path("in/k=1/x.parquet")+"'")
	stores := "source: {file: 'in/k=1/*.parquet', columns: {id: int, name: text}}\ntarget: {file: good.csv}\nbad: {file: bad.csv}"
	p := f.compile(stores, `read: {kind: input, store: source, line: at}
		write: {kind: output, from: read, store: target}
		log: {kind: output, from: read.error, store: bad}`)
	f.agrees(p)
	f.equal(f.get("good.csv"), "id,name,at\n1,a,1\n2,b,2\n")
	f.aborts(f.compile(stores, copyTasks), "x.parquet, line 2", `"2.5"`)
	f.put("in/k=1/y.parquet", "id,name\n")
	f.aborts(p, "y.parquet", "not a Parquet file")
}

func TestAScriptReadsOnlyItsInputs(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.put("private.csv", "word\nswordfish\n")
	describe := func(text string) error {
		_, err := World{}.DescribeQuery(f.Context(), text, nil, nil)
		return err
	}
	f.says(describe("SELECT * FROM read_csv('"+f.path("private.csv")+"')"), "only its inputs")
	f.says(describe("COPY (SELECT 1) TO '"+f.path("leak.csv")+"'"), "one SELECT")
	f.says(describe("SELECT 1; SELECT 2"), "one SELECT")
	f.equal(f.listing(), "private.csv")
}

// many rows fill several blocks of a file and several row groups of a table.
const many = 300_000

func TestOrderSurvivesThreads(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	key := func(i int) int { return i * 7919 % many }
	f.putRows("in.csv", "id,k", many, func(i int) string { return fmt.Sprintf("%d,%d", key(i), i%3) })
	const stores = `source: {file: in.csv, columns: {id: int, k: int}}
		names: {columns: {k: int, name: text}, rows: [[1, one]]}
		wide: {file: out/wide.parquet, columns: {id: int}}
		target: {file: out/copy.csv}
		others: {file: out/others.csv}`
	p := f.compile(stores, `read: {kind: input, store: source}
		named: {kind: lookup, from: read, store: names, match: {k: k}, take: {name: name}, missing: keep}
		most: {kind: filter, from: named, where: k > 0}
		write: {kind: output, from: most, store: wide}
		log: {kind: output, from: most.rejected, store: others}`)
	f.commits(p)
	f.commits(p)
	f.commits(f.compile(stores, "read: {kind: input, store: wide}\nwrite: {kind: output, from: read, store: target}"))
	var kept, others strings.Builder
	for i := 1; i <= many; i++ {
		if i%3 > 0 {
			fmt.Fprintf(&kept, "%d\n", key(i))
		} else {
			fmt.Fprintf(&others, "%d,0,\n", key(i))
		}
	}
	f.equal(f.get("out/copy.csv"), "id\n"+kept.String()+kept.String())
	f.equal(f.get("out/others.csv"), "id,k,name\n"+others.String()+others.String())
	f.equal(strings.Join(lines(f.rowsOf(p, "wide")), "\n")+"\n", kept.String()+kept.String())
}

func TestTheFirstBadLineIsTheOneNamed(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.putRows("in.csv", "id", many, func(i int) string {
		if i >= 100_000 && i%1000 == 0 {
			return "x"
		}
		return fmt.Sprint(i)
	})
	f.aborts(f.compile("source: {file: in.csv, columns: {id: int}}\ntarget: {file: t.csv}", copyTasks), "in.csv, line 100001")
}

func TestTheLargerSideOfAJoinStreams(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.putRows("in.csv", "id,k", many, func(i int) string { return fmt.Sprintf("%d,%d", i, i%1000) })
	p := f.compile("source: {file: in.csv, columns: {id: int, k: int}}\nfew: {columns: {k: int}, rows: [[7], [7], [-1]]}\ntarget: {connection: dw, table: t}",
		`l: {kind: input, store: few}
		r: {kind: input, store: source}
		j: {kind: join, from: l, with: r, match: {k: k}}
		write: {kind: output, from: j, store: target}`)
	f.equal(fmt.Sprint(f.commits(p).Rows), "map[j:map[main:600] l:map[main:3] r:map[main:300000] write:map[main:600]]")
}

func TestPreviewsWriteNothing(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.putRows("in.csv", "id", many, func(i int) string { return fmt.Sprint(many - i) })
	p := f.compile("source: {file: in.csv, columns: {id: int}}\ntarget: {connection: dw, table: t}", `read: {kind: input, store: source}
		rare: {kind: filter, from: read, where: id % 100000 = 7}
		sorted: {kind: sort, from: rare, order: [id]}
		fails: {kind: derive, from: read, set: {x: "div(1, id)"}}
		write: {kind: output, from: fails, store: target}`)
	preview := func(id, port string, limit int) string {
		task, _ := p.Task(id)
		table, err := PreviewExit(f.Context(), p, task.Exit(port), limit)
		f.must(err)
		return strings.Join(lines(table.Rows), " ")
	}
	f.equal(preview("rare", "rejected", 2), "299999 299998")
	f.equal(preview("rare", plan.Main, 2), "200007 100007")
	f.equal(preview("rare", plan.Main, 5), "200007 100007 7")
	f.equal(preview("sorted", plan.Main, 2), "7 100007")
	f.equal(bag(f.rowsOf(p, "target")), "")
	f.equal(f.listing(), "in.csv")
	_, err := PreviewFile(f.Context(), f.path("none.csv"), 0)
	f.says(err, "none.csv", "no such file")
}

func TestATargetKeepsItsLinkAndItsPermissions(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.put("real/t.csv", "id\n1\n")
	f.must(os.Chmod(f.path("real/t.csv"), 0o600))
	before, err := os.Stat(f.path("real/t.csv"))
	f.must(err)
	f.must(os.Symlink(f.path("real/t.csv"), f.path("t.csv")))
	f.commits(f.compile("source: {columns: {id: int}, rows: [[2]]}\ntarget: {file: t.csv}", copyTasks))
	after, err := os.Stat(f.path("real/t.csv"))
	f.must(err)
	f.equal(f.get("real/t.csv")+after.Mode().String(), "id\n1\n2\n"+before.Mode().String())
}

func TestAnotherKindOfFileIsNotTakenForADatabase(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.put("out/dw.duckdb", "id,name\n1,someone\n")
	f.aborts(f.compile("source: {columns: {id: int}, rows: [[2]]}\ntarget: {connection: dw, table: t}", copyTasks), "not a DuckDB database")
	f.equal(f.get("out/dw.duckdb"), "id,name\n1,someone\n")
}
