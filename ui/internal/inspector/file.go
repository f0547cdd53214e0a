package inspector

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"millrace/internal/plan"
	"millrace/internal/probe"
	"millrace/internal/words"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/newstore"
)

// fileFields are those that the file's format has a use for. One with no editor gets that of its declaration.
func (s *store) fileFields() []field {
	format := plan.CSV
	if found := probe.Locate(s.shell.Scenario(), s.id); found != nil && found.File != nil {
		format = found.File.Format
	}
	file := field{key: "file", edit: keepEmpty(newstore.FilePath(s.shell, "data/orders.csv")), picked: s.redetect}
	syntax := field{key: "format", reshapes: true, picked: s.redetect, follow: func(next *model.Scenario, _, chosen model.Value) *model.Scenario {
		if columns := s.settings().Get("columns").Entries(); chosen.Text() == string(plan.FixedWidth) && len(columns) == 1 {
			return next.Set(model.Value{}, "stores", s.id, "columns") // it was only the first line, taken for a header
		}
		return next
	}}
	guessed := func(key string, options form.Options) field {
		return field{key: key, edit: form.Suggest("detected", options), picked: s.redetect}
	}
	separator := guessed("separator", func() []form.Option {
		return []form.Option{{Value: ",", Label: "Comma"}, {Value: ";", Label: "Semicolon"}, {Value: "tab", Label: "Tab"}, {Value: "|", Label: "Bar"}}
	})
	encoding, decimal := guessed("encoding", form.Fixed("utf-8", "utf-16le", "utf-16be", "windows-1252")), guessed("decimal", form.Fixed(".", ","))
	skip, nulls := guessed("skip", form.Fixed("0", "1", "2", "3", "4", "5")), field{key: "nulls"}
	columns := s.columnsField(form.Columns{Formats: true}, true)
	switch format {
	case plan.Workbook:
		sheets := func() []form.Option { return form.Fixed(s.outline.Sheets...)() }
		return []field{file, {key: "sheet", edit: form.Suggest("the first", sheets), picked: s.redetect}, columns, skip, nulls, syntax}
	case plan.XML:
		columns = s.columnsField(form.Columns{Formats: true, Paths: s.reaches, Unused: s.unusedReaches, Fresh: s.reachColumn}, true)
		return []field{file, guessed("record", s.levels), columns, nulls, syntax}
	case plan.JSON:
		return []field{file, guessed("record", form.Fixed()), s.columnsField(form.Columns{Formats: true, Paths: s.members}, true), nulls, syntax}
	case plan.JSONLines:
		return []field{file, s.columnsField(form.Columns{Formats: true, Paths: s.members}, true), nulls, syntax}
	case plan.Parquet:
		return []field{file, s.columnsField(form.Columns{}, true), syntax}
	case plan.FixedWidth:
		return []field{file, syntax, s.linesField(), s.columnsField(form.Columns{Formats: true, Widths: true}, false), encoding, decimal, skip, nulls}
	}
	return []field{file, syntax, columns, separator, {key: "header", picked: s.redetect}, encoding, decimal, skip, nulls, {key: "loose"}}
}

// keepEmpty stores empty text in place of no value, for a key whose presence says what sort of store this is.
func keepEmpty(editor form.Editor) form.Editor {
	return func(v model.Value, change form.Change) fyne.CanvasObject {
		return editor(v, func(v model.Value, typing bool) { change(model.Text(v.Text()), typing) })
	}
}

func (s *store) levels() (options []form.Option) {
	for _, level := range s.outline.Levels {
		options = append(options, form.Option{Value: level.Path, Detail: words.Number(int64(level.Count))})
	}
	return options
}

func (s *store) members() []form.Option { return form.Fixed(s.outline.Members...)() }

func (s *store) reaches() (options []form.Option) {
	for _, reach := range s.outline.Values {
		options = append(options, form.Option{Value: reach.Path, Detail: words.Clip(strings.Join(strings.Fields(reach.Examples[0]), " "), 16)})
	}
	return options
}

func (s *store) unusedReaches() []form.Option {
	return slices.DeleteFunc(s.reaches(), func(o form.Option) bool {
		return slices.ContainsFunc(s.settings().Get("columns").Entries(), func(e model.Entry) bool { return e.Value.Get("path").Text() == o.Value })
	})
}

func (s *store) reachColumn(path string) model.Entry {
	for _, reach := range s.outline.Values {
		if reach.Path == path {
			return model.Entry{Key: reach.Name, Value: probe.PathColumn(reach)}
		}
	}
	return model.Entry{Key: "column", Value: model.Text("text")}
}
