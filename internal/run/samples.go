package run

import (
	"io"

	"millrace/internal/plan"
	"millrace/internal/run/stream"
)

// sampleSource is the records of an event store's samples, as one block.
type sampleSource struct {
	records []plan.Record
	given   bool
	next    int
}

func (s *sampleSource) Next() (stream.Block, error) {
	if s.given {
		return nil, io.EOF
	}
	s.given = true
	return s, nil
}

func (s *sampleSource) Read(record *plan.Record) bool {
	if s.next == len(s.records) {
		return false
	}
	*record = s.records[s.next]
	s.next++
	return true
}

func (s *sampleSource) Estimate() int64 { return int64(len(s.records)) }
func (*sampleSource) Close() error      { return nil }
