// Package fixedfile reads and writes text whose columns have fixed widths, counted in characters.
package fixedfile

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
	"millrace/internal/run/files/textfile"
)

// Format is fixed-width text.
type Format struct{}

// Names fails, as there is no header.
func (Format) Names(table.Request) ([]string, error) {
	return nil, errors.New("a fixed-width file has no header; declare its columns, each with a width")
}

type reader struct {
	blocks   *textfile.Blocks
	columns  []cell.Column
	preamble string
	estimate int64
}

// Open passes over the lines that the store skips.
func (Format) Open(request table.Request) (table.Reader, error) { return open(request) }

func open(request table.Request) (*reader, error) {
	if err := checkWidths(request.Columns); err != nil {
		return nil, err
	}
	blocks, err := textfile.OpenBlocks(request.Path, request.File.Encoding)
	if err != nil {
		return nil, err
	}
	r := &reader{blocks: blocks, columns: request.Columns}
	for skip := request.Skip(); skip > 0; {
		text, all := blocks.Peek()
		if end := strings.Index(text, blocks.LineEnd); end >= 0 {
			r.preamble += blocks.Take(end + 1)
			skip--
		} else if all {
			r.preamble += blocks.Take(len(text)) + strings.Repeat(blocks.Newline, skip)
			break
		} else if err := blocks.More(); err != nil {
			blocks.Close()
			return nil, err
		}
	}
	r.estimate = blocks.Lines()
	return r, nil
}

func checkWidths(columns []cell.Column) error {
	for i := range columns {
		if columns[i].Width < 1 {
			return fmt.Errorf("column %s has no width; in fixed-width text every column needs one", columns[i].Name)
		}
	}
	return nil
}

func (r *reader) Next() (table.Batch, error) {
	text, line, err := r.blocks.Next(r.blocks.WholeLines)
	return &batch{r, text, line}, err
}

func (r *reader) Estimate() int64   { return r.estimate }
func (r *reader) Habit() cell.Habit { return cell.MostlyPoint }
func (r *reader) Close()            { r.blocks.Close() }

type batch struct {
	*reader
	text string
	line int64
}

func (b *batch) Read(record *table.Record) bool {
	for b.text != "" {
		record.Text, b.text = textfile.CutLine(b.text, b.blocks.LineEnd[0])
		record.Line = b.line
		b.line++
		if len(b.columns) == 1 || strings.TrimSpace(record.Text) != "" {
			record.Error = b.split(record)
			return true
		}
	}
	return false
}

func (r *reader) split(record *table.Record) (problem string) {
	if !utf8.ValidString(record.Text) {
		return table.NotText
	}
	rest := record.Text
	for i := range r.columns {
		if rest == "" && i > 0 {
			return r.columns[i].Name + ": the line ends before this column"
		}
		var text string
		text, rest = cutCharacters(rest, r.columns[i].Width)
		if record.Cells[i] = (cell.Cell{Text: strings.Trim(text, " "), Form: cell.Bare}); record.Cells[i].Text == "" {
			record.Cells[i].Form = cell.Null
		}
	}
	if strings.TrimSpace(rest) != "" {
		return "the line goes on after its last column"
	}
	return ""
}

func cutCharacters(text string, count int) (before, after string) {
	for at := range text {
		if count--; count < 0 {
			return text[:at], text[at:]
		}
	}
	return text, ""
}
