// Package files is the one reader and writer of the files that stores name. Parquet is left to the engine.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"millrace/internal/atomicfile"
	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/csvfile"
	"millrace/internal/run/files/fixedfile"
	"millrace/internal/run/files/jsonfile"
	"millrace/internal/run/files/table"
	"millrace/internal/run/files/xlsxfile"
	"millrace/internal/run/files/xmlfile"
)

var formats = map[plan.FileFormat]table.Format{
	plan.CSV:        csvfile.Format{},
	plan.FixedWidth: fixedfile.Format{},
	plan.Workbook:   xlsxfile.Format{},
	plan.XML:        xmlfile.Format{},
	plan.JSON:       jsonfile.Format{},
	plan.JSONLines:  jsonfile.Format{},
}

// part is one file of a store.
type part struct {
	table.Request
	format table.Format
	shown  string
}

func newPart(file *plan.File, path string, columns []cell.Column) (*part, error) {
	p := &part{Request: table.Request{File: file, Path: path, Columns: columns}, format: formats[file.Format], shown: ShownPath(file, path)}
	if p.format == nil {
		return nil, fmt.Errorf("%s: files of the format %q need the database engine", p.shown, file.Format)
	}
	return p, nil
}

func storePart(store *plan.Store, path string) (*part, error) {
	p, err := newPart(store.File, path, columnsOf(store))
	if err == nil {
		p.Target = store.Target
	}
	return p, err
}

func columnsOf(store *plan.Store) []cell.Column {
	columns := make([]cell.Column, len(store.Schema))
	for i, column := range store.Schema {
		format := store.Format(i)
		columns[i] = newColumn(store.File, column.Name)
		c := &columns[i]
		c.Type, c.Path, c.Width, c.Guessed = column.Type, format.Path, format.Width, !store.Declared
		c.SetFormat(format.Date)
	}
	return columns
}

func newColumn(file *plan.File, name string) cell.Column {
	column := cell.Column{Name: name, Nulls: slices.Clip(file.Nulls), Guessed: true}
	if file.Decimal != "" {
		column.Mark = file.Decimal[0]
	}
	return column
}

// explain names the file in an error, in plain words.
func (p *part) explain(verb string, err error) error {
	var system *fs.PathError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &system):
		return atomicfile.Explain(verb, p.shown, err)
	}
	return fmt.Errorf("cannot %s %s: %w", verb, p.shown, err)
}

func isAbsent(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
