package run

import (
	"context"
	"errors"
	"io"

	"millrace/internal/event"
	"millrace/internal/plan"
	"millrace/internal/run/db"
	"millrace/internal/run/duck"
	"millrace/internal/run/files"
	"millrace/internal/run/sqlgen"
	"millrace/internal/run/stream"
)

// input is an opened store: a source, or a table that the engine reads by itself.
type input struct {
	source stream.Source
	table  *sqlgen.Table
	rows   int64 // of the table, roughly
}

func (in input) estimate() int64 {
	if in.source != nil {
		return in.source.Estimate()
	}
	return in.rows
}

// open prepares to read some columns of a store, and refuses one that has lost any of them.
func (s *session) open(store *plan.Store, columns []int) (input, error) {
	var source stream.Source
	orphan, err := s.isOrphan(store)
	switch {
	case err != nil:
	case orphan:
		source = rowSource(nil)
	case store.Inline:
		rows := make([]plan.Row, len(store.Rows))
		for i, row := range store.Rows {
			rows[i] = plan.Pick(row, columns)
		}
		source = rowSource(rows)
	case store.Event:
		var records []plan.Record
		records, err = event.SampleRecords(store, columns)
		source = &sampleSource{records: records}
	case isParquet(store):
		return s.openParquet(store, columns)
	case isDuckDB(store):
		return s.openDuck(store, columns)
	case store.File != nil:
		source, err = files.Open(store, columns)
	case store.Connection != nil:
		source, err = db.Open(s.ctx, store, columns)
	default:
		err = errors.New("the store " + store.ID + " has no file, connection or rows")
	}
	if err != nil {
		return input{}, err
	}
	return input{source: s.own(source)}, nil
}

// each visits the records of a store in order, until visit returns false.
func (s *session) each(store *plan.Store, columns []int, visit func(*plan.Record) bool) error {
	in, err := s.open(store, columns)
	if err != nil {
		return err
	}
	if in.source == nil {
		in.source = s.records(s.engine, in.table, in.rows)
	}
	if err = stream.Each(in.source, func(record *plan.Record) bool { return s.ctx.Err() == nil && visit(record) }); err != nil {
		return err
	}
	return s.ctx.Err()
}

// memorySource is rows in memory, as one block.
type memorySource struct {
	rows  []plan.Row
	given bool
	next  int
}

func rowSource(rows []plan.Row) stream.Source { return &memorySource{rows: rows} }

func (m *memorySource) Next() (stream.Block, error) {
	if m.given {
		return nil, io.EOF
	}
	m.given = true
	return m, nil
}

func (m *memorySource) Read(record *plan.Record) bool {
	if m.next == len(m.rows) {
		return false
	}
	*record = plan.Record{Values: append(record.Values[:0], m.rows[m.next]...), Line: int64(m.next + 1)}
	m.next++
	return true
}

func (m *memorySource) Estimate() int64 { return int64(len(m.rows)) }
func (*memorySource) Close() error      { return nil }

// tableSource reads a table on a connection that it has to itself, with the same SQL as the engine would.
type tableSource struct {
	ctx    context.Context
	conn   *duck.Conn
	parts  []*sqlgen.Table
	rows   int64
	cursor *duck.Cursor // over the first part
}

func (s *session) records(conn *duck.Conn, table *sqlgen.Table, estimate int64) stream.Source {
	return s.own(&tableSource{ctx: s.ctx, conn: conn, parts: table.Parts(), rows: estimate})
}

func (t *tableSource) Next() (stream.Block, error) {
	for len(t.parts) > 0 {
		if t.cursor == nil {
			cursor, err := t.conn.Query(t.ctx, t.parts[0].Records(true))
			if err != nil {
				return nil, err
			}
			t.cursor = cursor
		}
		chunk, err := t.cursor.Next()
		if !errors.Is(err, io.EOF) {
			return &recordBlock{chunk: chunk, width: len(t.parts[0].Schema)}, err
		}
		t.cursor.Close()
		t.parts, t.cursor = t.parts[1:], nil
	}
	return nil, io.EOF
}

func (t *tableSource) Estimate() int64 { return t.rows }

func (t *tableSource) Close() error {
	if t.cursor != nil {
		t.cursor.Close()
	}
	return nil
}

type recordBlock struct {
	chunk       *duck.Chunk
	width, next int
}

func (b *recordBlock) Read(record *plan.Record) bool {
	if b.next == b.chunk.Len() {
		return false
	}
	*record = recordOf(b.chunk.Row(b.next, record.Values), b.width)
	b.next++
	return true
}

// recordOf reads a row of that many values and then sqlgen.RecordColumns.
func recordOf(row plan.Row, width int) plan.Record {
	about := row[width:]
	record := plan.Record{Values: row[:width], Line: about[0].Int(), Raw: about[1].Text(), Error: about[2].Text(), File: about[3].Text()}
	if record.Error != "" {
		clear(record.Values)
	}
	return record
}
