package probe

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"millrace/internal/compile"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/run/files"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/jsonfile"
	"millrace/internal/run/files/table"
	"millrace/internal/run/files/textfile"
	"millrace/internal/run/files/xlsxfile"
	"millrace/internal/run/files/xmlfile"
	"millrace/model"
)

// alone compiles one store's settings with the scenario's folder, parameters and connections. It reads no data.
func alone(s *model.Scenario, id string, settings model.Value) *compile.Result {
	stores := model.Map()
	kinds.EachStep(s.Root(), func(_ []string, _ string, step model.Entry) { // a loop's first value may say where the data is
		name := step.Value.Get("for").Get("store").Text()
		stores = stores.With(name, edit.Get(s, "stores", name))
	})
	root := s.Root().With("processes", model.Value{}).With("goals", model.Value{}).With("stores", stores.With(id, settings))
	return compile.Scenario(context.Background(), s.Set(root), compile.Options{})
}

// Locate returns where a store's data is, without its columns, or nil if its settings do not say.
func Locate(s *model.Scenario, id string) *plan.Store {
	store := alone(s, id, edit.Get(s, "stores", id)).Plan.Store(id)
	if store == nil || store.File == nil && store.Connection == nil {
		return nil
	}
	return &plan.Store{ID: id, Label: store.Label, File: store.File, Connection: store.Connection, Table: store.Table, Query: store.Query}
}

// Connection returns a connection of the scenario, whether or not a store uses it.
func Connection(s *model.Scenario, id string) (*plan.Connection, error) {
	result := alone(s, "any", model.Value{}.With("connection", model.Text(id)).With("table", model.Text("any")))
	if connection := result.Plan.Store("any").Connection; connection != nil {
		return connection, nil
	}
	return nil, errors.New("the connection is not complete: say where its database is")
}

// Outline is what a file offers to choose from.
type Outline struct {
	Sheets  []string
	Levels  []xmlfile.Level
	Values  []xmlfile.Reach // of the level that the store reads
	Members []string        // the dotted paths in JSON records
	Lines   []string        // the first of a fixed-width file
}

// Explore looks at the start of a file. One that cannot be read offers nothing; its preview says why.
func Explore(file *plan.File) (o Outline) {
	paths, err := files.Expand(file)
	if err != nil {
		return o
	}
	switch file.Format {
	case plan.Workbook:
		o.Sheets, _ = xlsxfile.Sheets(paths[0])
	case plan.XML:
		var record string
		if o.Levels, record, _ = xmlfile.Explore(table.Request{File: file, Path: paths[0]}); file.Record != "" {
			record = "/" + strings.TrimLeft(file.Record, "/")
		}
		if at := slices.IndexFunc(o.Levels, func(l xmlfile.Level) bool { return strings.HasSuffix(l.Path, record) }); at >= 0 {
			o.Values = o.Levels[at].Values
		}
	case plan.JSON, plan.JSONLines:
		o.Members, _ = jsonfile.Format{}.Names(table.Request{File: file, Path: paths[0]})
	case plan.FixedWidth:
		const shown = 3
		if reader, err := textfile.Open(paths[0], file.Encoding); err == nil {
			defer reader.Close()
			start, _ := io.ReadAll(io.LimitReader(reader, 8<<10))
			o.Lines = strings.FieldsFunc(string(start), func(r rune) bool { return r == '\n' || r == '\r' })
			o.Lines = o.Lines[:min(shown, len(o.Lines))]
		}
	}
	return o
}

// Record proposes the records of an XML file, or "" for another: its most frequent elements, since
// those can reach the values around them, while an outer one cannot hold theirs.
func Record(store *plan.Store) string {
	if store == nil || store.File == nil || store.File.Format != plan.XML {
		return ""
	}
	var best xmlfile.Level
	for _, level := range Explore(store.File).Levels {
		if level.Count > max(1, best.Count) {
			best = level
		}
	}
	return best.Path
}

// Detect finds the columns in a store's data, as a store declares them.
func Detect(ctx context.Context, sources compile.Sources, store *plan.Store) ([]model.Entry, error) {
	if store == nil {
		return nil, errors.New("say first where the store's data is")
	}
	if store.File != nil && store.File.Format == plan.FixedWidth {
		return nil, errors.New("a fixed-width file does not name its columns; add them with their widths")
	}
	var columns []model.Entry
	if store.File != nil && store.File.Format == plan.XML {
		for _, reach := range Explore(store.File).Values {
			if !reach.Outer {
				columns = append(columns, model.Entry{Key: edit.FreeName(reach.Name, columns), Value: PathColumn(reach)})
			}
		}
		if columns != nil {
			return columns, nil
		}
	}
	schema, err := sources.Describe(ctx, store)
	if err == nil && schema == nil {
		err = ErrAbsent
	}
	for _, column := range schema {
		columns = append(columns, model.Entry{Key: column.Name, Value: model.Text(column.Type.String())})
	}
	return columns, err
}

// PathColumn declares a column for a value of an XML record, with the type that its examples suggest.
func PathColumn(reach xmlfile.Reach) model.Value {
	guesser := cell.NewGuesser([]cell.Column{{Name: reach.Name, Guessed: true}}, cell.Points)
	for _, example := range reach.Examples {
		if example != "" {
			guesser.See([]cell.Cell{{Text: example, Form: cell.Bare}})
		}
	}
	guessed := cell.CommonTypes([]*cell.Guesser{guesser})[0]
	return model.Value{}.With("type", model.Text(guessed.String())).With("path", model.Text(reach.Path))
}
