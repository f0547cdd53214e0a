package design

import (
	"path"
	"strings"

	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
)

const storeMark = "\x00store"

// annotation lists a task's settings, so that a reader of the drawing needs no dialog.
func annotation(task, store model.Value) []noteLine {
	var lines []noteLine
	var nested []noteLine
	for _, setting := range edit.KindOf(task).Settings {
		if group := task.Get(setting.Key); setting.Type == kinds.Nested && len(group.Entries()) > 0 { // a line for each of its fields
			task = task.With(setting.Key, model.Value{})
			for _, note := range (&kinds.Kind{Settings: setting.Fields}).Annotation(group, nil) {
				nested = append(nested, noteLine{note.Label, oneLine(note.Text)})
			}
		}
	}
	// The store's name is under its cylinder already, so its line says where the data is.
	for _, note := range edit.KindOf(task).Annotation(task, func(string) string { return storeMark }) {
		if note.Text == storeMark {
			lines = append(lines, location(store)...)
		} else {
			lines = append(lines, noteLine{note.Label, oneLine(note.Text)})
		}
	}
	lines = append(lines, nested...)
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
