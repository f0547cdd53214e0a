package run

import (
	"context"
	"os"
	"strings"

	"millrace/internal/atomicfile"
	"millrace/internal/plan"
	"millrace/internal/run/duck"
	"millrace/internal/run/journal"
	"millrace/internal/run/sqlgen"
)

// markerTable holds the commit marker of a process that also writes files, until those are in place.
const markerTable = "millrace_commits"

// duckTarget is a transaction on a DuckDB file.
type duckTarget struct {
	*session
	file    *duckFile
	conn    *duck.Conn // the engine itself, when the file is its home
	created map[string][]sqlgen.Found
	// linked is set when foreign keys make the order of writes to different tables matter.
	linked bool
}

// createDuckFile makes a database under another name first, since half a header could never be opened again.
func createDuckFile(path string, files *journal.Tx) error {
	scratch := files.Scratch(path)
	if err := duck.CreateFile(scratch); err != nil {
		return err
	}
	if err := os.Rename(scratch, path); err != nil {
		return atomicfile.Explain("create", path, err)
	}
	return nil
}

func (s *session) beginDuck(path string) (target *duckTarget, err error) {
	target = &duckTarget{session: s, created: map[string][]sqlgen.Found{}}
	if target.file, err = s.duckFile(path, true); err != nil {
		return nil, err
	}
	if s.home == nil {
		s.home = target.file
		err = s.startEngine()
		target.conn = s.engine
	} else {
		target.conn, err = s.connect(target.file.Instance)
	}
	if err == nil && len(target.file.tables) > 1 {
		var links []plan.Row
		links, err = target.conn.Rows(s.ctx, "SELECT table_name FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY'")
		target.linked = len(links) > 0
	}
	if err != nil {
		return nil, err
	}
	return target, target.conn.Exec(s.ctx, "BEGIN")
}

func (d *duckTarget) lane(w *plan.Write) string {
	if d.linked {
		return d.file.path
	}
	return d.file.path + strings.ToLower(d.file.tableSQL(w.Store.Table))
}

func (d *duckTarget) write(w *plan.Write, rows string) error {
	table := d.file.tableSQL(w.Store.Table)
	found, err := d.ensureTable(w.Store, table)
	if err != nil {
		return err
	}
	apply := func(rows string) ([]string, error) { return sqlgen.Apply(w, rows, table, found, d.file.place(w.Store)) }
	if d.conn == d.engine {
		statements, err := apply(rows)
		if err != nil {
			return err
		}
		return d.conn.Exec(d.ctx, statements...)
	}
	cursor, err := d.engine.Query(d.ctx, rows)
	if err != nil {
		return err
	}
	defer cursor.Close()
	feed := &duck.Feed{Source: cursor.Source(), Types: sqlgen.Types(w.Store.Schema.Pick(w.Columns)), InOrder: true}
	return d.feed(d.conn, feed, func(rows string) ([]string, error) {
		if !w.IsKeyed() {
			return apply(rows)
		}
		copied := sqlgen.Temporary("rows")
		statements, err := apply("SELECT * FROM " + copied)
		return append([]string{"CREATE OR REPLACE TEMPORARY TABLE " + copied + " AS " + rows}, statements...), err
	})
}

// ensureTable returns a table's columns, after creating it if it is missing.
func (d *duckTarget) ensureTable(store *plan.Store, table string) ([]sqlgen.Found, error) {
	key := strings.ToLower(table)
	if found := d.created[key]; found != nil {
		return found, nil
	}
	if _, found, err := d.file.locate(store); found != nil || err != nil {
		return found, err
	}
	d.created[key] = sqlgen.FoundIn(store.Schema)
	named, _ := d.file.table(store.Table)
	return d.created[key], d.conn.Exec(d.ctx, "CREATE SCHEMA IF NOT EXISTS "+d.file.schemaSQL(named), sqlgen.CreateTable(table, store.Schema))
}

func (d *duckTarget) mark(id string) error {
	table := d.file.tableSQL(markerTable)
	return d.conn.Exec(d.ctx, "CREATE TABLE IF NOT EXISTS "+table+" (id VARCHAR)", "INSERT INTO "+table+" VALUES ("+sqlgen.Text(id)+")")
}

func (d *duckTarget) commit() error {
	err := d.conn.Exec(context.WithoutCancel(d.ctx), "COMMIT")
	if err != nil && strings.Contains(err.Error(), "COMMIT succeeded and is durable") {
		return nil // only the tidying of the log failed, as on a disk that is nearly full; the next writer does it
	}
	return err
}

func (d *duckTarget) unmark(id string) error {
	ctx, table := context.WithoutCancel(d.ctx), d.file.tableSQL(markerTable)
	others, err := d.conn.Rows(ctx, "SELECT id FROM "+table+" WHERE id <> "+sqlgen.Text(id))
	switch {
	case err != nil:
		return err
	case len(others) == 0:
		return d.conn.Exec(ctx, "DROP TABLE "+table)
	}
	return d.conn.Exec(ctx, "DELETE FROM "+table+" WHERE id = "+sqlgen.Text(id))
}

// duckMarked reports whether a file holds a commit marker.
func (s *session) duckMarked(path, id string) (bool, error) {
	file, err := s.duckFile(path, false)
	if err != nil {
		return false, err
	}
	if _, found := file.table(markerTable); !found {
		return false, nil
	}
	rows, err := file.conn.Rows(s.ctx, "SELECT id FROM "+file.tableSQL(markerTable)+" WHERE id = "+sqlgen.Text(id))
	return len(rows) > 0, err
}
