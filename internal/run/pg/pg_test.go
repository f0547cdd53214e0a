package pg_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/run"
)

const star = `
stores:
  orders: {connection: dw, table: orders}
  codes: {connection: dw, table: codes}
  sales: {connection: dw, table: sales}
  totals: {file: totals.csv}
processes:
  load:
    tasks:
      read: {kind: input, store: orders}
      large: {kind: filter, from: read, where: amount > 10}
      find: {kind: lookup, from: large, store: codes, match: {code: code}, take: {sk: sk}}
      write: {kind: output, from: find, store: sales, mode: replace}
  sum:
    tasks:
      again: {kind: input, store: sales}
      odd: {kind: filter, from: again, where: id % 2 = 1}
      add: {kind: aggregate, from: odd, by: [sk], set: {total: sum(amount)}}
      sorted: {kind: sort, from: add, order: [sk desc]}
      save: {kind: output, from: sorted, store: totals, mode: replace}
`

var starTables = []string{
	"CREATE TABLE orders AS SELECT i AS id, (i % 2)::text AS code, i::numeric(9,2) AS amount FROM generate_series(1, 100) i",
	"CREATE TABLE codes (code varchar(5), sk int)", "INSERT INTO codes VALUES ('0', 10), ('1', 20)", "ANALYZE orders, codes",
}

func TestWorkStaysInTheServerAndEveryExitIsCounted(t *testing.T) {
	p := newProject(t, star, starTables...)
	var last run.Progress
	p.options.Progress = func(progress run.Progress) { last = progress }
	report := p.commits()
	p.Expect("SELECT sk, count(*), sum(amount) FROM sales GROUP BY sk", "10|45|2520.00", "20|45|2475.00")
	p.expectFile("totals.csv", "sk,total\n20,2475.00\n")
	for task, want := range map[string]int64{"read": 100, "large": 90, "find": 90, "write": 90, "again": 90, "odd": 45, "add": 1, "save": 1} {
		if got := report.Rows[task]["main"]; got != want {
			t.Errorf("%s gave %d rows; want %d", task, got, want)
		}
	}
	if last.Rows != 90 || last.Written != 1 {
		t.Errorf("the last progress was %v", last)
	}
}

func TestAbortsAreWordedAsOnDuckDB(t *testing.T) {
	for _, damage := range []string{
		"INSERT INTO orders VALUES (101, 'x', 50)",
		"INSERT INTO orders VALUES (101, '0', 'NaN')",
		"DELETE FROM orders WHERE id > 11; INSERT INTO codes VALUES ('1', 21)",
		"ALTER TABLE sales ALTER amount TYPE numeric(9,0); UPDATE orders SET amount = 20.5 WHERE id = 20",
		"ALTER TABLE sales ALTER id TYPE smallint; INSERT INTO orders VALUES (70000, '0', 50)",
		"ALTER TABLE sales ADD CHECK (id <> 50)",
	} {
		p := newProject(t, star, starTables...)
		p.Exec("CREATE TABLE sales (id int, code text, amount numeric(9,2), sk int)", "INSERT INTO sales VALUES (1, 'a', 1, 1)", damage)
		embedded := run.Run(t.Context(), p.compile(), run.Options{})
		if embedded.Err == nil {
			t.Fatalf("%s: DuckDB did not abort", damage)
		}
		p.aborts(embedded.Err.Error())
		p.Expect("SELECT id FROM sales", "1")
	}
}

func TestBadRecordsLeaveByTheirExit(t *testing.T) {
	p := newProject(t, `
stores:
  sheet: {file: in.csv, columns: {id: int, name: text}}
  held: {connection: dw, table: held, columns: {id: int, day: date}}
  good: {connection: dw, table: good}
  days: {connection: dw, table: days}
  bad: {file: bad.csv}
processes:
  load:
    tasks:
      read: {kind: input, store: sheet}
      write: {kind: output, from: read, store: good}
      scan: {kind: input, store: held}
      keep: {kind: output, from: scan, store: days}
      both: {kind: union, from: [read.error, scan.error]}
      raws: {kind: select, from: both, keep: [line, raw]}
      sorted: {kind: sort, from: raws, order: [line]}
      reject: {kind: output, from: sorted, store: bad}
`, "CREATE TABLE held (id int, day date)", "INSERT INTO held VALUES (1, '2024-02-29'), (2, 'infinity')")
	p.put("in.csv", "id,name\n1,\"a\\b\tc\"\nx,b\n")
	p.commits()
	p.Expect("TABLE good", "1|a\\b\tc")
	p.Expect("SELECT id, to_char(day, 'YYYY-MM-DD') FROM days", "1|2024-02-29")
	p.expectFile("bad.csv", "line,raw\n2,\"2,infinity\"\n3,\"x,b\"\n")
}

func TestEveryModeWritesInPlace(t *testing.T) {
	for mode, want := range map[string][]string{
		"append":  {"1|old", "NULL|old", "3|old", "1|new", "NULL|new", "2|new"},
		"replace": {"1|new", "NULL|new", "2|new"},
		"upsert":  {"1|new", "NULL|new", "2|new", "3|old"},
		"update":  {"1|new", "NULL|new", "3|old"},
		"delete":  {"3|old"},
	} {
		p := newProject(t, `
stores:
  changes: {connection: dw, query: "VALUES (1, 'new'), (NULL, 'new'), (2, 'new')"}
  target: {connection: dw, table: target, key: [column1]}
processes:
  load:
    tasks:
      read: {kind: input, store: changes}
      write: {kind: output, from: read, store: target, mode: `+mode+"}\n",
			"CREATE TABLE target (column1 int, column2 varchar(3))", "INSERT INTO target VALUES (1, 'old'), (NULL, 'old'), (3, 'old')")
		p.commits()
		p.Expect("TABLE target", want...)
	}
}

func TestReadsSeeTheTablesAsBeforeTheProcess(t *testing.T) {
	p := newProject(t, `
stores:
  a: {connection: dw, table: a, columns: {n: int}}
  b: {connection: dw, table: b, columns: {n: int}}
  copy: {file: copy.csv}
processes:
  swap:
    tasks:
      read_a: {kind: input, store: a}
      read_b: {kind: input, store: b}
      to_b: {kind: output, from: read_a, store: b, mode: replace}
      to_a: {kind: output, from: read_b, store: a, mode: replace}
      to_file: {kind: output, from: read_a, store: copy}
`, "CREATE TABLE a AS SELECT 1 AS n", "CREATE TABLE b AS SELECT 2 AS n")
	p.commits()
	p.Expect("SELECT a.n, b.n FROM a, b", "2|1")
	p.expectFile("copy.csv", "n\n1\n")
}

func TestAllReadsShareOneSnapshot(t *testing.T) {
	p := newProject(t, `
stores:
  slow: {connection: dw, query: "SELECT n FROM pause()", columns: {n: int}}
  direct: {connection: dw, table: numbers, columns: {n: int}}
  spelled: {connection: dw, table: texts, columns: {n: int}}
  seen: {connection: dw, table: seen}
processes:
  load:
    tasks:
      a: {kind: input, store: slow}
      b: {kind: input, store: direct}
      c: {kind: input, store: spelled}
      all: {kind: union, from: [a, b, c]}
      write: {kind: output, from: all, store: seen}
`, "CREATE TABLE numbers AS SELECT 1 AS n", "CREATE TABLE texts AS SELECT '2' AS n", "CREATE SEQUENCE go",
		`CREATE FUNCTION pause(OUT n int) LANGUAGE plpgsql AS $$ BEGIN
			WHILE NOT (SELECT is_called FROM go) LOOP PERFORM pg_sleep(0.05); END LOOP; n = 0; END $$`)
	ended := p.start(t.Context())
	p.awaitSleepers("1")
	p.Exec("INSERT INTO numbers VALUES (8)", "INSERT INTO texts VALUES ('9')", "SELECT nextval('go')")
	if report := <-ended; report.Err != nil {
		t.Fatal(report.Err)
	}
	p.Expect("TABLE seen", "0", "1", "2")
}

func TestAWatermarkMovesWithItsRows(t *testing.T) {
	p := newProject(t, `
stores:
  log: {connection: dw, table: log}
  seen: {connection: dw, table: seen}
processes:
  load:
    tasks:
      read: {kind: input, store: log, watermark: n}
      write: {kind: output, from: read, store: seen}
`, "CREATE TABLE log AS SELECT 1 AS n")
	p.commits()
	p.Exec("INSERT INTO log VALUES (2)")
	p.expectRows(p.commits(), "[read:[main:1] write:[main:1]]")
	p.Expect("TABLE seen", "1", "2")
}

func TestResumingRepeatsNoProcess(t *testing.T) {
	p := newProject(t, strings.Replace(star, "sales, mode: replace", "sales", 1), starTables...)
	p.options.Scenario = filepath.Join(p.dir, "s.etl.yaml")
	p.put("s.etl.yaml", p.text)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p.options.Gate = func(_ context.Context, pending *run.Pending) error {
		if pending.Process.ID == "sum" {
			cancel()
		}
		return nil
	}
	if report := p.run(ctx); report.Status != run.Cancelled {
		t.Fatal(report.Status, report.Err)
	}
	p.options.Resume, p.options.Gate = true, nil
	p.commits()
	p.Expect("SELECT count(*) FROM sales", "90")
	p.expectFile("totals.csv", "sk,total\n20,2475.00\n")
	p.Expect("SELECT tablename FROM pg_tables WHERE tablename LIKE 'millrace%' AND schemaname = 'public'")
}

func TestRowsThatATriggerDivertsStillCount(t *testing.T) {
	p := newSleeper(t)
	p.Exec("CREATE OR REPLACE FUNCTION nap() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
		"CREATE TRIGGER nap BEFORE INSERT ON first FOR EACH ROW EXECUTE FUNCTION nap()")
	p.expectRows(p.commits(), "[a:[main:1] b:[main:1] c:[main:1] read:[main:1]]")
	p.expectFile("copy.csv", "n\n1\n")
}
