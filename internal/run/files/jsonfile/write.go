package jsonfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
	"millrace/internal/run/files/textfile"
	"millrace/internal/run/stream"
)

// hole marks the place of a value in a template. No JSON text holds it.
const hole = "\x00"

type writer struct {
	out     *textfile.Writer
	columns []cell.Column
	keys    [][]string // the way to each column
	// A record is written as pieces[0], the value of column slots[0], pieces[1] and so on.
	pieces []string
	slots  []int

	before, between, after string // the first record, two records, the last record
	tail                   string
	written                bool
	buffer                 []byte
}

// Create starts a list of records, or their lines.
func (Format) Create(request table.Request, staged string) (stream.Sink, error) {
	w := &writer{columns: request.Columns, keys: make([][]string, len(request.Columns)), between: "\n", after: "\n"}
	if err := w.lay(nil); err != nil {
		return nil, err
	}
	head := ""
	if record := dotted(request.File.Record); request.File.Format == plan.JSON || record != "" {
		head, w.tail, _ = strings.Cut(set("", strings.FieldsFunc(record, func(r rune) bool { return r == '.' }), "["+hole+"]")+"\n", hole)
		if w.before, w.between = "\n  ", ",\n  "; request.File.Format != plan.JSON {
			w.before, w.between, w.after = "", ", ", ""
		}
	}
	var err error
	if w.out, err = request.CreateText(staged); err != nil {
		return nil, err
	}
	return table.Started(w, w.out.PutString(head))
}

// lay makes the template of a record, with its keys in the order that they have in model.
func (w *writer) lay(model []member) error {
	order := make([]int, len(w.columns))
	for i := range w.columns {
		if order[i] = i; w.keys[i] == nil {
			if w.keys[i] = []string{w.columns[i].Name}; w.columns[i].Path != "" {
				w.keys[i] = strings.Split(pathOf(&w.columns[i]), ".")
			}
		}
	}
	place := func(column int) uint { // those that model lacks come last
		return uint(slices.IndexFunc(model, func(m member) bool { return m.key == w.keys[column][0] }))
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(place(a), place(b)) })
	template := "{}"
	for _, i := range order {
		template = set(template, w.keys[i], hole+strconv.Itoa(i)+hole)
	}
	for i, piece := range strings.Split(template, hole) {
		if slot, _ := strconv.Atoi(piece); i%2 == 1 {
			w.slots = append(w.slots, slot)
		} else {
			w.pieces = append(w.pieces, piece)
		}
	}
	for i := range w.columns {
		if !slices.Contains(w.slots, i) {
			return fmt.Errorf("the path of column %s runs into that of another column", w.columns[i].Name)
		}
	}
	return nil
}

// Extend copies a file and leaves its list of records open.
func (Format) Extend(request table.Request, staged string, edit table.Edit) (stream.Sink, error) {
	r, err := open(request)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	r.keep = true
	w := &writer{columns: request.Columns, keys: make([][]string, len(request.Columns))}
	if w.out, err = request.CreateTextLike(staged); err != nil {
		return nil, err
	}
	return table.Started(w, w.copy(r, edit))
}

func (w *writer) copy(r *reader, edit table.Edit) error {
	var model []member
	records, newline := 0, r.blocks.Newline
	err := edit.Apply(r, len(w.columns), func(record *table.Record, change table.Change) error {
		if records++; records == 1 {
			w.before, w.between, model = string(r.gap), ","+string(r.gap), slices.Collect(members(record.Text))
			if r.lists == 0 {
				w.between = newline
			}
			if err := w.out.Put(r.head); err != nil {
				return err
			}
		}
		r.gap = r.gap[:0]
		return w.copyRecord(record, change)
	})
	switch {
	case err != nil:
		return err
	case r.lists == 1 && r.singles == 0:
		w.tail = string(r.gap)
	case r.lists == 0 && r.record == "" && (r.byLine || r.singles > 1):
		w.between, w.after = newline, newline
	default:
		return errors.New("its records are not in one list, so there is no telling where new ones belong")
	}
	if records == 0 && r.lists == 1 {
		w.before, w.between, w.after = newline+"  ", ","+newline+"  ", newline
		err = w.out.Put(r.head)
	}
	return cmp.Or(err, w.lay(model))
}

func (w *writer) copyRecord(record *table.Record, change table.Change) error {
	text := record.Text
	if record.Error == "" && !isObject(text) {
		return errors.New("its records are not objects")
	}
	for i := range w.columns {
		if w.keys[i] == nil && record.Error == "" && record.Cells[i].Form != cell.Absent {
			find(slices.Collect(members(text)), pathOf(&w.columns[i]), &w.keys[i])
		}
	}
	if change.Delete {
		return nil
	}
	for _, i := range change.Columns {
		value, err := appendValue(nil, &w.columns[i], change.Row[i])
		if err != nil {
			return err
		}
		keys := w.keys[i]
		if keys == nil {
			keys = strings.Split(pathOf(&w.columns[i]), ".")
		}
		text = set(text, keys, string(value))
	}
	return w.out.Put(append(w.begin(), text...))
}

func (w *writer) begin() []byte {
	if w.written {
		return append(w.buffer[:0], w.between...)
	}
	w.written = true
	return append(w.buffer[:0], w.before...)
}

func (w *writer) Write(row plan.Row) (err error) {
	w.buffer = append(w.begin(), w.pieces[0]...)
	for i, slot := range w.slots {
		if w.buffer, err = appendValue(w.buffer, &w.columns[slot], row[slot]); err != nil {
			return err
		}
		w.buffer = append(w.buffer, w.pieces[i+1]...)
	}
	return w.out.Put(w.buffer)
}

func appendValue(out []byte, column *cell.Column, v expr.Value) ([]byte, error) {
	switch {
	case v.IsNull():
		out = append(out, "null"...)
	case v.Kind() == expr.Text:
		out = appendQuoted(out, v.Text())
	case column.Type.IsTime():
		out = appendQuoted(out, string(column.Append(nil, v)))
	default:
		out = v.Append(out)
	}
	return out, column.Distinct(v)
}

func (w *writer) Close() error {
	if w.written {
		w.tail = w.after + w.tail
	}
	return cmp.Or(w.out.PutString(w.tail), w.out.Close())
}
