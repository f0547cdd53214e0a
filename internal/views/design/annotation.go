package design

import (
	"cmp"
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
	if kinds.IsOn(store.Get("event")) {
		return []noteLine{{"Event", oneLine(cmp.Or(store.Get("record").Text(), "the whole of it"))}}
	}
	if table := store.Get("table").Text(); table != "" {
		return []noteLine{{"Table", table}}
	}
	if query := store.Get("query").Text(); query != "" {
		return []noteLine{{"Query", oneLine(query)}}
	}
	return nil
}

// stepAnnotation lists a step's settings. Related holds the names of what it mentions.
func stepAnnotation(kind *kinds.Kind, step, related model.Value) (lines []noteLine) {
	rest := step.With("process", model.Value{}).With("control", model.Value{}).With("next", model.Value{}).With("abort", model.Value{})
	if process, label := related.Get("process").Text(), step.Get("label").Text(); process != "" && label != "" && label != process {
		lines = append(lines, noteLine{"Runs", oneLine(process)})
	}
	if loop := step.Get("for"); kinds.IsSet(loop) {
		values := loop.Get("files").Text() + strings.Join(edit.Texts(loop.Get("in")), ", ")
		if store := related.Get("for").Text(); store != "" {
			values = strings.TrimSuffix(store+" › "+loop.Get("column").Text(), " › ")
		}
		lines, rest = append(lines, noteLine{"For each", oneLine(loop.Get("param").Text() + " in " + values)}), rest.With("for", model.Value{})
	}
	if retries, pause := step.Get("retries").Text(), step.Get("retry_after").Text(); retries != "" && pause != "" {
		rest = rest.With("retries", model.Text(retries+", after "+pause)).With("retry_after", model.Value{})
	}
	for _, note := range kind.Annotation(rest, func(string) string { return related.Get("store").Text() }) {
		lines = append(lines, noteLine{note.Label, oneLine(note.Text)})
	}
	if note := step.Get("note").Text(); note != "" {
		lines = append(lines, noteLine{text: oneLine(note)})
	}
	return lines
}
