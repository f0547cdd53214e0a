// Package xmlfile reads and writes the records of an XML document.
package xmlfile

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
)

// Format is XML.
type Format struct{}

// reader keeps only as much of the tree as the paths can reach from a record.
type reader struct {
	*parser
	record    recordPath
	selectors []*selector
	reach     int
	target    bool

	holding int     // open elements that are held
	ready   []*node // records that are complete
	texts   []string
	found   bool
	ended   bool
}

// Open finds the records.
func (Format) Open(request table.Request) (table.Reader, error) { return open(request) }

func open(request table.Request) (*reader, error) {
	r := &reader{target: request.Target}
	for i := range request.Columns {
		s, err := newSelector(&request.Columns[i])
		if err != nil {
			return nil, err
		}
		r.selectors, r.reach = append(r.selectors, s), max(r.reach, s.reach)
	}
	var err error
	record := strings.TrimSpace(request.File.Record)
	if record == "" {
		if record, err = guessRecord(request, r.selectors); err != nil {
			return nil, err
		}
	}
	if r.record, err = newRecordPath(record); err != nil {
		return nil, err
	}
	if r.record.expression != nil {
		r.reach = anywhere
	}
	r.parser, err = newParser(request)
	return r, err
}

// nextRecord returns a record and its text, or io.EOF.
func (r *reader) nextRecord() (*node, string, error) {
	for len(r.ready) == 0 {
		if r.ended {
			if !r.found && r.hasText && !r.target {
				return nil, "", fmt.Errorf("it has no element at %s; check the store's record", r.record.text)
			}
			return nil, "", io.EOF
		}
		if err := r.advance(); err != nil {
			return nil, "", err
		}
	}
	record, text := r.ready[0], r.texts[0]
	r.ready, r.texts, r.found = r.ready[1:], r.texts[1:], true
	return record, text, nil
}

func (r *reader) advance() error {
	element, closed, err := r.step()
	switch {
	case errors.Is(err, io.EOF):
		if r.ended = true; r.reach == anywhere || r.document.held {
			r.gather(r.document)
		}
	case err != nil:
		return err
	case r.reach == anywhere:
	case !closed:
		if top := element.ancestor(r.reach); !top.held && r.record.matches(element) {
			top.held = true
			r.holding++
		}
	case element.held:
		if r.holding--; r.holding == 0 {
			r.gather(element)
			r.forget(element)
		}
	case r.holding == 0 && r.reach == 0:
		r.forget(element)
	}
	return nil
}

func (r *reader) gather(top *node) {
	r.ready = r.record.within(top)
	for _, record := range r.ready {
		r.texts = append(r.texts, r.source(record))
	}
}

func (r *reader) cells(record *node) []cell.Cell {
	cells := make([]cell.Cell, len(r.selectors))
	for i, s := range r.selectors {
		cells[i] = s.read(record)
	}
	return cells
}

func (r *reader) Next() (table.Batch, error) {
	var batch table.Records
	for len(batch) < table.BatchSize {
		record, text, err := r.nextRecord()
		if errors.Is(err, io.EOF) && len(batch) > 0 {
			break
		}
		if err != nil {
			return nil, err
		}
		batch = append(batch, table.Record{Cells: r.cells(record), Line: record.line, Text: text})
	}
	return &batch, nil
}

func (r *reader) Estimate() int64   { return 0 }
func (r *reader) Habit() cell.Habit { return cell.MostlyPoint }
func (r *reader) Close()            { r.file.Close() }
