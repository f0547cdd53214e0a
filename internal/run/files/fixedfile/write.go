package fixedfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
	"millrace/internal/run/files/textfile"
	"millrace/internal/run/stream"
	"millrace/internal/words"
)

type writer struct {
	out     *textfile.Writer
	columns []cell.Column
	newline string
	line    []byte
}

// Create starts a file.
func (Format) Create(request table.Request, staged string) (stream.Sink, error) {
	if err := checkWidths(request.Columns); err != nil {
		return nil, err
	}
	out, err := request.CreateText(staged)
	if err != nil {
		return nil, err
	}
	return table.Started(&writer{out: out, columns: request.Columns, newline: "\n"}, out.PutString(strings.Repeat("\n", request.Skip())))
}

// Extend copies a file's records.
func (Format) Extend(request table.Request, staged string, edit table.Edit) (stream.Sink, error) {
	r, err := open(request)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	out, err := request.CreateTextLike(staged)
	if err != nil {
		return nil, err
	}
	w := &writer{out: out, columns: request.Columns, newline: r.blocks.Newline}
	if err = out.PutString(r.preamble); err == nil {
		err = edit.Apply(r, len(w.columns), w.rewrite)
	}
	return table.Started(w, err)
}

func (w *writer) rewrite(record *table.Record, change table.Change) error {
	if change.Delete {
		return nil
	}
	rest := record.Text
	for i := range w.columns {
		var text string
		if text, rest = cutCharacters(rest, w.columns[i].Width); !slices.Contains(change.Columns, i) {
			w.line = append(w.line, text...)
		} else if err := w.put(&w.columns[i], change.Row[i]); err != nil {
			return err
		}
	}
	w.line = append(w.line, rest...)
	return w.endLine()
}

func (w *writer) Write(row plan.Row) error {
	for i := range w.columns {
		if err := w.put(&w.columns[i], row[i]); err != nil {
			return err
		}
	}
	return w.endLine()
}

func (w *writer) put(column *cell.Column, v expr.Value) error {
	var text string
	if !v.IsNull() {
		text = string(column.Append(nil, v))
	}
	switch room := column.Width - utf8.RuneCountInString(text); {
	case room < 0:
		return fmt.Errorf("%q does not fit the width of column %s, which is %d", words.Clip(text, 60), column.Name, column.Width)
	case strings.ContainsAny(text, "\r\n"):
		return fmt.Errorf("column %s holds a line break, which fixed-width text cannot", column.Name)
	case column.Type.IsNumber():
		w.line = append(append(w.line, strings.Repeat(" ", room)...), text...)
	default:
		w.line = append(append(w.line, text...), strings.Repeat(" ", room)...)
	}
	return column.Distinct(v)
}

func (w *writer) endLine() error {
	w.line = append(w.line, w.newline...)
	err := w.out.Put(w.line)
	w.line = w.line[:0]
	return err
}

func (w *writer) Close() error { return w.out.Close() }
