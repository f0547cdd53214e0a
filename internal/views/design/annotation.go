package design

import (
	"path"
	"strings"

	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
)

// annotation lists a task's settings, so that a reader of the drawing needs no dialog.
func annotation(task, store model.Value) []noteLine {
	var lines []noteLine
	for _, setting := range edit.KindOf(task).Settings {
		value := task.Get(setting.Key)
		switch {
		case setting.IsArrow() || !kinds.IsSet(value):
		case setting.Type == kinds.StoreName:
			lines = append(lines, location(store)...)
		case setting.Type == kinds.Cases:
			for _, e := range value.Entries() {
				lines = append(lines, noteLine{e.Key, oneLine(e.Value.Text())})
			}
		default:
			lines = append(lines, noteLine{setting.Label, oneLine(describe(setting, value))})
		}
	}
	if note := task.Get("note").Text(); note != "" {
		lines = append(lines, noteLine{text: oneLine(note)})
	}
	return lines
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func location(store model.Value) []noteLine {
	if file := store.Get("file").Text(); file != "" {
		return []noteLine{{"File", path.Base(file)}}
	}
	if table := store.Get("table").Text(); table != "" {
		return []noteLine{{"Table", table}}
	}
	if query := store.Get("query").Text(); query != "" {
		return []noteLine{{"Query", oneLine(query)}}
	}
	return nil
}

func describe(setting kinds.Setting, value model.Value) string {
	if setting.Type == kinds.Words {
		return "“" + value.Text() + "”"
	}
	parts := edit.Texts(value)
	for _, e := range value.Entries() {
		switch text := e.Value.Text(); {
		case setting.Type == kinds.Renames || setting.Type == kinds.ColumnTypes:
			parts = append(parts, e.Key+" → "+text)
		case e.Key == text && (setting.Type == kinds.Takes || setting.Type == kinds.ColumnPairs):
			parts = append(parts, text)
		default:
			parts = append(parts, e.Key+" = "+text)
		}
	}
	return strings.Join(parts, ", ")
}
