package edit

import (
	"errors"
	"slices"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

// Copy gives a small scenario with the steps as its top level, and the stores, connections and parameters that they name.
// A process is named and not copied.
func (l levelSheet) Copy(s *model.Scenario, centres map[string]draw.Point) (string, error) {
	clip, places := model.New(), map[string]draw.Point{}
	var steps []model.Entry
	for _, e := range Steps(s, string(l)).Entries() {
		at, copied := centres[string(l)+e.Key]
		if !copied {
			continue
		}
		e.Value = reaim(e.Value, func(id string) (string, bool) { _, ok := centres[string(l)+id]; return id, ok })
		steps, places[TopLevel+e.Key] = append(steps, e), at
		innerPlaces(s, string(l)+e.Key, TopLevel+e.Key, places)
	}
	connection := func(id string) { clip = clip.Set(portable(s, id, Get(s, "connections", id)), "connections", id) }
	eachOwner(model.Map(steps...), func(owner model.Value) model.Value {
		id := owner.Get("store").Text()
		connection(owner.Get("connection").Text())
		connection(Get(s, "stores", id, "connection").Text())
		clip = clip.Set(portable(s, id, Get(s, "stores", id)), "stores", id)
		return owner
	})
	clip = withParams(clip.Set(model.Map(steps...), "control"), s)
	text, err := Place(clip, places).Bytes()
	return string(text), err
}

// eachOwner maps what can name a store or a connection: steps at any depth, and their loops.
func eachOwner(steps model.Value, change func(model.Value) model.Value) model.Value {
	entries := steps.Entries()
	for i, e := range entries {
		step := change(e.Value)
		if loop := step.Get("for"); loop.Shape() == model.Mapping {
			step = step.With("for", change(loop))
		}
		if inner := step.Get("control"); inner.Shape() == model.Mapping {
			step = step.With("control", eachOwner(inner, change))
		}
		entries[i].Value = step
	}
	return model.Map(entries...)
}

// innerPlaces collects where the steps inside a subprocess are drawn, under the key of its copy.
func innerPlaces(s *model.Scenario, key, copyKey string, places map[string]draw.Point) {
	for _, id := range Keys(Get(s, "layout")) {
		if rest, inside := strings.CutPrefix(id, key+"/"); inside {
			if at, ok := Position(s, id); ok {
				places[copyKey+"/"+rest] = at
			}
		}
	}
}

// reaim renames the ends of a step's arrows, and removes the arrows that get no name.
func reaim(step model.Value, rename func(id string) (string, bool)) model.Value {
	for _, key := range [...]string{"next", "abort"} {
		items := wayItems(step.Get(key))
		for i, item := range items {
			if id, ok := rename(wayEnd(item)); ok {
				items[i] = withWayEnd(item, id)
			} else {
				items[i] = model.Value{}
			}
		}
		step = withWays(step, key, items)
	}
	return step
}

// ReadClip reads what Copy wrote, any scenario with a control flow, or some lines from under one.
func (levelSheet) ReadClip(text string) (Clip, error) {
	s := model.Parse("", []byte(text))
	if !slices.ContainsFunc(s.Root().Entries(), func(e model.Entry) bool { return kinds.StepNamed(e.Value.Get("kind").Text()) == nil }) {
		s = model.New().Set(s.Root(), "control")
	}
	if !HasControl(s) {
		return Clip{}, errors.New("the clipboard holds no steps; tasks are pasted inside a process")
	}
	return Clip{s, TopLevel}, nil
}

// Paste leaves a start behind if the level has one.
func (l levelSheet) Paste(s *model.Scenario, clip Clip) (*model.Scenario, map[string]string) {
	isStart := func(e model.Entry) bool { return stepKind(e.Value) == plan.StartStep }
	level, have, steps := string(l), Steps(s, string(l)), Steps(clip.Scenario, TopLevel).Entries()
	if slices.ContainsFunc(have.Entries(), isStart) {
		steps = slices.DeleteFunc(steps, isStart)
	}
	s = bringParams(s, clip.Scenario)
	steps = eachOwner(model.Map(steps...), func(owner model.Value) model.Value {
		s, owner = bringStore(s, clip.Scenario, owner, storeUse{key: "store", store: owner.Get("store").Text()})
		s, owner = bringConnection(s, clip.Scenario, owner)
		return owner
	}).Entries()
	names, labels := namer{separator: "_", taken: func(id string) bool { return present(have.Get(id)) }}, namer{separator: " "}
	for _, e := range have.Entries() {
		labels.claim(e.Value.Get("label").Text())
	}
	ids, keys, places := map[string]string{}, map[string]string{}, map[string]draw.Point{}
	for _, e := range steps {
		ids[e.Key] = names.claim(e.Key)
		keys[TopLevel+e.Key] = level + ids[e.Key]
	}
	for _, e := range steps {
		step := reaim(e.Value, func(id string) (string, bool) { return ids[id], ids[id] != "" })
		if label := step.Get("label").Text(); label != "" {
			step = step.With("label", model.Text(labels.claim(label)))
		}
		s = SetStep(s, level+ids[e.Key], step)
		innerPlaces(clip.Scenario, TopLevel+e.Key, level+ids[e.Key], places)
	}
	return Place(s, places), keys
}
