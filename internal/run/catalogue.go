package run

import (
	"context"
	"io/fs"
	"slices"

	"millrace/internal/atomicfile"
	"millrace/internal/plan"
	"millrace/internal/run/db"
)

// Check connects to a database and returns its version.
func Check(ctx context.Context, connection *plan.Connection) (string, error) {
	if connection.Driver != plan.DuckDB {
		return db.Check(ctx, connection)
	}
	if isAbsent(connection.Path) {
		return "", atomicfile.Explain("open", connection.Path, fs.ErrNotExist)
	}
	versions, err := askDuck(ctx, connection, "SELECT 'DuckDB ' || ltrim(version(), 'v')")
	if err != nil {
		return "", err
	}
	return versions[0], nil
}

// Tables lists a connection's tables and views as a store would name them, but for Millrace's own. A missing file has none.
func Tables(ctx context.Context, connection *plan.Connection) ([]string, error) {
	names, err := allTables(ctx, connection)
	return slices.DeleteFunc(names, func(name string) bool { return plan.IsMarkTable(name) || name == EventTable || name == LaneTable }), err
}

func allTables(ctx context.Context, connection *plan.Connection) ([]string, error) {
	if connection.Driver != plan.DuckDB {
		return db.Tables(ctx, connection)
	}
	if isAbsent(connection.Path) {
		return nil, nil
	}
	return askDuck(ctx, connection, `SELECT CASE table_schema WHEN 'main' THEN '' ELSE table_schema || '.' END || table_name AS name
		FROM information_schema.tables WHERE table_catalog = current_database() AND table_name <> '`+markerTable+`' ORDER BY lower(name)`)
}

func askDuck(ctx context.Context, connection *plan.Connection, query string) (texts []string, err error) {
	s := newSession(ctx, 0)
	defer s.close()
	file, err := s.duckFile(connection.Path, false)
	if err != nil {
		return nil, err
	}
	rows, err := file.conn.Rows(ctx, query)
	for _, row := range rows {
		texts = append(texts, row[0].Text())
	}
	return texts, s.explain(err)
}
