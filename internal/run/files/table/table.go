// Package table is what the file formats have in common: records of untyped cells, and how to find a header.
package table

import (
	"cmp"
	"errors"
	"io"

	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/textfile"
	"millrace/internal/run/stream"
)

// Request is one file of a store, and the columns that the store has.
type Request struct {
	File    *plan.File
	Path    string
	Columns []cell.Column
	Target  bool // the scenario writes it, so it may have lost all its records
}

// Format is a file syntax. Its errors do not name the file; the caller does.
type Format interface {
	// Names lists the columns that the file has.
	Names(Request) ([]string, error)
	Open(Request) (Reader, error)
	// Create starts a file at staged, to take the place of the one at the request's path, if there is one.
	Create(request Request, staged string) (stream.Sink, error)
	// Extend copies the file to staged, through edit unless that is nil, and returns a sink for further rows.
	Extend(request Request, staged string, edit Edit) (stream.Sink, error)
}

// Reader gives a file's records in order.
type Reader interface {
	// Next returns the next batch, or io.EOF.
	Next() (Batch, error)
	Estimate() int64
	Habit() cell.Habit
	Close()
}

// Batch is consecutive records. It can be read on any goroutine, also after its reader is closed.
type Batch interface {
	// Read fills record, whose Cells has room for the request's columns, and returns false at the end.
	Read(record *Record) bool
}

// Record is a record before its cells have types.
type Record struct {
	Cells []cell.Cell // one for each column of the request
	Line  int64
	Text  string
	Error string
}

// Records is a batch that has been read already.
type Records []Record

// BatchSize is the number of records in a batch, where a format is free to choose.
const BatchSize = 1024

func (r *Records) Read(record *Record) bool {
	if len(*r) == 0 {
		return false
	}
	*record, *r = (*r)[0], (*r)[1:]
	return true
}

// Change is what becomes of a record. The zero Change keeps it as it is.
type Change struct {
	Delete  bool
	Row     plan.Row // the record's values afterwards
	Columns []int    // those that differ from before
}

// Edit decides what becomes of a record.
type Edit func(*Record) (Change, error)

// ErrEmpty is the error for a file, or a sheet, with nothing in it.
var ErrEmpty = errors.New("it is empty")

// NotText is the error of a record with bytes that its encoding lacks.
const NotText = "the record has bytes that are not text in the file's encoding; give the store an encoding, such as windows-1252"

// Each calls visit for the records of a reader until it returns false, and reports whether it saw them all.
func Each(reader Reader, columns int, visit func(*Record) bool) (all bool, err error) {
	record := Record{Cells: make([]cell.Cell, columns)}
	for {
		batch, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return true, nil
		}
		if err != nil {
			return false, err
		}
		for batch.Read(&record) {
			if !visit(&record) {
				return false, nil
			}
		}
	}
}

// Apply passes each record of a reader through edit, unless that is nil, and gives it to apply with its change.
func (edit Edit) Apply(reader Reader, columns int, apply func(*Record, Change) error) error {
	var failure error
	_, err := Each(reader, columns, func(record *Record) bool {
		var change Change
		if edit != nil {
			change, failure = edit(record)
		}
		if failure == nil {
			failure = apply(record, change)
		}
		return failure == nil
	})
	return cmp.Or(failure, err)
}

// ColumnNames lists the names of the request's columns.
func (r Request) ColumnNames() []string {
	names := make([]string, len(r.Columns))
	for i := range r.Columns {
		names[i] = r.Columns[i].Name
	}
	return names
}

// CreateText starts a text file in the store's encoding.
func (r Request) CreateText(staged string) (*textfile.Writer, error) {
	encoding, err := textfile.Named(r.File.Encoding)
	if err != nil {
		return nil, err
	}
	return textfile.Create(staged, encoding, r.File.Gzip)
}

// CreateTextLike starts a text file in the encoding of the request's file.
func (r Request) CreateTextLike(staged string) (*textfile.Writer, error) {
	encoding, err := textfile.EncodingOf(r.Path, r.File.Encoding)
	if err != nil {
		return nil, err
	}
	return textfile.Create(staged, encoding, r.File.Gzip)
}

// Skip returns the number of lines that the store says are above its header.
func (r Request) Skip() int {
	if r.File.Skip == nil {
		return 0
	}
	return max(*r.File.Skip, 0)
}

// Started returns sink, or closes it when err says that it could not be started.
func Started(sink stream.Sink, err error) (stream.Sink, error) {
	if err != nil {
		_ = sink.Close()
		return nil, err
	}
	return sink, nil
}
