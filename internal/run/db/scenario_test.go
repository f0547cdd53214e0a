package db_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/db"
	"millrace/internal/run/db/dbtest"
	"millrace/model"
)

// project is a scenario on a test's database, which it calls dw.
type project struct {
	t         testing.TB
	dir, text string
}

func newProject(t testing.TB, d *dbtest.Database, body string) project {
	place := fmt.Sprintf("url: %q", d.Connection.URL)
	if d.Connection.Path != "" {
		place = fmt.Sprintf("path: %q", d.Connection.Path)
	}
	return project{t, t.TempDir(), fmt.Sprintf("millrace: 1\nconnections:\n  dw: {driver: %s, %s}%s", d.Connection.Driver, place, body)}
}

// compile gives the plan, with this content in in.csv.
func (p project) compile(input string) *plan.Plan {
	p.t.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, "in.csv"), []byte(input), 0o600); err != nil {
		p.t.Fatal(err)
	}
	result := compile.Scenario(p.t.Context(), model.Parse(filepath.Join(p.dir, "s.etl.yaml"), []byte(p.text)), compile.Options{Sources: run.World{}})
	for _, diagnostic := range result.Diagnostics {
		if diagnostic.Severity == model.Error {
			p.t.Fatal(diagnostic)
		}
	}
	return result.Plan
}

func (p project) commits(input string) {
	p.t.Helper()
	if report := run.Run(p.t.Context(), p.compile(input), run.Options{}); report.Status != run.Committed {
		p.t.Fatal(report.Status, report.Err)
	}
}

func (p project) aborts(input, cause string) {
	p.t.Helper()
	if report := run.Run(p.t.Context(), p.compile(input), run.Options{}); report.Status != run.Aborted || !strings.Contains(report.Err.Error(), cause) {
		p.t.Errorf("got %s, %v; want an abort with %q", report.Status, report.Err, cause)
	}
}

func (p project) expectFile(name, want string) {
	p.t.Helper()
	if got, err := os.ReadFile(filepath.Join(p.dir, name)); string(got) != want {
		p.t.Errorf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

const salesLoad = `
stores:
  orders: {file: in.csv, columns: {id: int, code: text, amount: "decimal(20,3)"}}
  codes: {connection: dw, query: "SELECT code, sk FROM codes WHERE sk > 0"}
  staged: {connection: dw, table: staged}
  sales: {connection: dw, table: sales, key: [id]}
  copy: {file: copy.csv}
processes:
  load:
    tasks:
      read: {kind: input, store: orders}
      stage: {kind: output, from: read, store: staged, mode: replace}
      ids: {kind: select, from: read, keep: [id]}
      sorted: {kind: sort, from: ids, order: [id]}
      keep: {kind: output, from: sorted, store: copy, mode: replace}
      find: {kind: lookup, from: read, store: codes, match: {code: code}, take: {sk: sk}}
      write: {kind: output, from: find, store: sales, mode: upsert}
`

func newSalesLoad(t *testing.T, d *dbtest.Database) project {
	d.Exec("CREATE TABLE codes (code varchar(5), sk int)", "INSERT INTO codes VALUES ('a', 10), ('b', 20), ('long', 30)")
	return newProject(t, d, salesLoad)
}

func TestAProcessCommitsWholeOrNotAtAll(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		p := newSalesLoad(t, d)
		p.aborts("id,code,amount\n1,z,1\n", "task find")
		p.expectFile("copy.csv", "")
		p.commits("id,code,amount\n1,a,12345678901234567.895\n2,a,1\n")
		p.commits("id,code,amount\n2,b,2.5\n,b,3\n")
		d.Exec("CREATE UNIQUE INDEX one_amount ON sales (amount)")
		p.aborts("id,code,amount\n7,a,1\n8,z,1\n", "task find")
		p.aborts("id,code,amount\n7,a,3\n", "task write: cannot write the table sales")
		d.Expect("SELECT * FROM sales", "1|a|12345678901234567.895|10", "2|b|2.500|20", "NULL|b|3.000|20")
		d.Expect("SELECT id FROM staged", "2", "NULL")
		if ids, err := db.Markers(t.Context(), d.Connection); err != nil || len(ids) > 0 {
			t.Fatalf("the markers %v are left: %v", ids, err)
		}
		p.expectFile("copy.csv", "id\n2\n\n")
	})
}

func TestAKilledConnectionLeavesTheTargetsWhole(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		p := newSalesLoad(t, d)
		p.commits("id,code,amount\n1,a,1\n")
		// The server ends the connection at the last write, when the others have been made.
		if d.Connection.Driver == plan.Postgres {
			d.Exec("CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); RETURN NEW; END'",
				"CREATE TRIGGER die AFTER INSERT ON sales FOR EACH ROW EXECUTE FUNCTION die()")
		} else {
			d.Exec("CREATE TRIGGER die AFTER INSERT ON sales FOR EACH ROW KILL CONNECTION_ID()")
		}
		p.aborts("id,code,amount\n1,b,5\n2,b,6\n", "the connection to the server was lost")
		d.Expect("SELECT * FROM sales", "1|a|1.000|10")
		d.Expect("SELECT id FROM staged", "1")
		p.expectFile("copy.csv", "id\n1\n")
		p.commits("id,code,amount\n1,b,5\n")
	}, plan.Postgres, plan.MySQL)
}

func TestHistory(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		p := newProject(t, d, `
stores:
  changes: {file: in.csv, columns: {id: text, city: text, day: date}}
  people: {connection: dw, table: people, key: [id], columns: {sk: int, id: text, city: text, since: date, until: date}}
processes:
  load:
    tasks:
      read: {kind: input, store: changes}
      write: {kind: output, from: read, store: people, mode: scd2, history: {surrogate: sk, effective: day, from: since, to: until}}
`)
		p.commits("id,city,day\nA,Oslo,2024-01-01\na,Rome,2024-01-01\n")
		p.commits("id,city,day\nA,Oslo,2024-02-01\na,Bern,2024-02-01\n")
		d.Expect("SELECT sk, id, city FROM people WHERE until IS NULL", "1|A|Oslo", "3|a|Bern")
		d.Expect("SELECT sk, city FROM people WHERE since = '2024-01-01' AND until = '2024-02-01'", "2|Rome")
	})
}

func TestRunsAtOnceDoNotShareKeys(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		compiled := newProject(t, d, `
stores:
  names: {file: in.csv, columns: {name: text}}
  people: {connection: dw, table: people, columns: {sk: int, name: text}}
processes:
  load:
    tasks:
      read: {kind: input, store: names}
      number: {kind: sequence, from: read, column: sk, order: [name], after: people.sk}
      write: {kind: output, from: number, store: people}
`).compile("name\na\nb\n")
		var runs sync.WaitGroup
		for range 3 {
			runs.Go(func() {
				if report := run.Run(t.Context(), compiled, run.Options{}); report.Err != nil {
					t.Error(report.Err)
				}
			})
		}
		runs.Wait()
		d.Expect("SELECT * FROM people", "1|a", "2|b", "3|a", "4|b", "5|a", "6|b")
	})
}

// BenchmarkRun times whole runs: a CSV file into a table, the same rows as an upsert with no index, and the table to a file.
func BenchmarkRun(b *testing.B) {
	const rows = 200_000
	input := []byte("id,name,amount,day\n")
	for i := range rows {
		input = fmt.Appendf(input, "%d,customer %d,%d.25,2024-01-%02d\n", i, i, i%9000, i%28+1)
	}
	for _, driver := range []plan.Driver{plan.SQLite, plan.Postgres, plan.MySQL} {
		d := dbtest.New(b, driver)
		for _, step := range [][4]string{{"load", "csv", "table", "replace"}, {"upsert", "csv", "table", "upsert"}, {"read", "table", "copy", "replace"}} {
			compiled := newProject(b, d, fmt.Sprintf(`
stores:
  csv: {file: in.csv, columns: {id: int, name: text, amount: "decimal(10,2)", day: date}}
  table: {connection: dw, table: t, key: [id]}
  copy: {file: copy.csv}
processes:
  p:
    tasks:
      read: {kind: input, store: %s}
      write: {kind: output, from: read, store: %s, mode: %s}
`, step[1], step[2], step[3])).compile(string(input))
			b.Run(string(driver)+"/"+step[0], func(b *testing.B) {
				for b.Loop() {
					if report := run.Run(b.Context(), compiled, run.Options{}); report.Err != nil {
						b.Fatal(report.Err)
					}
				}
				b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
			})
		}
	}
}
