package run

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"millrace/internal/plan"
	"millrace/internal/run/db"
	"millrace/internal/run/duck"
	"millrace/internal/run/sqlgen"
	"millrace/internal/words"
)

// duckFile is an open DuckDB file, as it was before the process.
type duckFile struct {
	*duck.Instance
	ctx     context.Context
	path    string
	conn    *duck.Conn // for looking things up, outside any transaction
	catalog string
	tables  []duckTable // without views
}

type duckTable struct {
	schema, name string
	rows         int64
}

func (d *duckFile) listTables() error {
	rows, err := d.conn.Rows(d.ctx, `SELECT current_database(), schema_name, table_name, estimated_size
		FROM (SELECT 1) LEFT JOIN duckdb_tables() ON database_name = current_database()`)
	for _, row := range rows {
		if d.catalog = row[0].Text(); !row[2].IsNull() {
			d.tables = append(d.tables, duckTable{row[1].Text(), row[2].Text(), row[3].Int()})
		}
	}
	return err
}

// isLinked reports whether foreign keys tie any tables together.
func (d *duckFile) isLinked() (bool, error) {
	if len(d.tables) < 2 {
		return false, nil
	}
	links, err := d.conn.Rows(d.ctx, "SELECT table_name FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY'")
	return len(links) > 0, err
}

// table finds a table by the name that a store gives it. It is not found when it is missing or is a view.
func (d *duckFile) table(name string) (table duckTable, found bool) {
	table = duckTable{schema: "main", name: name}
	if schema, rest, ok := strings.Cut(name, "."); ok {
		table = duckTable{schema: schema, name: rest}
	}
	i := slices.IndexFunc(d.tables, func(t duckTable) bool {
		return strings.EqualFold(t.schema, table.schema) && strings.EqualFold(t.name, table.name)
	})
	if i < 0 {
		return table, false
	}
	return d.tables[i], true
}

func (d *duckFile) schemaSQL(t duckTable) string {
	return sqlgen.Name(d.catalog) + "." + sqlgen.Name(t.schema)
}

func (d *duckFile) tableSQL(name string) string {
	t, _ := d.table(name)
	return d.schemaSQL(t) + "." + sqlgen.Name(t.name)
}

func (d *duckFile) place(store *plan.Store) string {
	if store.Table == "" {
		return "the query of " + store.ID
	}
	return "the table " + store.Table + " in " + filepath.Base(d.path)
}

// locate returns what follows FROM to read a store, and its columns; none when there is no such table.
func (d *duckFile) locate(store *plan.Store) (from string, found []sqlgen.Found, err error) {
	if store.Table == "" {
		query, err := d.conn.OneSelect(d.ctx, store.Query)
		if err == nil {
			found, err = d.conn.Columns(d.ctx, query)
		}
		if err != nil {
			return "", nil, fmt.Errorf("cannot run %s: %w", d.place(store), err)
		}
		return "(" + query + ")", found, nil
	}
	if t, isTable := d.table(store.Table); !isTable {
		views, err := d.conn.Rows(d.ctx, "SELECT view_name FROM duckdb_views() WHERE database_name = current_database() AND lower(schema_name) = lower("+
			sqlgen.Text(t.schema)+") AND lower(view_name) = lower("+sqlgen.Text(t.name)+")")
		if len(views) == 0 {
			return "", nil, err
		}
	}
	from = d.tableSQL(store.Table)
	if found, err = d.conn.Columns(d.ctx, "SELECT * FROM "+from); err != nil {
		return "", nil, fmt.Errorf("cannot read %s: %w", d.place(store), err)
	}
	return from, found, nil
}

func (d *duckFile) missing(store *plan.Store) error {
	names := make([]string, len(d.tables))
	for i, t := range d.tables {
		names[i] = strings.TrimPrefix(t.schema+"."+t.name, "main.")
	}
	return errors.New(strings.TrimSpace(filepath.Base(d.path) + " has no table " + store.Table + ". " + words.Suggest(store.Table, names)))
}

// openDuck prepares to read a DuckDB table or query.
func (s *session) openDuck(store *plan.Store, columns []int) (input, error) {
	if store.Target && isAbsent(store.Connection.Path) {
		return input{source: rowSource(nil)}, nil
	}
	file, err := s.duckFile(store.Connection.Path, false)
	if err != nil {
		return input{}, err
	}
	from, found, err := file.locate(store)
	switch {
	case err != nil:
		return input{}, err
	case found == nil && store.Target:
		return input{source: rowSource(nil)}, nil
	case found == nil:
		return input{}, file.missing(store)
	}
	for _, f := range found {
		if store.Floor != nil && strings.EqualFold(f.Name, store.Floor.Column.Name) && !f.IsZoned() {
			from = "(SELECT * FROM " + from + db.Above(store.Floor, sqlgen.Name(f.Name), f.Natural()) + ")"
		}
	}
	table := &sqlgen.Table{Schema: store.Schema.Pick(columns)}
	if err := table.Add(from, found, 0, "", file.place(store)); err != nil {
		return input{}, err
	}
	known, _ := file.table(store.Table)
	if file == s.home && store.Table != "" {
		return input{table: table, rows: known.rows}, nil
	}
	conn, err := s.connect(file.Instance)
	if err == nil {
		err = conn.Exec(s.ctx, "BEGIN TRANSACTION READ ONLY")
	}
	return input{source: s.records(conn, table, known.rows)}, err
}
