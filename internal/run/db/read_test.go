package db

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"millrace/internal/plan"
	"millrace/internal/run/db/dbtest"
	"millrace/internal/run/stream"
)

func TestPostgresTypes(t *testing.T) {
	d := dbtest.New(t, plan.Postgres)
	d.Exec("CREATE TYPE mood AS ENUM ('glad')", "CREATE DOMAIN price AS numeric(6,2)",
		"CREATE TABLE t (a numeric, b numeric, c timestamptz, d uuid, e json, f mood, g price, h char(4), i real, j bytea, k int[])",
		`INSERT INTO t VALUES (12345678901234567890.12345, 1e40, '2024-01-01 12:00+02', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a": 1}', 'glad', 1.5, 'ab', 0.1, '\x00ff', '{1,2}')`)
	const columns = "a decimal(38,5); b text; c timestamp; d text; e text; f text; g decimal(6,2); h text; i float; j text; k text"
	const row = `12345678901234567890.12345|10000000000000000000000000000000000000000|2024-01-01 10:00:00|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|{"a": 1}|glad|1.50|ab|0.1|\x00ff|{1,2}`
	store := storeOf(t, d, "t", columns)
	must(t, load(t, store, plan.Upsert, store.Schema.Visible(), row))
	for _, store := range []*plan.Store{storeOf(t, d, "t", ""), queryOf(d, "SELECT * FROM t;")} {
		expectColumns(t, store, columns)
		expectRows(t, store, row)
	}
}

func TestMySQLTypes(t *testing.T) {
	d := dbtest.New(t, plan.MySQL)
	d.Exec("CREATE TABLE t (a bigint unsigned, b int unsigned, c timestamp(3) NULL, d json, e enum('glad'), f decimal(65,30), g tinyint(1), h bit(9), i blob, j time, k float)",
		`INSERT INTO t VALUES (18446744073709551615, 4294967295, '2024-01-01 15:30:00.5', '{"a": 1}', 'glad', 1.5, 5, 257, x'00ff', '10:00', 0.1)`)
	const columns = "a decimal(20,0); b int; c timestamp; d text; e text; f decimal(38,30); g int; h int; i text; j text; k float"
	const row = `18446744073709551615|4294967295|2024-01-01 10:00:00.5|{"a": 1}|glad|1.500000000000000000000000000000|5|257|\x00ff|10:00:00|0.1`
	store := storeOf(t, d, "t", columns)
	must(t, load(t, store, plan.Upsert, store.Schema.Visible(), row))
	for _, store := range []*plan.Store{storeOf(t, d, "t", ""), queryOf(d, "SELECT * FROM t;")} {
		expectColumns(t, store, columns)
		expectRows(t, store, row)
	}
}

func TestMySQLFloatKeepsItsSeventhDigit(t *testing.T) {
	d := dbtest.New(t, plan.MySQL)
	d.Exec("CREATE TABLE t (f float)", "INSERT INTO t VALUES (1234567), (0.1)")
	expectRows(t, storeOf(t, d, "t", ""), "1234567", "0.1")
}

func TestSQLiteTypesFollowTheValues(t *testing.T) {
	d := dbtest.New(t, plan.SQLite)
	d.Exec("CREATE TABLE t (a, b, c, d INTEGER, e INTEGER, f NUMERIC, g DECIMAL(5,2), h DATE, i DATETIME, j BLOB, k)",
		"INSERT INTO t VALUES (1, 1, '007', 1, 1, 1.25, 1.005, '2024-01-02', '2024-01-02T12:00:00+02:00', x'00ff', 9007199254740993)",
		"INSERT INTO t VALUES (2, 0.5, 8, 'n/a', 2.5, 3, 2, '2024-01-02 03:04:05', NULL, NULL, 0.5)")
	for _, store := range []*plan.Store{storeOf(t, d, "t", ""), queryOf(d, "SELECT * FROM t; -- all")} {
		expectColumns(t, store, "a int; b float; c text; d text; e float; f decimal(38,2); g decimal(38,3); h timestamp; i timestamp; j text; k decimal(38,1)")
		expectRows(t, store, `1|1|007|1|1|1.25|1.005|2024-01-02 00:00:00|2024-01-02 10:00:00|\x00ff|9007199254740993.0`,
			"2|0.5|8|n/a|2.5|3.00|2.000|2024-01-02 03:04:05|NULL|NULL|0.5")
	}
}

func TestAValueThatDoesNotFitIsABadRecord(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		d.Exec("CREATE TABLE t (n decimal(9,3), s varchar(30))", "INSERT INTO t VALUES (2, '1,500'), (2.5, ''), (1.005, '2024-01-02 03:04:05')")
		const notInt = " is not a whole number of at most 64 bits"
		lines, err := read(t, storeOf(t, d, "t", "N decimal(4,2)"))
		if want := `[2.00 2.50 N: "1.005" is not a number that fits decimal(4,2)]`; err != nil || fmt.Sprint(lines) != want {
			t.Errorf("got %v, %v", lines, err)
		}
		expectRows(t, storeOf(t, d, "t", "s int"), `s: "1,500"`+notInt, `s: ""`+notInt, `s: "2024-01-02 03:04:05"`+notInt)
		expectRows(t, storeOf(t, d, "t", "s date"), `s: "1,500" is not a date`, `s: "" is not a date`, `s: "2024-01-02 03:04:05" is not a date`)

		source, err := Open(t.Context(), storeOf(t, d, "t", "n int"), nil)
		must(t, err)
		var last int64
		must(t, errors.Join(stream.Each(source, func(r *plan.Record) bool { last = r.Line; return true }), source.Close()))
		if last != 3 {
			t.Errorf("with no columns, the last row is number %d", last)
		}
	})
}

func TestWhatIsMissing(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		target := storeOf(t, d, "sale", "n int")
		target.Target = true
		for range 2 {
			expectColumns(t, storeOf(t, d, "sale", ""), "")
			expectRows(t, target)
			if _, err := os.Stat(d.Connection.Path); err == nil && len(d.Rows("SELECT name FROM sqlite_schema")) == 0 {
				t.Error("reading made a file")
			}
			d.Exec("CREATE TABLE IF NOT EXISTS sales (amount int)")
		}
		_, err := read(t, storeOf(t, d, "sale", "n int"))
		expectError(t, err, "the connection dw has no table sale. Did you mean sales?")
		_, err = read(t, storeOf(t, d, "sales", "amont int"))
		expectError(t, err, "the table sales has no column amont. Did you mean amount?")
		_, err = read(t, queryOf(d, "SELECT nothing_here FROM sales"))
		expectError(t, err, "cannot read the query of s on the connection dw", "nothing_here")
		if d.Connection.Driver == plan.Postgres {
			_, err = read(t, queryOf(d, "SELECT amont FROM sales"))
			expectError(t, err, `"sales.amount"`)
		}
		_, err = read(t, queryOf(d, "SELECT amount, amount FROM sales"))
		expectError(t, err, "more than one column called amount")
	})
}

func TestCaseCountsOnlyWhereItMust(t *testing.T) {
	d := dbtest.New(t, plan.Postgres)
	d.Exec(`CREATE TABLE "Ab" ("Xy" int, "xY" int)`, `CREATE TABLE "aB" (n int)`, `INSERT INTO "Ab" VALUES (1, 2)`)
	expectRows(t, storeOf(t, d, "Ab", "xY int"), "2")
	_, err := read(t, storeOf(t, d, "ab", "n int"))
	expectError(t, err, "could be Ab or aB")
	_, err = read(t, storeOf(t, d, "Ab", "xy int"))
	expectError(t, err, "more than one column called xy")
}

func TestAQueryOnlyReads(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		outside := filepath.Join(t.TempDir(), "outside")
		d.Exec("CREATE TABLE t (n int)", "INSERT INTO t VALUES (1)")
		queries := []string{
			"DELETE FROM t RETURNING n", "DROP TABLE t", "SELECT 1 AS n; DELETE FROM t", "SELECT 1 AS n; COMMIT; DELETE FROM t", "-- nothing",
			"WITH x AS (DELETE FROM t RETURNING n) SELECT n FROM x", "WITH x AS (SELECT 1) DELETE FROM t RETURNING n", "SELECT n INTO u FROM t",
			"PRAGMA user_version = 1", "ATTACH '" + outside + "' AS o", "VACUUM INTO '" + outside + "'",
			"SELECT n FROM t INTO OUTFILE '" + outside + "'",
		}
		for _, query := range queries {
			store := queryOf(d, query)
			store.Schema = storeOf(t, d, "", "n int").Schema
			if _, err := read(t, store); err == nil {
				t.Errorf("%s was accepted", query)
			}
		}
		d.Expect("SELECT n FROM t", "1")
		expectTables(t, d, "t")
		expectRows(t, queryOf(d, "/* it's; fine */ WITH x AS (SELECT n FROM t) SELECT n, '; ?' AS s FROM x;\n"), "1|; ?")
	})
}

func TestAReadThatIsCutShortSaysSo(t *testing.T) {
	const endless = "SELECT a.n FROM t a, t b, t c, t d"
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		store, rows := storeOf(t, d, "t", "n int"), make([]string, 300)
		for i := range rows {
			rows[i] = fmt.Sprint(i)
		}
		must(t, load(t, store, plan.Append, nil, rows...))
		store.Table, store.Query = "", endless
		cut := func(ctx context.Context, interrupt func()) error {
			source, err := Open(ctx, store, []int{0})
			must(t, err)
			defer func() { must(t, source.Close()) }()
			return stream.Each(source, func(r *plan.Record) bool {
				if r.Line == 1 && interrupt != nil {
					interrupt()
				}
				return interrupt != nil
			})
		}
		must(t, cut(t.Context(), nil))
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if err := cut(ctx, cancel); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled read gave %v", err)
		}
		if d.Connection.Driver != plan.SQLite {
			expectError(t, cut(t.Context(), d.Disconnect), "was lost")
		}
	})
}

// A copy of a file and its journal, taken in mid-transaction, is what a killed writer leaves.
func TestSQLiteReadsWhatAKilledWriterLeft(t *testing.T) {
	d, left := dbtest.New(t, plan.SQLite), dbtest.New(t, plan.SQLite)
	left.Connection.Path += " 100%?#.db"
	store := storeOf(t, d, "t", "s text")
	must(t, load(t, store, plan.Append, nil, "before"))
	tx := begin(t, d)
	must(t, tx.exec(t.Context(), "PRAGMA cache_size = 1"))
	must(t, put(t, tx, store, plan.Replace, nil, fmt.Sprintf("%01000000d", 1)))
	for _, suffix := range []string{"", "-journal"} {
		data, err := os.ReadFile(d.Connection.Path + suffix)
		must(t, err)
		must(t, os.WriteFile(left.Connection.Path+suffix, data, 0o600))
	}
	expectRows(t, storeOf(t, left, "t", ""), "before")
}
