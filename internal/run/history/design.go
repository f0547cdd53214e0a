package history

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"

	"millrace/internal/secret"
	"millrace/model"
)

// Design identifies what a scenario means. Layout, the engines' settings, labels, notes, comments and the order of settings do not count,
// and neither does anything that may be a secret.
type Design struct {
	Hash      string
	Processes map[string]string // by id: its tasks, the stores that they name, and those stores' connections
}

// DesignOf hashes a scenario.
func DesignOf(scenario *model.Scenario) Design {
	root := scenario.Root()
	stores := sorted(eachOf(root.Get("stores"), settings))
	connections := sorted(eachOf(root.Get("connections"), func(c model.Value) model.Value { return settings(without(c, "url")) }))
	processes := eachOf(root.Get("processes"), func(p model.Value) model.Value {
		return settings(without(p, "notes", "groups").With("tasks", eachOf(p.Get("tasks"), settings)))
	})
	design := Design{Processes: map[string]string{}}
	for _, process := range processes.Entries() {
		parts := []model.Value{process.Value}
		for _, task := range process.Value.Get("tasks").Entries() {
			store := stores.Get(task.Value.Get("store").Text())
			parts = append(parts, store, connections.Get(store.Get("connection").Text()))
		}
		design.Processes[process.Key] = digest(model.List(parts...))
	}
	params := root.Get("params")
	for _, param := range params.Entries() {
		if secret.IsParam(scenario.Root(), param.Key, param.Value.Text()) {
			params = params.With(param.Key, model.NullValue())
		}
	}
	design.Hash = digest(settings(without(root, "layout", "engines", "name", "concepts", "stakeholders", "roles").
		With("params", sorted(params)).With("stores", stores).With("connections", connections).
		With("processes", processes).With("control", level(root.Get("control")))))
	return design
}

func level(steps model.Value) model.Value {
	if steps.Shape() != model.Mapping {
		return steps
	}
	return sorted(eachOf(steps, func(step model.Value) model.Value { return settings(step.With("control", level(step.Get("control")))) }))
}

// settings drops what is only for the reader. Deeper down, order has a meaning and "label" may be a column.
func settings(v model.Value) model.Value { return sorted(without(v, "label", "note")) }

func without(v model.Value, keys ...string) model.Value {
	return model.Map(slices.DeleteFunc(v.Entries(), func(e model.Entry) bool { return slices.Contains(keys, e.Key) })...)
}

func sorted(v model.Value) model.Value {
	entries := v.Entries()
	slices.SortFunc(entries, func(a, b model.Entry) int { return strings.Compare(a.Key, b.Key) })
	return model.Map(entries...)
}

func eachOf(v model.Value, change func(model.Value) model.Value) model.Value {
	entries := v.Entries()
	for i := range entries {
		entries[i].Value = change(entries[i].Value)
	}
	return model.Map(entries...)
}

func digest(v model.Value) string {
	hash := sha256.New()
	spell(hash, v)
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func spell(w io.Writer, v model.Value) {
	_, _ = fmt.Fprintf(w, "(%d%q", v.Shape(), v.Text())
	for _, item := range v.Items() {
		spell(w, item)
	}
	for _, entry := range v.Entries() {
		_, _ = fmt.Fprintf(w, "%q", entry.Key)
		spell(w, entry.Value)
	}
	_, _ = io.WriteString(w, ")")
}
