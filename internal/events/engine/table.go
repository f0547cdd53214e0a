package engine

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unsafe"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run"
)

// A server does not say when a table changes, so it is read again once a second, or as often as takes a twentieth of the time.
const shortestTrust, trustPerLoad = time.Second, 20

// table is the cache of a store that an ETLet reads, with the lane's uncommitted writes in it.
type table struct {
	store   *plan.Store
	columns []int         // those of the store that are cached
	shadows []*plan.Store // other stores whose writes show in this one

	slots   []*slot // in the store's order
	removed int
	bad     []*slot
	indexes []*index
	keyed   map[*plan.Write]*index
	largest map[int]expr.Value // of the columns for which it is known
	history []former           // since the last commit
	version uint64
	bytes   int64

	loaded  bool
	source  uint64 // the version of the file that was read
	expires time.Time
}

// slot holds one row, which is replaced and never changed.
type slot struct {
	row plan.Row     // nil once it is deleted
	bad *plan.Record // when it could not be read
}

type former struct {
	slot *slot
	row  plan.Row
}

// places returns where some columns of the store are in a cached row, and has them cached.
func (t *table) places(columns []int) []int {
	places := make([]int, len(columns))
	for i, column := range columns {
		if !slices.Contains(t.columns, column) {
			t.columns = append(t.columns, column)
		}
		places[i] = slices.Index(t.columns, column)
	}
	return places
}

// expect indexes the keys of the writes to the store.
func (t *table) expect(writes []*plan.Write) {
	t.keyed = map[*plan.Write]*index{}
	for _, w := range writes {
		if w.IsKeyed() {
			t.keyed[w] = t.indexOn(t.places(plan.Pick(w.Columns, w.Key)))
		}
	}
}

// refresh reads the store unless the cache can be trusted.
func (t *table) refresh(standing *run.Standing, limit int64) error {
	source, watched := standing.Version(t.store)
	start := time.Now()
	if t.loaded && t.bytes <= limit && source == t.source && (watched || start.Before(t.expires)) {
		return nil
	}
	t.drop()
	err := standing.Each(t.store, t.columns, func(record *plan.Record) bool {
		s := &slot{}
		if record.Error != "" {
			s.bad = &plan.Record{File: record.File, Line: record.Line, Raw: strings.Clone(record.Raw), Error: strings.Clone(record.Error)}
			t.bad = append(t.bad, s)
		}
		row := make(plan.Row, len(t.columns))
		for i, value := range record.Values {
			row[i] = detached(value)
		}
		t.add(s, row)
		return t.bytes <= limit
	})
	if err == nil && t.bytes > limit {
		err = fmt.Errorf("the store %s is too big to keep in memory (over %d MiB); look rows up in a smaller table or a query", t.store.ID, limit>>20)
	}
	if err != nil {
		return err
	}
	t.loaded, t.source, t.expires = true, source, time.Now().Add(max(shortestTrust, trustPerLoad*time.Since(start)))
	return nil
}

// detached returns a value that keeps no block of a file, and no event, in memory.
func detached(value expr.Value) expr.Value {
	if value.Kind() == expr.Text {
		return expr.TextValue(strings.Clone(value.Text()))
	}
	return value
}

func (t *table) drop() {
	t.slots, t.bad, t.history, t.largest, t.removed, t.bytes, t.loaded = nil, nil, nil, map[int]expr.Value{}, 0, 0, false
	t.version++
	for _, x := range t.indexes {
		x.slots = map[string][]*slot{}
	}
}

// check returns the abort of a task that has to look at a row which could not be read.
func (t *table) check(task *plan.Task) error {
	for _, s := range t.bad {
		if s.row != nil {
			return s.bad.Abort(task)
		}
	}
	return nil
}

func (t *table) add(s *slot, row plan.Row) {
	t.slots = append(t.slots, s)
	t.removed++ // until it is set
	t.set(s, row)
}

// set is the one way in which a row changes.
func (t *table) set(s *slot, row plan.Row) {
	for _, x := range t.indexes {
		x.move(s, row)
	}
	for place, largest := range t.largest {
		switch {
		case row != nil && !row[place].IsNull() && (largest.IsNull() || expr.Compare(row[place], largest) >= 0):
			t.largest[place] = row[place]
		case s.row != nil && s.row[place] == largest:
			delete(t.largest, place)
		}
	}
	if s.row == nil {
		t.removed--
	}
	if row == nil {
		t.removed++
	}
	t.bytes += t.sizeOf(row) - t.sizeOf(s.row)
	s.row = row
	t.version++
}

func (t *table) sizeOf(row plan.Row) int64 {
	if row == nil {
		return 0
	}
	const perSlot, perIndex = 48, 96
	size := perSlot + perIndex*len(t.indexes) + len(row)*int(unsafe.Sizeof(expr.Null))
	for _, value := range row {
		size += len(value.Text())
	}
	return int64(size)
}
