// Package scripttest runs exported scripts for tests.
package scripttest

import (
	"database/sql"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2" // the driver
)

// DuckDB runs a script as DuckDB's own shell would, on an instance that has nothing of Millrace's.
func DuckDB(t *testing.T, script string) error {
	t.Helper()
	db, err := sql.Open("duckdb", "")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	_, err = db.ExecContext(t.Context(), strings.Replace(script, "\n.bail on\n", "\n", 1))
	return err
}
