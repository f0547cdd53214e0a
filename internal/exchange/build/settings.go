package build

import (
	"strconv"

	"millrace/internal/plan"
	"millrace/model"
)

// Value is a setting of any shape.
func Value(key string, value model.Value) model.Entry { return model.Entry{Key: key, Value: value} }

// Text is a setting that is left out when it is empty.
func Text(key, text string) model.Entry {
	if text == "" {
		return model.Entry{Key: key}
	}
	return Value(key, model.Text(text))
}

// Int is a setting that holds a whole number.
func Int(key string, n int) model.Entry { return Text(key, strconv.Itoa(n)) }

// Flag is a setting that is left out when it is off.
func Flag(key string, on bool) model.Entry {
	if !on {
		return model.Entry{Key: key}
	}
	return Text(key, "true")
}

// List is a setting that is left out when it has no items.
func List(key string, texts ...string) model.Entry {
	if len(texts) == 0 {
		return model.Entry{Key: key}
	}
	items := make([]model.Value, len(texts))
	for i, text := range texts {
		items[i] = model.Text(text)
	}
	return Value(key, model.List(items...))
}

// Map is a setting that is left out when it has no entries. Of entries with one key, the first is kept.
func Map(key string, entries ...model.Entry) model.Entry {
	if value := model.Map(entries...); len(value.Entries()) > 0 {
		return Value(key, value)
	}
	return model.Entry{Key: key}
}

// Columns declares the columns of a store. One without a type is text.
func Columns(schema plan.Schema) model.Entry {
	var entries []model.Entry
	for _, column := range tidy(schema) {
		entries = append(entries, Text(column.Name, column.Type.String()))
	}
	return Map("columns", entries...)
}

// From is the arrow by which a task's rows come in.
func From(flow Flow) model.Entry { return Text("from", flow.String()) }

// With is the arrow of the other side.
func With(flow Flow) model.Entry { return Text("with", flow.String()) }

// FromAll is the arrows into a union.
func FromAll(flows ...Flow) model.Entry {
	var exits []string
	for _, flow := range flows {
		if !flow.IsZero() {
			exits = append(exits, flow.String())
		}
	}
	return List("from", exits...)
}

func settingsOf(kind, label, note string, rest model.Value) model.Value {
	return model.Map(append([]model.Entry{Text("kind", kind), Text("label", label), Text("note", note)}, rest.Entries()...)...)
}
