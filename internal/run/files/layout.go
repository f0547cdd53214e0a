package files

import (
	"errors"

	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/csvfile"
	"millrace/internal/run/files/jsonfile"
	"millrace/internal/run/files/table"
	"millrace/internal/run/files/textfile"
)

// Layout is what the head of a CSV or JSON file shows, for an engine that reads and writes the records by itself.
type Layout struct {
	Columns  []cell.Column // all the store's, with their spellings
	Encoding string
	CSV      *csvfile.Layout
	JSON     *jsonfile.Layout
}

// LayoutOf checks one file of a store as Open does, and guesses how many records it has.
// The layout is nil for a target that is missing or empty.
func LayoutOf(store *plan.Store, path, shown string, chosen []int) (layout *Layout, estimate int64, err error) {
	p, err := storePart(store, path)
	if err != nil || store.Target && isAbsent(path) {
		return nil, 0, err
	}
	p.shown = shown
	if estimate, err = p.prepare(chosen); store.Target && errors.Is(err, table.ErrEmpty) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, p.explain("read", err)
	}
	encoding, err := textfile.EncodingOf(path, store.File.Encoding)
	if layout = (&Layout{Columns: p.Columns, Encoding: encoding.Name()}); err == nil {
		if store.File.Format == plan.CSV {
			layout.CSV, err = csvfile.LayoutOf(p.Request)
		} else {
			layout.JSON, err = jsonfile.LayoutOf(p.Request)
		}
	}
	for i := range layout.Columns {
		layout.Columns[i].Settle = nil // it would read the whole file
	}
	return layout, estimate, p.explain("read", err)
}

// NewLayout returns the layout of a file that the store makes afresh.
func NewLayout(store *plan.Store) (layout *Layout, err error) {
	p, err := storePart(store, store.File.Path)
	if err != nil {
		return nil, err
	}
	if layout = (&Layout{Columns: p.Columns}); store.File.Format == plan.CSV {
		layout.CSV, err = csvfile.NewLayout(p.Request)
	} else {
		layout.JSON = jsonfile.NewLayout(p.Request)
	}
	return layout, p.explain("write", err)
}
