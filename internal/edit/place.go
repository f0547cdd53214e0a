package edit

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"millrace/internal/draw"
	"millrace/model"
)

// farthest bounds a coordinate, so that a wild one in a file cannot upset the drawing.
const farthest = 1e7

// Position returns the centre that the scenario gives a shape, if it gives one.
func Position(s *model.Scenario, id string) (draw.Point, bool) {
	pair := Get(s, "layout", id).Items()
	if len(pair) != 2 {
		return draw.Point{}, false
	}
	x, errX := strconv.ParseFloat(pair[0].Text(), 64)
	y, errY := strconv.ParseFloat(pair[1].Text(), 64)
	return draw.Pt(x, y), errX == nil && errY == nil && math.Abs(x) < farthest && math.Abs(y) < farthest
}

// Place sets the centres of shapes. A shape that is already there keeps its line as it is.
func Place(s *model.Scenario, centres map[string]draw.Point) *model.Scenario {
	whole := func(v float64) model.Value { return model.Text(strconv.Itoa(int(math.Round(v)))) }
	layout := Get(s, "layout")
	entries, changed := layout.Entries(), map[string]model.Value{}
	for _, id := range slices.Sorted(maps.Keys(centres)) {
		if old, ok := Position(s, id); ok && old == centres[id] {
			continue
		}
		if IsControl(id) {
			s = WriteControl(s)
		}
		changed[id] = model.List(whole(centres[id].X), whole(centres[id].Y))
		if !present(layout.Get(id)) {
			entries = append(entries, model.Entry{Key: id})
		}
	}
	if len(changed) == 0 {
		return s
	}
	for i, e := range entries {
		if v, ok := changed[e.Key]; ok {
			entries[i].Value = v
		}
	}
	return s.Set(model.Map(entries...), "layout")
}

// without returns a mapping less some keys, in one pass however many they are.
func without(mapping model.Value, gone map[string]bool) model.Value {
	return model.Map(slices.DeleteFunc(mapping.Entries(), func(e model.Entry) bool { return gone[e.Key] })...)
}

func unplace(s *model.Scenario, gone map[string]bool) *model.Scenario {
	return s.Set(unlessEmpty(without(Get(s, "layout"), gone)), "layout")
}

func unlessEmpty(mapping model.Value) model.Value {
	if len(mapping.Entries()) == 0 {
		return model.Value{}
	}
	return mapping
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// takePlace puts a new step where an end is drawn, and moves the end on.
func takePlace(s *model.Scenario, key, end string) *model.Scenario {
	at, placed := Position(s, end)
	if !placed {
		return s
	}
	return Place(s, map[string]draw.Point{key: at.Add(draw.Pt(40, 0)), end: at.Add(draw.Pt(170, 0))})
}
