package flows

import (
	"slices"
	"strings"

	"millrace/internal/event"
	"millrace/internal/plan"
)

// OneKey is an XPath that gives all events the same key.
const OneKey = "'all'"

// Cure is a serialisation that orders all the runs of a race's two ETLets that were seen to clash.
type Cure struct {
	ETLet     *plan.ETLet // nil if no one ETLet lies in the flows of all those events
	Key       string
	WholeFlow bool
}

// Cure chooses, of the keys that would do, the one that lets most events go on in parallel.
func (s *Search) Cure(race *Race) Cure {
	m, a, b := s.Model, race.First.ETLet, race.Second.ETLet
	pairs := [][2]*Sample{{m.Samples[race.First.Sample], m.Samples[race.Second.Sample]}}
	for one, touched := range s.seen {
		for other, theirs := range s.seen {
			if one.ETLet == a && other.ETLet == b && one.Sample != other.Sample && touched.clash(theirs) {
				pairs = append(pairs, [2]*Sample{m.Samples[one.Sample], m.Samples[other.Sample]})
			}
		}
	}
	all := func(hold func(x, y *Sample) bool) bool {
		return !slices.ContainsFunc(pairs, func(pair [2]*Sample) bool { return !hold(pair[0], pair[1]) })
	}
	cure, most := Cure{Key: OneKey, WholeFlow: a != b}, 0
	candidates := []*plan.ETLet{a, b}
	if a.Serialize == "" && b.Serialize != "" {
		candidates = []*plan.ETLet{b, a}
	}
	for _, etlet := range slices.Concat(candidates, m.ETLets) {
		if cure.ETLet == nil && all(func(x, y *Sample) bool { return slices.Contains(x.reach, etlet) && slices.Contains(y.reach, etlet) }) {
			cure.ETLet = etlet
		}
	}
	for _, text := range m.keyPaths(a, b) {
		path, err := event.CompilePath(text)
		if err != nil || !all(func(x, y *Sample) bool { return path.Key(x.Event) != "" && path.Key(x.Event) == path.Key(y.Event) }) {
			continue
		}
		keys := map[string]bool{}
		for _, sample := range m.Samples {
			keys[path.Key(sample.Event)] = true
		}
		if len(keys) > most {
			cure.Key, most = text, len(keys)
		}
	}
	return cure
}

// keyPaths lists the keys in use, and the paths of the event stores' columns that are named like a key of what some ETLets write.
// Another column could agree in the samples by chance.
func (m *Model) keyPaths(etlets ...*plan.ETLet) (paths []string) {
	var keys plan.Schema
	for _, etlet := range etlets {
		paths = append(paths, etlet.Serialize)
		for _, task := range etlet.Process.Tasks {
			for _, write := range task.Writes {
				keys = append(keys, write.Store.Schema.Pick(plan.Pick(write.Columns, write.Key))...)
			}
			for _, op := range task.Ops() {
				if join, ok := op.(*plan.Join); ok {
					for _, key := range join.Keys {
						keys = append(keys, join.Left.Schema()[key.Left])
					}
				}
			}
		}
	}
	for _, store := range m.plan.Stores {
		for i, column := range store.Schema {
			if store.Events != nil && keys.Index(column.Name) >= 0 {
				paths = append(paths, columnPath(store, i))
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func columnPath(store *plan.Store, column int) string {
	record, path := store.Events.Record, store.Format(column).Path
	if path == "" {
		path = store.Schema[column].Name
	}
	switch {
	case strings.HasPrefix(path, "/"):
		return path
	case record == "":
		record = "/*"
	}
	return record + "/" + path
}
