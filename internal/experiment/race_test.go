package experiment

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/db"
	"millrace/internal/run/db/dbtest"
	"millrace/model"
)

func variant(dir, name, text string) Variant {
	return Variant{Name: name, Scenario: model.Parse(filepath.Join(dir, name+".etl.yaml"), []byte("millrace: 1\n"+text))}
}

func contents(dir string) map[string]string {
	all := map[string]string{}
	must(0, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if all[path] = ""; err == nil && !entry.IsDir() {
			all[path] = string(must(os.ReadFile(path)))
		}
		return err
	}))
	return all
}

// race checks that the folder is as it was.
func race(t *testing.T, dir string, variants ...Variant) (*Comparison, error) {
	t.Helper()
	before := contents(dir)
	c, err := Race(t.Context(), variants, Settings{Repeats: 2})
	if after := contents(dir); !maps.Equal(before, after) {
		t.Errorf("the real files changed; now there are %v", slices.Sorted(maps.Keys(after)))
	}
	return c, err
}

// loading writes rows to a target, of which it also keeps what it found.
func loading(head, target, rows, mode string) string {
	return fmt.Sprintf(`%s
stores:
  new: {columns: {id: int, n: int}, rows: %s}
  stock: {%s, key: [id], columns: {id: int, n: int}}
processes:
  load:
    tasks:
      read: {kind: input, store: new, watermark: id}
      write: {kind: output, from: read, store: stock, mode: %s}
`, head, rows, target, mode)
}

// raceOn relies on a target that holds (1, 10) and (2, 20). An upsert into a copy of it gives what the replacement does.
func raceOn(t *testing.T, dir, head, target string) {
	t.Helper()
	const whole = "[[3, 30], [1, 10], [2, 21]]"
	c := must(race(t, dir, variant(dir, "upsert", loading(head, target, "[[2, 21], [3, 30]]", "upsert")),
		variant(dir, "append", loading(head, target, whole, "append")),
		variant(dir, "wrong", loading(head, target, "[[2, 22], [3, 30]]", "upsert"))))
	if want := []string{"Against upsert, wrong leaves in stock as many rows, but with other values."}; c.Equal || !slices.Equal(c.Differences, want) {
		t.Errorf("got %q", c.Differences)
	}
	if c.Variants[0].Rows != 2 || len(c.Variants[0].Seconds) != 2 {
		t.Errorf("got %+v", c.Variants[0])
	}
}

func TestVariantsNeverTouchRealFiles(t *testing.T) {
	for i, c := range [][2]string{
		{"", "file: out/stock.csv"},
		{"params: {to: out}", `file: "${to}/../stock.parquet"`},
		{"connections: {dw: {driver: duckdb, path: dw.duckdb}}", "connection: dw, table: stock"},
		{"connections: {dw: {driver: sqlite, path: dw.db}}", "connection: dw, table: stock"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			dir := t.TempDir()
			first := variant(dir, "upsert", loading(c[0], c[1], "[[1, 10], [2, 20]]", "upsert"))
			must(0, run.Run(t.Context(), must(sound(t.Context(), first.Scenario, nil)), run.Options{}).Err)
			leavesNothing(t)
			raceOn(t, dir, c[0], c[1])
		})
	}
}

func TestVariantsNeverTouchRealTables(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, server *dbtest.Database) {
		server.Exec("CREATE TABLE stock (id bigint PRIMARY KEY, n bigint, counter serial)", "INSERT INTO stock (id, n) VALUES (1, 10), (2, 20)")
		raceOn(t, t.TempDir(), fmt.Sprintf("connections: {dw: {driver: %s, url: %q}}", server.Connection.Driver, server.Connection.URL), "connection: dw, table: stock")
		server.Exec("INSERT INTO stock (id, n) VALUES (9, 90)")
		server.Expect("SELECT id + n + counter FROM stock ORDER BY id", "12", "24", "102") // the counter goes on at 3
		if tables := must(db.Tables(t.Context(), server.Connection)); len(tables) != 1 {
			t.Errorf("the tables are %v", tables)
		}
	}, plan.Postgres, plan.MySQL)
}

func TestATextThatASequenceNumbersGetsItsOwnToo(t *testing.T) {
	server := dbtest.New(t, plan.Postgres)
	server.Exec("CREATE SEQUENCE codes", "CREATE TABLE stock (id bigint PRIMARY KEY, n bigint, code text DEFAULT 'S-' || nextval('codes'))",
		"INSERT INTO stock (id, n) VALUES (1, 10), (2, 20)")
	raceOn(t, t.TempDir(), fmt.Sprintf("connections: {dw: {driver: postgres, url: %q}}", server.Connection.URL), "connection: dw, table: stock")
	server.Expect("SELECT nextval('codes')", "3")
}

func TestALoadThatIsUpToDateIsTimedWhole(t *testing.T) {
	dir := t.TempDir()
	text := loading("", "file: stock.csv", "[[1, 10], [2, 20]]", "append") +
		"  again: {tasks: {back: {kind: input, store: stock}, keep: {kind: output, from: back, store: stock, mode: upsert}}}\n" // refuses a key that repeats
	v := variant(dir, "marked", text)
	must(0, run.Run(t.Context(), must(sound(t.Context(), v.Scenario, nil)), run.Options{}).Err)
	if c := must(race(t, dir, v)); c.Variants[0].Rows != 4 {
		t.Errorf("%d rows were read, want 2 by each process", c.Variants[0].Rows)
	}
}

const rounds = `connections: {dw: {driver: duckdb, path: dw.duckdb}}
stores:
  source: {file: in.csv, columns: {n: int}}
  part: {file: "out/${part}.csv"}
processes:
  load: {tasks: {read: {kind: input, store: source}, big: {kind: filter, from: read, where: "%s"}, write: {kind: output, from: big, store: part}}}
control:
  begin: {kind: start, next: each}
  each: {kind: run, process: load, for: {param: part, in: [a, "%s"]}, next: last}
  last: {%s, next: done}
  done: {kind: end}
`

func TestLoopsAndStepsStayInScratch(t *testing.T) {
	dir := t.TempDir()
	leavesNothing(t)
	must(0, os.WriteFile(filepath.Join(dir, "in.csv"), []byte("n\n1\n2\n"), 0o666))
	const move = "kind: move, file: in.csv, to: done/"
	design := func(name, where, second, step string) Variant {
		return variant(dir, name, fmt.Sprintf(rounds, where, second, step))
	}
	c := must(race(t, dir, design("all", "n > 0", "b", move), design("same", "n < 9", "b", move), design("fewer", "n > 1 OR param('part') = 'a'", "b", move)))
	if want := []string{"Against all, fewer leaves in part 3 rows, not 4."}; !slices.Equal(c.Differences, want) || !strings.Contains(c.Notes[0], "moved no file") {
		t.Errorf("got %q and %q", c.Differences, c.Notes)
	}
	for want, v := range map[string]Variant{
		"step last runs SQL":        design("sql", "n > 0", "b", "kind: sql, connection: dw, sql: CREATE TABLE t (n int)"),
		"no scratch place for part": design("upward", "n > 0", strings.Repeat("../", 30)+filepath.ToSlash(dir)+"/real", move),
	} {
		if _, err := race(t, dir, v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
