package db

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/db/dbtest"
	"millrace/internal/run/stream"
)

func TestMain(m *testing.M) {
	defer dbtest.Stop()
	m.Run()
}

var servers = []plan.Driver{plan.Postgres, plan.MySQL}

// storeOf makes a store from columns such as "id int; name text". Without any it declares none.
func storeOf(t *testing.T, d *dbtest.Database, table, columns string) *plan.Store {
	t.Helper()
	store := &plan.Store{ID: "s", Connection: d.Connection, Table: table, Declared: columns != ""}
	for column := range strings.SplitSeq(columns, "; ") {
		if at := strings.LastIndex(column, " "); at > 0 {
			of, err := expr.ParseType(column[at+1:])
			must(t, err)
			store.Schema = append(store.Schema, plan.Column{Name: column[:at], Type: of})
		}
	}
	return store
}

func queryOf(d *dbtest.Database, query string) *plan.Store {
	return &plan.Store{ID: "s", Connection: d.Connection, Query: query}
}

// put writes rows such as "1|a|NULL" to all of a store's columns.
func put(t *testing.T, tx *Tx, store *plan.Store, mode plan.WriteMode, key []int, lines ...string) error {
	t.Helper()
	sink, err := tx.Write(t.Context(), &plan.Write{Store: store, Mode: mode, Columns: store.Schema.Visible(), Key: key})
	if err != nil {
		return err
	}
	for _, line := range lines {
		row := make(plan.Row, len(store.Schema))
		for i, text := range strings.Split(line, "|") {
			var ok bool
			if text == "NULL" {
				continue
			}
			if row[i], ok = expr.ParseValue(text, store.Schema[i].Type); !ok {
				t.Fatalf("%q is no %s", text, store.Schema[i].Type)
			}
		}
		if err := sink.Write(row); err != nil {
			return err
		}
	}
	return sink.Close()
}

func begin(t *testing.T, d *dbtest.Database, tables ...string) *Tx {
	t.Helper()
	tx, err := Begin(t.Context(), d.Connection, tables...)
	must(t, err)
	t.Cleanup(func() { must(t, tx.Rollback()) })
	return tx
}

// load is put in a transaction of its own.
func load(t *testing.T, store *plan.Store, mode plan.WriteMode, key []int, lines ...string) error {
	t.Helper()
	tx, err := Begin(t.Context(), store.Connection, store.Table)
	if err != nil {
		return err
	}
	if err := put(t, tx, store, mode, key, lines...); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

// read gives a store's records in text order, a bad one as its error. A store with no columns is described first.
func read(t *testing.T, store *plan.Store) (lines []string, err error) {
	t.Helper()
	known := *store
	if known.Schema == nil {
		if known.Schema, err = Describe(t.Context(), store); err != nil {
			return nil, err
		}
	}
	source, err := Open(t.Context(), &known, known.Schema.Visible())
	if err != nil {
		return nil, err
	}
	err = stream.Each(source, func(record *plan.Record) bool {
		cells := []string{record.Error}
		for i, v := range record.Values {
			if record.Error == "" {
				cells = append(cells[:i], v.String())
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
		return true
	})
	slices.Sort(lines)
	return lines, errors.Join(err, source.Close())
}

func expectRows(t *testing.T, store *plan.Store, want ...string) {
	t.Helper()
	if got, err := read(t, store); err != nil || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%s%s: %v\n got %q\nwant %q", store.Table, store.Query, err, got, want)
	}
}

func expectColumns(t *testing.T, store *plan.Store, want string) {
	t.Helper()
	schema, err := Describe(t.Context(), store)
	var columns []string
	for _, c := range schema {
		columns = append(columns, c.Name+" "+c.Type.String())
	}
	if got := strings.Join(columns, "; "); err != nil || got != want {
		t.Errorf("%v\n got %s\nwant %s", err, got, want)
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func expectTables(t *testing.T, d *dbtest.Database, want ...string) {
	t.Helper()
	got, err := Tables(t.Context(), d.Connection)
	got = slices.DeleteFunc(got, func(name string) bool { return strings.HasPrefix(name, "test") }) // other tests' databases on MySQL
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got the tables %q, %v; want %q", got, err, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// hurry shortens the wait for what is never going to come, until restore is called or the test ends.
func hurry(t *testing.T) (restore func()) {
	usual := patience
	patience = time.Second
	restore = func() { patience = usual }
	t.Cleanup(restore)
	return restore
}
