package flows

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"millrace/internal/eval"
	"millrace/internal/event"
	"millrace/internal/plan"
)

// Stores returns the stores as a run on a sample sees them. With -1 the event stores are empty.
func (s *State) Stores(sample int) *eval.Stores { return eval.NewStores(view{s, sample}) }

// view is the world with a state's tables and one event's records in it.
type view struct {
	*State
	sample int
}

func (v view) Read(ctx context.Context, store *plan.Store, columns []int) ([]plan.Record, error) {
	switch t := v.tables[store.ID]; {
	case store.Event && v.sample < 0:
		return nil, nil
	case store.Event:
		return v.model.remembered(reading{store.ID, fmt.Sprint(columns), v.sample}, func() ([]plan.Record, error) {
			reader, err := event.NewReader(store)
			if err != nil {
				return nil, err
			}
			return reader.Records(v.model.Samples[v.sample].Event, columns), nil
		})
	case t != nil:
		return t.pick(store, columns), nil
	}
	return v.model.remembered(reading{store.ID, fmt.Sprint(columns), -1}, func() ([]plan.Record, error) {
		return v.model.world.Read(ctx, store, columns)
	})
}

func (v view) Query(ctx context.Context, op *plan.SQL, inputs [][]plan.Row) ([]plan.Row, error) {
	return v.model.world.Query(ctx, op, inputs)
}

// reading is some columns of a store that no ETLet changes, or of an event store for one sample.
type reading struct {
	store, columns string
	sample         int
}

func (m *Model) remembered(what reading, read func() ([]plan.Record, error)) ([]plan.Record, error) {
	if records, ok := m.read[what]; ok {
		return records, nil
	}
	records, err := read()
	if err == nil {
		m.read[what] = records
	}
	return records, err
}

func (t *table) pick(store *plan.Store, columns []int) []plan.Record {
	positions := make([]int, len(columns))
	for i, column := range columns {
		positions[i] = t.store.Schema.Index(store.Schema[column].Name)
	}
	records := slices.Clone(t.records)
	for i := range records {
		records[i].Values = plan.Pick(records[i].Values, positions)
	}
	return records
}

// widened returns a written store that also has the columns which its data has under other ids, since writes there find rows by them.
func widened(store *plan.Store, all []*plan.Store) *plan.Store {
	wide := *store
	wide.Target, wide.Schema = true, slices.Clone(store.Schema)
	for _, other := range all {
		for _, column := range other.Schema {
			if other.Target && other.SameData(store) && wide.Schema.Index(column.Name) < 0 {
				wide.Schema = append(wide.Schema, column)
			}
		}
	}
	return &wide
}

// PatternRead returns a store of several files that an ETLet reads, and of which an ETLet writes one; or nil.
// A state does not lay writes over such a store.
func (m *Model) PatternRead(etlet *plan.ETLet) *plan.Store {
	for _, task := range etlet.Process.Tasks {
		for _, op := range task.Ops() {
			scan, ok := op.(*plan.Scan)
			if !ok || scan.Store.File == nil || !strings.Contains(scan.Store.File.Path, "*") {
				continue
			}
			pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(scan.Store.File.Path, "*")), `\*`, ".*") + "$")
			for _, t := range m.Start.tables {
				if t.store.File != nil && pattern.MatchString(t.store.File.Path) {
					return scan.Store
				}
			}
		}
	}
	return nil
}
