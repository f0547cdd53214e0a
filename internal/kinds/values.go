package kinds

import (
	"slices"
	"strings"

	"millrace/model"
)

// Items returns the values of a list setting, in which a single value counts as a list of one.
func Items(v model.Value) []model.Value {
	if v.Shape() == model.Scalar {
		return []model.Value{v}
	}
	return v.Items()
}

// IsSet reports whether a setting holds anything.
func IsSet(v model.Value) bool {
	return v.Text() != "" || len(v.Items()) > 0 || len(v.Entries()) > 0
}

// IsOn reports whether a Flag is true.
func IsOn(v model.Value) bool { return slices.Contains(yes, strings.ToLower(v.Text())) }

var yes, no = []string{"true", "yes", "on"}, []string{"false", "no", "off"}

// Chosen returns the value of the Choice with this key, or its default.
func Chosen(declared []Setting, settings model.Value, key string) string {
	if v := settings.Get(key).Text(); v != "" {
		return strings.ToLower(v)
	}
	return declared[slices.IndexFunc(declared, func(s Setting) bool { return s.Key == key })].Choices[0]
}

// Applies reports whether the setting has a meaning beside the other settings.
func (s Setting) Applies(declared []Setting, settings model.Value) bool {
	return s.When.Key == "" || slices.Contains(s.When.Values, Chosen(declared, settings, s.When.Key))
}

// Arrow is one flow into a task.
type Arrow struct {
	Key        string // the setting that holds it
	Name       string // its table name, in a script
	Task, Port string // Port is empty for the main exit
	Line       int
}

// Arrows lists the flows into a task with these settings.
func (k *Kind) Arrows(settings model.Value) []Arrow {
	var arrows []Arrow
	for _, setting := range k.Settings {
		if setting.IsArrow() {
			arrows = append(arrows, setting.arrows(settings.Get(setting.Key))...)
		}
	}
	return slices.DeleteFunc(arrows, func(a Arrow) bool { return a.Task == "" })
}

// arrows lists what one setting holds, also the entries that name no task.
func (s Setting) arrows(value model.Value) []Arrow {
	var arrows []Arrow
	add := func(name string, v model.Value) {
		task, port, _ := strings.Cut(v.Text(), ".")
		arrows = append(arrows, Arrow{s.Key, name, task, port, v.Line()})
	}
	for _, entry := range value.Entries() {
		add(entry.Key, entry.Value)
	}
	for _, item := range Items(value) {
		add("", item)
	}
	return arrows
}

// Note is one line of a task's BPMN4ETL annotation.
type Note struct{ Label, Text string }

// Annotation lists a task's settings for its reader, all but its arrows. storeName gives a store's shown name.
func (k *Kind) Annotation(settings model.Value, storeName func(id string) string) []Note {
	var notes []Note
	for _, setting := range k.Settings {
		value := settings.Get(setting.Key)
		switch {
		case setting.IsArrow() || setting.IsLink() || setting.Type == Steps || !IsSet(value):
		case k.Name == Opaque && setting.Key != typeSetting.Key:
		case setting.Type == StoreName:
			notes = append(notes, Note{setting.Label, storeName(value.Text())})
		default:
			notes = append(notes, Note{setting.Label, setting.show(value)})
		}
	}
	return notes
}

func (s Setting) show(value model.Value) string {
	var parts []string
	for _, item := range Items(value) {
		parts = append(parts, strings.Join(strings.Fields(item.Text()), " "))
	}
	link := " = "
	switch s.Type {
	case ColumnTypes, Renames:
		link = " as "
	case Cases, Nested:
		link = ": "
	}
	for _, entry := range value.Entries() {
		switch {
		case entry.Key == entry.Value.Text() && s.Type != Nested:
			parts = append(parts, entry.Key)
		case entry.Value.Shape() == model.Sequence:
			parts = append(parts, entry.Key+link+"["+s.show(entry.Value)+"]")
		default:
			parts = append(parts, entry.Key+link+entry.Value.Text())
		}
	}
	return strings.Join(parts, ", ")
}
