package inspector

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
	"millrace/ui/internal/outline"
)

func (in *inspector) storePage(id string) page {
	path := []string{"stores", id}
	store := edit.Get(in.shell.Scenario(), path...)
	has := func(key string) bool { return store.Get(key).Shape() != model.Absent }
	p := page{icon: outline.StoreIcon(store), id: id, path: path, fields: []field{nameField(id)}}
	p.actions = []fyne.CanvasObject{in.remover("Delete the store; its data stays", func(s *model.Scenario) *model.Scenario { return edit.DeleteStore(s, id) })}
	own := in.columnsOf(func(p *plan.Plan) plan.Schema { return storeSchema(p, id) })
	columns := field{key: "columns", help: "Without them, a source's are found in its data and a target takes those of its flow.",
		edit: form.Pairs{Add: "Add a column", Key: form.Text("name"), Value: columnType, ValueWidth: typeWidth, Fresh: func(string) (string, string) { return "", "text" }}.Edit}
	detect := look.NewButton("search", "Detect", func() { in.detectColumns(id) })
	detect.Tip = "Add the columns found in the data"
	var details []field
	switch {
	case has("rows"):
		p.title = "Typed rows"
		details = []field{{key: "rows", edit: keepEmpty(form.List("Add a row", form.Cells(own), nil), model.List())}}
	case has("file"):
		p.title, columns.action = "File", detect
		p.fields = append(p.fields, field{key: "file", edit: keepEmpty(in.filePath("data/orders.csv"), model.Text(""))})
		details = fileFields(store.Get("file").Text())
	default:
		p.title, columns.action = "Database table", detect
		p.fields = append(p.fields,
			field{key: "connection", edit: form.Pick("Choose a connection", in.entriesOf("connections"))},
			field{key: "table", edit: form.Text("schema.table")})
		details = []field{{key: "query", label: "Query, in place of a table", edit: form.Code("SELECT …", 3, nil)}}
	}
	key := field{key: "key", edit: form.List("Add a column", form.Suggest("column", own), own)}
	p.fields = slices.Concat(p.fields, []field{columns}, details, []field{key, noteField()})
	for _, setting := range kinds.StoreSettings {
		at := slices.IndexFunc(p.fields, func(f field) bool { return f.key == setting.Key })
		if at < 0 && (has(setting.Key) || setting.Key == "format" && has("file")) {
			at, p.fields = len(p.fields)-1, slices.Insert(p.fields, len(p.fields)-1, field{key: setting.Key, edit: task{inspector: in}.editor(setting)})
		}
		if at >= 0 {
			p.fields[at].label, p.fields[at].help = cmp.Or(p.fields[at].label, setting.Label), cmp.Or(p.fields[at].help, setting.Help)
		}
	}
	return p
}

func fileFields(file string) []field {
	guessed := func(key string, choices ...string) field {
		return field{key: key, edit: form.Suggest("detected", form.Fixed(choices...))}
	}
	skip := field{key: "skip", edit: form.Text("detected")}
	nulls := field{key: "nulls", edit: form.List("Add a word", form.Text("n/a"), nil)}
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(file), ".gz")) {
	case ".xlsx":
		return []field{{key: "sheet", edit: form.Text("the first")}, skip, nulls}
	case ".xml", ".json":
		return []field{{key: "record", edit: form.Text("detected")}, nulls}
	case ".jsonl", ".parquet":
		return nil
	}
	separators := func() []form.Option {
		return []form.Option{{Value: ",", Label: "Comma"}, {Value: ";", Label: "Semicolon"}, {Value: "tab", Label: "Tab"}, {Value: "|", Label: "Bar"}}
	}
	return []field{{key: "separator", edit: form.Suggest("detected", separators)},
		guessed("encoding", "utf-8", "utf-16le", "utf-16be", "windows-1252"), guessed("decimal", ".", ","), skip, nulls}
}

// keepEmpty stores empty in place of no value, for a key whose presence says what sort of store this is.
func keepEmpty(editor form.Editor, empty model.Value) form.Editor {
	return func(v model.Value, change form.Change) fyne.CanvasObject {
		return editor(v, func(v model.Value, typing bool) {
			if v.Shape() == model.Absent {
				v = empty
			}
			change(v, typing)
		})
	}
}

// typeWidth has room for decimal(12,2).
const typeWidth = 128

var typeName = form.Suggest("type", form.Fixed(expr.TypeNames...))

// columnType edits a column's type, and its path, format and width if it has any.
func columnType(v model.Value, change form.Change) fyne.CanvasObject {
	if v.Shape() != model.Mapping {
		return typeName(v, change)
	}
	column := look.Column(4)
	for _, setting := range kinds.ColumnSettings {
		key := setting.Key
		editor := form.Text(key)
		if key == "type" {
			editor = typeName
		}
		column.Add(editor(v.Get(key), func(part model.Value, typing bool) {
			v = v.With(key, part)
			change(v, typing)
		}))
	}
	return column
}

func (in *inspector) filePath(hint string) form.Editor {
	return form.Browse(hint, func(set func(string)) {
		in.shell.PickFile("Choose a file", nil, func(path string) { set(edit.Relative(in.shell.Scenario(), path)) })
	})
}

// detectColumns declares the columns found in a store's data, and leaves those already declared as they are.
func (in *inspector) detectColumns(id string) {
	store := in.shell.Design().Plan.Store(id)
	in.finder.Start(func(ctx context.Context) func() {
		var found plan.Schema
		err := errors.New("say first where the store's data is")
		if store != nil {
			bare := *store
			bare.Schema, bare.Declared, bare.Formats, bare.Key = nil, false, nil, nil
			if found, err = (run.World{}).Describe(ctx, &bare); err == nil && found == nil && !store.Declared {
				found = store.Schema // a target that is not there yet
			}
		}
		return func() {
			if err != nil {
				in.shell.Fail("No columns were found", err)
				return
			}
			next := edit.DeclareColumns(in.shell.Scenario(), id, found)
			if next == in.shell.Scenario() {
				in.shell.Notify("The data has no further columns.")
			}
			in.shell.Apply(next)
		}
	})
}

func (in *inspector) connectionPage(id string) page {
	path := []string{"connections", id}
	driver := field{key: "driver", label: "Database", reshapes: true, edit: form.Pick("Choose", func() []form.Option {
		return []form.Option{{Value: string(plan.DuckDB), Label: "DuckDB"}, {Value: string(plan.SQLite), Label: "SQLite"},
			{Value: string(plan.Postgres), Label: "PostgreSQL"}, {Value: string(plan.MySQL), Label: "MySQL or MariaDB"}}
	})}
	driver.follow = func(s *model.Scenario, _, next model.Value) *model.Scenario {
		if onServer(next) {
			return s.Set(model.Value{}, "connections", id, "path")
		}
		return s.Set(model.Value{}, "connections", id, "url")
	}
	p := page{icon: "connection", title: "Connection " + id, id: id, path: path,
		fields: []field{driver, {key: "path", label: "File", edit: in.filePath("out/warehouse.duckdb")}}}
	if onServer(edit.Get(in.shell.Scenario(), path...).Get("driver")) {
		p.fields[1] = field{key: "url", label: "Address", edit: form.Text("${env:DATABASE_URL}")}
		p.footer = look.Column(0, look.NewText("Write ${env:NAME} for anything secret: it is read from the environment and never saved.", look.Small, draw.Muted, look.Wrapped))
	}
	p.actions = []fyne.CanvasObject{in.remover("Delete the connection", func(s *model.Scenario) *model.Scenario { return edit.DeleteConnection(s, id) })}
	return p
}

func onServer(driver model.Value) bool {
	return driver.Text() == string(plan.Postgres) || driver.Text() == string(plan.MySQL)
}
