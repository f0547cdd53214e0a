package edit

import (
	"errors"
	"maps"
	"slices"

	"millrace/internal/draw"
	"millrace/model"
)

// Copy gives a small scenario with the parts and the arrows between them. An ETLet keeps its schedules and
// the events that it waits for, and its process is named and not copied.
func (e eventSheet) Copy(s *model.Scenario, centres map[string]draw.Point) (string, error) {
	var others []string
	for _, shape := range e.Shapes(s) {
		if _, copied := centres[shape.Key]; !copied && PartPath(s, shape.Key) != nil {
			others = append(others, shape.Key)
		}
	}
	clip := e.Delete(model.New().Set(Get(s, "events").With("broker", model.Value{}), "events"), others...)
	if !HasEvents(clip) {
		return "", errors.New("a schedule is copied with its ETLet, and there is only one queue")
	}
	for _, adapter := range Get(clip, "events", "adapters").Entries() {
		if url, password := Conceal(adapter.Value.Get("url").Text(), SecretName(adapter.Key)); password != "" {
			clip = clip.Set(model.Text(url), "events", "adapters", adapter.Key, "url")
		}
	}
	places := map[string]draw.Point{}
	for _, shape := range e.Shapes(clip) {
		if at, copied := centres[shape.Key]; copied {
			places[shape.Key] = at
		} else if at, placed := Position(s, shape.Key); placed {
			places[shape.Key] = at
		}
	}
	text, err := Place(withParams(clip, s), places).Bytes()
	return string(text), err
}

// ReadClip reads what Copy wrote, or any scenario with events.
func (eventSheet) ReadClip(text string) (Clip, error) {
	s := model.Parse("", []byte(text))
	if !HasEvents(s) {
		return Clip{}, errors.New("the clipboard holds no adapters, ETLets or evaluators")
	}
	return Clip{s, EventSheet}, nil
}

// Paste leaves the queue where it is, if the scenario has one.
func (e eventSheet) Paste(s *model.Scenario, clip Clip) (*model.Scenario, map[string]string) {
	keys, ids := map[string]string{}, map[string]string{}
	if !hasQueue(s) {
		keys[EventQueue] = EventQueue
	}
	names, labels := namer{separator: "_", taken: func(id string) bool { return PartPath(s, EventSheet+id) != nil }}, namer{separator: " "}
	for _, shape := range e.Shapes(s) {
		labels.claim(shape.Value.Get("label").Text())
	}
	parts := slices.DeleteFunc(e.Shapes(clip.Scenario), func(shape model.Entry) bool { return PartPath(clip.Scenario, shape.Key) == nil })
	for _, part := range parts {
		ids[PartID(part.Key)] = names.claim(PartID(part.Key))
	}
	s = bringParams(s, clip.Scenario)
	for _, part := range parts {
		id, value := ids[PartID(part.Key)], renamedParts(part.Value, ids)
		if label := value.Get("label").Text(); label != "" {
			value = value.With("label", model.Text(labels.claim(label)))
		}
		s, keys[part.Key] = addPart(s, id, value), EventSheet+id
		now := triggerSources(EventSheet+id, value)
		for i, from := range triggerSources(part.Key, part.Value) {
			if partKind(clip.Scenario, from.Task) == ScheduleKind {
				keys[from.Task] = now[i].Task
			}
		}
	}
	maps.DeleteFunc(keys, func(_, key string) bool { return !present(Part(s, key)) })
	return s, keys
}

// renamedParts returns a part, or a trigger, with the new ids of the parts that it follows.
func renamedParts(v model.Value, ids map[string]string) model.Value {
	for _, key := range [...]string{"after", "evaluator"} {
		if id := ids[v.Get(key).Text()]; id != "" {
			v = v.With(key, model.Text(id))
		}
	}
	if triggers := Listed(v.Get("triggers")); len(triggers) > 0 {
		for i, trigger := range triggers {
			triggers[i] = renamedParts(trigger, ids)
		}
		v = v.With("triggers", model.List(triggers...))
	}
	return v
}
