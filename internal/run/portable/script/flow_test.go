package script_test

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"millrace/assets"
	"millrace/internal/compile"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/db/dbtest"
	"millrace/internal/run/portable/script"
	"millrace/internal/run/portable/script/scripttest"
	"millrace/model"
)

// site is a folder with a scenario, and a database that is DuckDB's or PostgreSQL's.
type site struct {
	*testing.T
	dir    string
	engine plan.Engine
	server *dbtest.Database
}

const duckConnection = "{driver: duckdb, path: out/tea.duckdb}"

func onBoth(t *testing.T, test func(site)) {
	t.Run("duckdb", func(t *testing.T) { test(site{t, t.TempDir(), plan.OnDuckDB, nil}) })
	t.Run("psql", func(t *testing.T) { test(site{t, t.TempDir(), plan.OnPostgres, dbtest.New(t, plan.Postgres)}) })
}

func (s site) write(name, content string) {
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s site) address() string {
	return (&url.URL{Scheme: "postgres", User: url.UserPassword(dbtest.User, dbtest.Password), Host: s.server.Address, Path: s.server.Name}).String()
}

func (s site) compile(text string) *plan.Plan {
	if s.server != nil {
		text = strings.Replace(text, duckConnection, "{driver: postgres, url: '"+s.address()+"'}", 1)
	}
	s.write("s.etl.yaml", text)
	result := compile.Scenario(s.Context(), must(model.Open(filepath.Join(s.dir, "s.etl.yaml"))), compile.Options{Sources: run.World{}})
	if result.Errors() > 0 {
		s.Fatal(result.Diagnostics)
	}
	return result.Plan
}

// try exports a plan and runs the script.
func (s site) try(p *plan.Plan) error {
	text, err := script.Export(p, s.engine)
	if err != nil {
		return err
	}
	if s.server == nil {
		return scripttest.DuckDB(s.T, text)
	}
	command := exec.CommandContext(s.Context(), "psql", "-X", "-q", "-d", s.address(), "-f", "-")
	command.Stdin = strings.NewReader(text)
	if said, err := command.CombinedOutput(); err != nil {
		return errors.New(string(said))
	}
	return nil
}

func (s site) script(p *plan.Plan) {
	s.Helper()
	if err := s.try(p); err != nil {
		s.Fatal(err)
	}
}

func (s site) run(p *plan.Plan) {
	s.Helper()
	if err := run.Run(s.Context(), p, run.Options{}).Err; err != nil {
		s.Fatal(err)
	}
}

// ask returns the one text that a query gives.
func (s site) ask(query string) string {
	if s.server != nil {
		return strings.Join(s.server.Rows(query), "")
	}
	return askDuckDB(s.T, filepath.Join(s.dir, "out", "tea.duckdb"), query)
}

func askDuckDB(t *testing.T, path, query string) (answer string) {
	db := must(sql.Open("duckdb", path))
	defer func() { _ = db.Close() }()
	if err := db.QueryRowContext(t.Context(), query).Scan(&answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

func (s site) expect(table, value, want string) {
	s.Helper()
	if got := s.ask("SELECT string_agg(v, ' ' ORDER BY v) FROM (SELECT concat(" + value + ") AS v FROM " + table + ") AS t"); got != want {
		s.Errorf("%s holds %s, want %s", table, got, want)
	}
}

func TestTheWarehouseLoadsEachLineOnce(t *testing.T) {
	onBoth(t, func(s site) {
		must(assets.WriteExample("warehouse", s.dir))
		p := s.compile(string(assets.ExampleSource("warehouse")))
		const sale, first = "line_no, ':', customer_key, ':', amount", "1:1:9.00 2:5:7.25 3:3:6.00 4:2:9.00 6:4:14.50"
		s.script(p)
		s.script(p)
		s.expect("fact_sales", sale, first)
		s.expect("strays", "line_no, member", "5M9")
		s.write("data/receipts-2.csv", "line_no,sold_on,shop,member,sku,packs\n7,2024-03-07,S1,M3,T1,4\n")
		s.script(p)
		s.run(p)
		s.expect("fact_sales", sale, first+" 7:5:18.00")
	})
}

const marked = `millrace: 1
connections:
  db: ` + duckConnection + `
stores:
  in: {file: in.csv, columns: {id: text, at: timestamp, price: "decimal(6,2)", share: float, paid: bool}}
  out: {connection: db, table: sold}
processes:
  load:
    tasks:
      read: {kind: input, store: in, watermark: at}
      write: {kind: output, from: read, store: out}
`

func TestRunsAndScriptsTakeTurnsAtAWatermark(t *testing.T) {
	onBoth(t, func(s site) {
		lines := "id,at,price,share,paid\n"
		add := func(more ...string) { lines += strings.Join(more, "\n") + "\n"; s.write("in.csv", lines) }
		const twin = "é,2024-01-02 00:00:00,1.50,2,true"
		add("a,2024-01-01 09:00:00,1,,", twin, "n,,10.00,0.25,false")
		p := s.compile(marked)
		s.run(p)
		s.script(p)
		s.expect("sold", "ascii(id)", "110 233 97")
		add(twin, "o,,,,", "l,2023-01-01 00:00:00,1,1,true") // one more at the mark, one without a value, and a late one
		s.script(p)
		s.run(p)
		s.expect("sold", "ascii(id)", "110 111 233 233 97")
		add("b,2024-01-03 10:00:00.5,0,1.5e21,", "d,2024-01-03 10:00:00.5,0,-2.5e-7,", "c,2024-01-02 10:00:00,1,1,")
		s.script(p)
		s.run(p)
		s.script(p)
		s.expect("sold", "ascii(id)", "100 110 111 233 233 97 98 99")

		s.ask("DELETE FROM sold RETURNING id")
		if err := s.try(p); err == nil || !strings.Contains(err.Error(), "has been emptied") {
			s.Errorf("got %v", err)
		}
	})
}

func TestAFileKeepsItsWatermarkBesideIt(t *testing.T) {
	s := site{t, t.TempDir(), plan.OnDuckDB, nil}
	s.write("in.csv", "id,at,price,share,paid\na,,,,\nb,,1,,\nc,,dear,,\n")
	p := s.compile(strings.NewReplacer("connection: db, table: sold", "file: new/folder/out.csv", "watermark: at", "watermark: id",
		"from: read, store: out}", "from: read, store: out, mode: append}\n      keep: {kind: output, from: read.error, store: bad, mode: append}",
		"stores:\n", "stores:\n  bad: {file: bad.csv}\n").Replace(marked))
	s.script(p)
	s.run(p)
	s.script(p)
	for name, lines := range map[string]int{"new/folder/out.csv": 3, "bad.csv": 2} {
		if got := string(must(os.ReadFile(filepath.Join(s.dir, name)))); strings.Count(got, "\n") != lines {
			t.Errorf("%s holds %s", name, got)
		}
	}
}

const flow = `millrace: 1
params: {mode: full, who: "it's $1 :x \\"}
connections:
  db: ` + duckConnection + `
stores:
  one: {columns: {n: int}, rows: [[1]]}
  log: {connection: db, table: log, columns: {n: int, what: text}}
processes:
  add:
    tasks:
      read: {kind: input, store: one}
      name: {kind: derive, from: read, set: {what: "param('r')"}}
      write: {kind: output, from: name, store: log}
control:
  begin: {kind: start, next: each}
  each: {kind: run, process: add, for: {param: r, in: [x, y]}, next: any}
  any: {kind: xor, next: [{to: tell, when: "rows('write') > 0"}, {to: which}]}
  tell: {kind: message, text: Loaded., next: which}
  which: {kind: xor, next: [{to: wipe, when: "param('mode') = 'wipe'"}, {to: sign}]}
  wipe: {kind: sql, connection: db, sql: DELETE FROM log, next: done}
  sign: {kind: sql, connection: db, sql: "INSERT INTO log VALUES (2, '$1' || param('who')); UPDATE log SET n = n + 1 -- all", next: done}
  done: {kind: end}
`

func TestLoopsChoicesAndSQLSteps(t *testing.T) {
	onBoth(t, func(s site) {
		s.script(s.compile(flow))
		s.expect("log", "n, what", `2x 2y 3$1it's $1 :x \`)
		err := s.try(s.compile(strings.Replace(flow, "{to: tell, when", "{to: wipe, when: \"rows('write') > 5\"}, {to: tell, when", 1)))
		if err == nil || !strings.Contains(err.Error(), "step any: a script cannot choose its way by a count of rows") {
			s.Errorf("got %v", err)
		}
	})
}
