package inspector

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
	"millrace/ui/internal/form"
)

// loopForm is one way to give a loop its values. Its first key tells it from the others, and is kept even while blank.
type loopForm struct {
	label, param string
	keys         []string
	blank        model.Value
}

var loopForms = []loopForm{
	{"For each value of a list", "value", []string{"in"}, model.List()},
	{"For each row of a store", "value", []string{"store", "column"}, model.Text("")},
	{"For each file of a folder", "file", []string{"files"}, model.Text("")},
}

func (f loopForm) holds(loop model.Value) bool { return loop.Get(f.keys[0]).Shape() != model.Absent }

// loopFields are the choice of a form, and then the settings of the one chosen.
func (t step) loopFields(setting kinds.Setting) []field {
	fields := []field{{key: setting.Key, label: setting.Label, help: setting.Help, reshapes: true, edit: loopPicker}}
	loop := t.settings().Get(setting.Key)
	if loop.Shape() != model.Mapping {
		return fields
	}
	for _, part := range setting.Fields {
		f := field{key: setting.Key + "." + part.Key, label: part.Label, help: part.Help, edit: t.editor(part), path: append(edit.StepPath(t.key), setting.Key, part.Key)}
		if at := slices.IndexFunc(loopForms, func(f loopForm) bool { return slices.Contains(f.keys, part.Key) }); at >= 0 {
			shape := loopForms[at]
			if !shape.holds(loop) && loop.Get(part.Key).Shape() == model.Absent {
				continue
			}
			f.follow = func(s *model.Scenario, _, next model.Value) *model.Scenario {
				if next.Shape() == model.Absent && part.Key == shape.keys[0] {
					return s.Set(shape.blank, f.path...)
				}
				return s
			}
		}
		fields = append(fields, f)
	}
	return fields
}

func loopPicker(loop model.Value, change form.Change) fyne.CanvasObject {
	const once = "Once"
	labels, chosen := []string{once}, once
	for _, f := range loopForms {
		if labels = append(labels, f.label); f.holds(loop) {
			chosen = f.label
		}
	}
	return form.Pick("", form.Fixed(labels...))(model.Text(chosen), func(picked model.Value, _ bool) {
		var next model.Value
		if at := slices.Index(labels, picked.Text()); at > 0 {
			f := loopForms[at-1]
			next = model.Map().With("param", model.Text(cmp.Or(loop.Get("param").Text(), f.param))).With(f.keys[0], f.blank)
			for _, key := range f.keys {
				if value := loop.Get(key); value.Shape() != model.Absent {
					next = next.With(key, value)
				}
			}
		}
		change(next, false)
	})
}
