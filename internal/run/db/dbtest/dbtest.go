// Package dbtest gives tests an empty database on SQLite, PostgreSQL or MariaDB. A server is started when a test
// first needs it, on the loopback address and in a temporary folder. Call Stop from TestMain.
package dbtest

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	_ "github.com/go-sql-driver/mysql" // the drivers through which tests look at a database
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"millrace/internal/plan"
)

// The login of the servers. The password needs escaping in a URL, and is in the environment variable.
const (
	User             = "tester"
	Password         = "s3cr3t p@ss/w:rd?#%&"
	PasswordVariable = "MILLRACE_TEST_PASSWORD"
)

// Database is one test's database, with a way in that does not go through Millrace.
type Database struct {
	Connection *plan.Connection
	// Address is a server's host and port, and Name the database on it.
	Address, Name string

	t    testing.TB
	pool *sql.DB
}

var serial atomic.Int64

// New returns an empty database. A SQLite file does not exist until something writes to it.
func New(t testing.TB, driver plan.Driver) *Database {
	t.Helper()
	d := &Database{Connection: &plan.Connection{ID: "dw", Driver: driver}, t: t}
	var err error
	if driver == plan.SQLite {
		d.Connection.Path = filepath.Join(t.TempDir(), "dw.sqlite")
		d.pool, err = sql.Open("sqlite", d.Connection.Path)
	} else {
		err = d.create(servers[driver])
	}
	if err != nil {
		t.Fatal(err)
	}
	d.pool.SetMaxIdleConns(0)
	t.Cleanup(func() { _ = d.pool.Close() })
	return d
}

func (d *Database) create(s *server) error {
	if err := s.ready(); err != nil {
		return err
	}
	d.Address, d.Name = s.address, fmt.Sprintf("test%d", serial.Add(1))
	d.Connection.URL = fmt.Sprintf("%s://%s:${env:%s}@%s/%s", d.Connection.Driver, User, PasswordVariable, d.Address, d.Name)
	_, err := s.admin.Exec("CREATE DATABASE " + d.Name)
	if err == nil {
		d.pool, err = s.open(s.address, d.Name)
	}
	return err
}

// Each runs a subtest on an empty database of each of the drivers, or of all three when none is given.
func Each(t *testing.T, test func(*testing.T, *Database), drivers ...plan.Driver) {
	t.Helper()
	if drivers == nil {
		drivers = []plan.Driver{plan.SQLite, plan.Postgres, plan.MySQL}
	}
	for _, driver := range drivers {
		t.Run(string(driver), func(t *testing.T) { test(t, New(t, driver)) })
	}
}

// Exec runs statements, and ends the test when one fails.
func (d *Database) Exec(statements ...string) {
	d.t.Helper()
	for _, statement := range statements {
		if _, err := d.pool.Exec(statement); err != nil {
			d.t.Fatalf("%s: %v", statement, err)
		}
	}
}

// Rows returns the rows of a query in text order, each as "1|a|NULL".
func (d *Database) Rows(query string) []string {
	d.t.Helper()
	lines, err := d.rows(query)
	if err != nil {
		d.t.Fatalf("%s: %v", query, err)
	}
	slices.Sort(lines)
	return lines
}

func (d *Database) rows(query string) (lines []string, err error) {
	rows, err := d.pool.Query(query)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values, targets, cells := make([]sql.NullString, len(names)), make([]any, len(names)), make([]string, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		for i, value := range values {
			if cells[i] = value.String; !value.Valid {
				cells[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines, rows.Err()
}

// Expect fails the test unless a query gives these rows, in any order.
func (d *Database) Expect(query string, want ...string) {
	d.t.Helper()
	if got := d.Rows(query); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		d.t.Errorf("%s\n got %q\nwant %q", query, got, want)
	}
}

// Disconnect has the server end every other connection to this database, as a restart would.
func (d *Database) Disconnect() {
	d.t.Helper()
	s := servers[d.Connection.Driver]
	for _, id := range d.Rows(s.others) {
		_, _ = d.pool.Exec(fmt.Sprintf(s.disconnect, id)) // it may have ended by itself
	}
}
