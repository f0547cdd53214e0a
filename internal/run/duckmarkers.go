package run

import (
	"context"
	"strings"

	"millrace/internal/run/sqlgen"
)

// markerTable holds the ids of transactions whose files may still have to be put in place, or whose run may be resumed.
const markerTable = "millrace_commits"

func (d *duckFile) createMarkersSQL() string {
	return "CREATE TABLE IF NOT EXISTS " + d.tableSQL(markerTable) + " (id VARCHAR)"
}

// readyMarkers makes the table ahead of the transactions, since two that both made it could not both commit.
func (f *pooledFile) readyMarkers(file *duckFile) (err error) {
	f.Lock()
	defer f.Unlock()
	if !f.hasMarkers {
		err = file.conn.Exec(file.ctx, file.createMarkersSQL())
		f.hasMarkers, f.expectsMarkers = err == nil, true
	}
	return err
}

func (d *duckTarget) mark(id string) error {
	return d.conn.Exec(d.ctx, d.file.createMarkersSQL(), "INSERT INTO "+d.file.tableSQL(markerTable)+" VALUES ("+sqlgen.Text(id)+")")
}

func (d *duckTarget) unmark(id string) error { return d.file.unmark(id) }

// unmark removes markers, and with the last of them their table.
func (d *duckFile) unmark(ids ...string) error {
	ctx, table := context.WithoutCancel(d.ctx), d.tableSQL(markerTable)
	texts := []string{"''"}
	for _, id := range ids {
		texts = append(texts, sqlgen.Text(id))
	}
	among := " IN (" + strings.Join(texts, ", ") + ")"
	others, err := d.conn.Rows(ctx, "SELECT id FROM "+table+" WHERE id NOT"+among+" LIMIT 1")
	switch {
	case err != nil:
		return err
	case len(others) == 0:
		return d.conn.Exec(ctx, "DROP TABLE "+table)
	}
	return d.conn.Exec(ctx, "DELETE FROM "+table+" WHERE id"+among)
}

// duckMarkers lists the markers that a file holds.
func (s *session) duckMarkers(path string) (ids []string, err error) {
	file, err := s.duckFile(path, false)
	if err != nil {
		return nil, err
	}
	if _, found := file.table(markerTable); !found {
		return nil, nil
	}
	rows, err := file.conn.Rows(s.ctx, "SELECT id FROM "+file.tableSQL(markerTable))
	for _, row := range rows {
		ids = append(ids, row[0].Text())
	}
	return ids, err
}
