package files

import (
	"errors"
	"io"
	"strings"

	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
	"millrace/internal/run/stream"
)

// Open reads the chosen columns of a store's files. Every file is checked before any record is given.
// A target that does not exist yet is empty.
func Open(store *plan.Store, columns []int) (stream.Source, error) {
	paths, err := Expand(store.File)
	if err != nil {
		return nil, err
	}
	s := &source{chosen: columns}
	for _, path := range paths {
		if store.Target && isAbsent(path) {
			continue
		}
		p, err := storePart(store, path)
		if err != nil {
			return nil, err
		}
		estimate, err := p.prepare(columns)
		if store.Target && errors.Is(err, table.ErrEmpty) {
			continue
		}
		if err != nil {
			return nil, p.explain("read", err)
		}
		s.parts, s.estimate = append(s.parts, p), s.estimate+estimate
	}
	return s, nil
}

type source struct {
	parts    []*part      // those that are not finished
	reader   table.Reader // of the first of them
	chosen   []int
	estimate int64
}

func (s *source) Next() (stream.Block, error) {
	for len(s.parts) > 0 {
		p := s.parts[0]
		if s.reader == nil {
			reader, err := p.format.Open(p.Request)
			if err != nil {
				return nil, p.explain("read", err)
			}
			s.reader = reader
		}
		batch, err := s.reader.Next()
		if err == nil {
			return &block{part: p, batch: batch, chosen: s.chosen, raw: table.Record{Cells: make([]cell.Cell, len(p.Columns))}}, nil
		}
		if !errors.Is(err, io.EOF) {
			return nil, p.explain("read", err)
		}
		s.reader.Close()
		s.parts, s.reader = s.parts[1:], nil
	}
	return nil, io.EOF
}

func (s *source) Estimate() int64 { return s.estimate }

func (s *source) Close() error {
	if s.reader != nil {
		s.reader.Close()
	}
	s.parts, s.reader = nil, nil
	return nil
}

type block struct {
	part   *part
	batch  table.Batch
	chosen []int
	raw    table.Record
}

func (b *block) Read(record *plan.Record) bool {
	if !b.batch.Read(&b.raw) {
		return false
	}
	b.part.convert(&b.raw, b.chosen, record)
	return true
}

// convert gives types to the chosen cells of a record.
func (p *part) convert(raw *table.Record, chosen []int, record *plan.Record) {
	if cap(record.Values) < len(chosen) {
		record.Values = make(plan.Row, len(chosen))
	}
	values, problem := record.Values[:len(chosen)], raw.Error
	if problem == "" {
		problem = cell.ParseRow(p.Columns, raw.Cells, chosen, values)
	}
	record.Values, record.File, record.Line, record.Raw, record.Error = values, p.shown, raw.Line, "", problem
	if problem != "" {
		clear(values)
		record.Raw = strings.ToValidUTF8(raw.Text, "\ufffd")
	}
}
