// Package stream is how rows come out of and go into stores, whatever the store is.
package stream

import (
	"errors"
	"io"

	"millrace/internal/plan"
)

// Source gives the records of a store in order, a block at a time.
type Source interface {
	// Next returns the next block, or io.EOF. It does little work and is called by one goroutine at a time.
	Next() (Block, error)
	// Estimate guesses the number of records, for planning and progress; 0 when there is no telling.
	Estimate() int64
	Close() error
}

// Block is consecutive records. Different blocks may be read on different goroutines at once, and
// that is where the parsing happens.
type Block interface {
	// Read fills record with the next one, reusing record.Values, and returns false at the end.
	// Texts may point into the block: clone those that are kept after the end.
	Read(record *plan.Record) bool
}

// Sink takes the rows of a file that is being written.
type Sink interface {
	// Write does not keep row.
	Write(row plan.Row) error
	// Close finishes the file.
	Close() error
}

// Each calls visit for every record of source, in order, until it returns false.
func Each(source Source, visit func(*plan.Record) bool) error {
	var record plan.Record
	for {
		block, err := source.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		for block.Read(&record) {
			if !visit(&record) {
				return nil
			}
		}
	}
}
