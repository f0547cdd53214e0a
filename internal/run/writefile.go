package run

import (
	"errors"
	"io"

	"millrace/internal/plan"
	"millrace/internal/run/duck"
	"millrace/internal/run/files"
	"millrace/internal/run/sqlgen"
	"millrace/internal/run/stream"
)

// writeFile makes a file's next content at staged, from the rows of a SELECT and the content at current.
func (s *session) writeFile(w *plan.Write, rows, staged, current string) error {
	var sink stream.Sink
	var err error
	switch {
	case isParquet(w.Store):
		return s.writeParquet(w, rows, staged, current)
	case w.Mode == plan.Replace:
		sink, err = files.Replace(w.Store, staged, current)
	case w.Mode == plan.Append:
		sink, err = files.Rewrite(w.Store, staged, current, nil)
	default:
		sink, rows, err = s.editFile(w, rows, staged, current)
	}
	if err != nil {
		return err
	}
	if w.Mode == plan.Update || w.Mode == plan.Delete {
		return sink.Close()
	}
	return s.pour(rows, &wideSink{sink, w.Columns, make(plan.Row, len(w.Store.Schema))})
}

// pour writes the rows of a SELECT to a sink, and closes it.
func (s *session) pour(rows string, sink stream.Sink) error {
	err := s.fill(sink, rows)
	if closeErr := sink.Close(); err == nil {
		err = closeErr
	}
	return err
}

// fill writes the rows of a SELECT to a sink, and counts them.
func (s *session) fill(sink stream.Sink, rows string) error {
	return s.engine.Each(s.ctx, rows, func(row plan.Row) error {
		s.written.Add(1)
		return sink.Write(row)
	})
}

// wideSink spreads the columns of a write over those of its store.
type wideSink struct {
	stream.Sink
	columns []int
	row     plan.Row
}

func (s *wideSink) Write(row plan.Row) error {
	for i, position := range s.columns {
		s.row[position] = row[i]
	}
	return s.Sink.Write(s.row)
}

// editFile updates or deletes the records that a write's rows match, and returns a SELECT of the other rows.
// The engine does the matching, so that neither side has to fit in memory.
func (s *session) editFile(w *plan.Write, rows, staged, current string) (sink stream.Sink, unmatched string, err error) {
	existing := sqlgen.Temporary("keys")
	if err := s.loadKeys(w, current, existing); err != nil {
		return nil, "", err
	}
	matched, unmatched := sqlgen.Changes(w, rows, existing)
	cursor, err := s.engine.Query(s.ctx, matched)
	if err != nil {
		return nil, "", err
	}
	defer cursor.Close()
	e := editor{write: w, sets: w.Sets(), matches: cursor, chunk: &duck.Chunk{}}
	if sink, err = files.Rewrite(w.Store, staged, current, e.edit); err == nil && e.err != nil && !errors.Is(e.err, io.EOF) {
		_ = sink.Close()
		err = e.err
	}
	return sink, unmatched, err
}

// loadKeys makes a table of the key and the position of each record in a file.
func (s *session) loadKeys(w *plan.Write, path, table string) error {
	store, file := *w.Store, *w.Store.File
	store.File, store.Target, file.Path = &file, true, path
	scan := plan.NewScan(&store, plan.Pick(w.Columns, w.Key), "position", false)
	source, err := files.Open(&store, scan.Columns)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	return s.feed(s.engine, &duck.Feed{Source: source, Types: sqlgen.Types(scan.Schema()), Position: true}, func(rows string) ([]string, error) {
		return []string{"CREATE OR REPLACE TEMPORARY TABLE " + table + " AS " + rows}, nil
	})
}

// editor walks a file's records and the rows that match them side by side.
type editor struct {
	write    *plan.Write
	sets     []int
	matches  *duck.Cursor
	chunk    *duck.Chunk
	next     int
	match    plan.Row // a record's position, then the row for it
	position int64
	err      error
}

func (e *editor) edit(record plan.Row) (plan.Row, bool) {
	e.position++
	for e.err == nil && (e.match == nil || e.match[0].Int() < e.position) {
		if e.next == e.chunk.Len() {
			e.chunk, e.err = e.matches.Next()
			e.next = 0
			continue
		}
		e.match = e.chunk.Row(e.next, e.match)
		e.next++
	}
	if e.err != nil || e.match[0].Int() != e.position {
		return record, true
	}
	for _, i := range e.sets {
		record[e.write.Columns[i]] = e.match[i+1]
	}
	return record, e.write.Mode != plan.Delete
}
