// Package xlsxfile reads and writes one sheet of an Excel workbook.
package xlsxfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
	"millrace/internal/words"
)

// Format is xlsx.
type Format struct{}

type reader struct {
	*sheet
	name      string
	columns   []cell.Column
	header    table.Header
	headerRow int
	sample    []*row // rows after the header that have been read already
	places    []int  // of each column in a row
}

// noSheet counts as an empty file, since a target's sheet is made when it is missing.
type noSheet struct{ message string }

func (e noSheet) Error() string        { return e.message }
func (e noSheet) Is(target error) bool { return target == table.ErrEmpty }

// Names lists the header's names.
func (Format) Names(request table.Request) ([]string, error) {
	r, err := open(request)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	rows := make([][]string, len(r.sample))
	for i, row := range r.sample {
		rows[i] = row.texts(0)
	}
	return r.header.Used(rows), nil
}

// Open finds the sheet, its header and the columns.
func (Format) Open(request table.Request) (table.Reader, error) { return open(request) }

func open(request table.Request) (*reader, error) {
	book, err := openWorkbook(request.Path)
	if err != nil {
		return nil, err
	}
	r, err := book.choose(request)
	if err == nil {
		err = r.findPlaces()
	}
	if err != nil {
		book.close()
		return nil, err
	}
	return r, nil
}

// choose opens the store's sheet; else the first with most of its columns; else the first that has a table.
func (w *workbook) choose(request table.Request) (*reader, error) {
	var best *reader
	var names []string
	most, wanted := -1, request.ColumnNames()
	for _, part := range w.sheets {
		names = append(names, part.name)
		if request.File.Sheet == "" && part.hidden || request.File.Sheet != "" && !strings.EqualFold(part.name, request.File.Sheet) {
			continue
		}
		r, err := w.start(part, request)
		if errors.Is(err, table.ErrEmpty) && request.File.Sheet == "" {
			continue
		}
		if err != nil {
			return nil, err
		}
		score, enough := r.header.Matches(wanted), len(wanted)
		if len(wanted) == 0 {
			score, enough = min(len(r.header.Used(nil)), 2), 2
		}
		if score > most {
			best, most = r, score
		}
		if score == enough {
			break
		}
	}
	switch {
	case best != nil:
		return best, nil
	case request.File.Sheet != "":
		return nil, noSheet{fmt.Sprintf("it has no sheet %s. %s", request.File.Sheet, words.Suggest(request.File.Sheet, names))}
	}
	return nil, table.ErrEmpty
}

func (w *workbook) start(part sheetPart, request table.Request) (*reader, error) {
	s, err := w.openSheet(part)
	if err != nil {
		return nil, err
	}
	r := &reader{sheet: s, name: part.name, columns: request.Columns}
	width := 0
	for len(r.sample) < table.SampleRows {
		row, err := s.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if row.number > request.Skip() {
			r.sample, width = append(r.sample, row), max(width, len(row.cells))
		}
	}
	var texts [][]string
	var origins []int // of texts in the sample
	for i, row := range r.sample {
		if i > 0 && row.number > r.sample[i-1].number+1 {
			texts, origins = append(texts, nil), append(origins, i)
		}
		texts, origins = append(texts, row.texts(width)), append(origins, i)
	}
	at := min(0, len(texts)-1)
	if request.File.Skip == nil {
		at = table.FindHeader(texts, request.ColumnNames())
	}
	if at < 0 {
		return nil, noSheet{"its sheet " + part.name + " is empty"}
	}
	r.header, r.headerRow, r.sample = texts[at], r.sample[origins[at]].number, r.sample[origins[at]+1:]
	return r, nil
}

func (r *reader) findPlaces() error {
	slots, err := r.header.Slots(r.columns)
	if err != nil {
		return fmt.Errorf("on sheet %s, %w", r.name, err)
	}
	for i := range r.columns {
		r.places = append(r.places, slices.Index(slots, i))
	}
	return nil
}

func (r *reader) nextRow() (*row, error) {
	if len(r.sample) == 0 {
		return r.next()
	}
	row := r.sample[0]
	r.sample = r.sample[1:]
	return row, nil
}

func (r *reader) record(row *row) table.Record {
	record := table.Record{Cells: make([]cell.Cell, len(r.places)), Line: int64(row.number), Text: strings.Join(row.texts(0), ",")}
	for i, place := range r.places {
		switch c := row.at(place); {
		case c.Form == cell.Number && r.columns[i].Type.Kind == expr.Float:
			record.Cells[i] = cell.Cell{Text: c.stored, Form: cell.Number}
		case c.Form == cell.Fault && slices.Contains(r.columns[i].Nulls, c.stored):
			record.Cells[i].Form = cell.Null
		default:
			record.Cells[i] = c.Cell
		}
	}
	return record
}

func (r *reader) Next() (table.Batch, error) {
	var batch table.Records
	for len(batch) < table.BatchSize {
		row, err := r.nextRow()
		if errors.Is(err, io.EOF) && len(batch) > 0 {
			break
		}
		if err != nil {
			return nil, err
		}
		batch = append(batch, r.record(row))
	}
	return &batch, nil
}

func (r *reader) Estimate() int64   { return int64(max(r.height-r.headerRow, 0)) }
func (r *reader) Habit() cell.Habit { return cell.Either }
func (r *reader) Close()            { r.close() }
