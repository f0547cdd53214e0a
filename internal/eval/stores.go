package eval

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/plan"
)

// Stores is the world's stores with some writes and moves laid over them. It never changes: Commit returns another.
type Stores struct {
	world   World
	changes []change
	// readings move the watermarks.
	readings []reading
	// origins has, for each path that a move has touched, the world's file that is now there, or "" for none.
	origins map[string]string
}

type change struct {
	*plan.Write
	rows []plan.Row
}

// NewStores returns the stores as the world has them.
func NewStores(world World) *Stores { return &Stores{world: world} }

// World returns what the stores lie over.
func (s *Stores) World() World { return s.world }

// Commit returns the stores after the writes of a process. The error is a *plan.Abort or the context's.
func (s *Stores) Commit(ctx context.Context, process *plan.Process, pending map[*plan.Write][]plan.Row) (*Stores, error) {
	after := &Stores{s.world, slices.Clone(s.changes), slices.Clip(s.readings), s.origins}
	for _, scan := range process.KeptScans() {
		after.readings = append(after.readings, reading{scan, s})
	}
	for _, write := range process.Writes {
		if write.IsKeyed() {
			if err := after.checkReadable(ctx, write); err != nil {
				return nil, err
			}
		}
		after.changes = append(after.changes, change{write, Sorted(pending[write], write.Order)})
	}
	return after, nil
}

// checkReadable aborts a write that has to look at rows which cannot be read.
func (s *Stores) checkReadable(ctx context.Context, write *plan.Write) error {
	records, err := s.Read(ctx, write.Store, allColumns(write.Store))
	if err != nil {
		return Blame(ctx, write.Task, err)
	}
	for i := range records {
		if records[i].Error != "" {
			return records[i].Abort(write.Task)
		}
	}
	return nil
}

// Table returns all the rows of a store. A record that cannot be read is an error.
func (s *Stores) Table(ctx context.Context, store *plan.Store) (plan.Table, error) {
	table := plan.Table{Schema: store.Schema}
	records, err := s.Read(ctx, store, allColumns(store))
	if err != nil {
		return table, err
	}
	rows := make([]plan.Row, len(records))
	for i := range records {
		if records[i].Error != "" {
			abort := records[i].Abort(&plan.Task{})
			return table, fmt.Errorf("store %s: %s (%s)", store.ID, abort.Cause, abort.Row)
		}
		rows[i] = records[i].Values
	}
	table.Rows = rows
	return table, nil
}

// Read returns some columns of a store's records. What a later replace removes is not read at all.
func (s *Stores) Read(ctx context.Context, store *plan.Store, columns []int) (records []plan.Record, err error) {
	parts, touched := s.split(store)
	switch {
	case !touched:
		return s.readOne(ctx, store, columns)
	case len(parts) == 0:
		return nil, fmt.Errorf("no file matches %s: an earlier step has moved them", store.File.Shown)
	}
	for _, part := range parts {
		read, err := s.readOne(ctx, part, columns)
		if err != nil {
			return nil, err
		}
		records = append(records, read...)
	}
	return records, nil
}

// split returns false unless the store is a pattern that names a written or moved file.
func (s *Stores) split(store *plan.Store) ([]*plan.Store, bool) {
	if world, ok := s.world.(Splitter); ok && store.File != nil && strings.Contains(store.File.Path, "*") {
		return world.Split(store, s.Files())
	}
	return nil, false
}

func (s *Stores) readOne(ctx context.Context, store *plan.Store, columns []int) ([]plan.Record, error) {
	var changes []change
	for _, c := range s.changes {
		if !store.SameData(c.Store) {
			continue
		}
		if c.Mode == plan.Replace {
			changes = nil
		}
		changes = append(changes, c)
	}
	if len(changes) == 0 {
		return s.readUnchanged(ctx, store, columns)
	}
	widened, needed := withKeys(store, columns, changes)
	o := overlay{store: store, schema: widened.Schema.Pick(needed)}
	if changes[0].Mode != plan.Replace {
		before := *widened
		before.Target = true // it was written, if only under another id, so it need not exist
		records, err := s.readUnchanged(ctx, &before, needed)
		if err != nil {
			return nil, err
		}
		o.records = slices.Clone(records)
	}
	for _, c := range changes {
		o.apply(c)
	}
	return o.finish(len(columns)), nil
}

// ReadFirst is Read for no more than limit records, unless that is 0. A world that can stop early is asked to.
func (s *Stores) ReadFirst(ctx context.Context, store *plan.Store, columns []int, limit int) ([]plan.Record, error) {
	isChanged := slices.ContainsFunc(s.changes, func(c change) bool { return store.SameData(c.Store) })
	_, isMoved := s.origins[pathOf(store)]
	_, isSplit := s.split(store)
	if world, ok := s.world.(Sampler); ok && limit > 0 && !isChanged && !isMoved && !isSplit && !store.Inline {
		return world.ReadFirst(ctx, store, columns, limit)
	}
	records, err := s.Read(ctx, store, columns)
	if limit > 0 && limit < len(records) {
		records = records[:limit]
	}
	return records, err
}

func (s *Stores) readUnchanged(ctx context.Context, store *plan.Store, columns []int) ([]plan.Record, error) {
	if origin, moved := s.origins[pathOf(store)]; moved {
		return s.readMoved(ctx, store, origin, columns)
	}
	if !store.Inline {
		return s.world.Read(ctx, store, columns)
	}
	records := make([]plan.Record, len(store.Rows))
	for i, row := range store.Rows {
		records[i] = plan.Record{Values: plan.Pick(row, columns), Line: int64(i + 1)}
	}
	return records, nil
}

// withKeys adds to columns those that the changes find rows by. When they were written under another
// id, the store may not declare them; the store returned does.
func withKeys(store *plan.Store, columns []int, changes []change) (*plan.Store, []int) {
	columns = slices.Clone(columns)
	for _, c := range changes {
		for _, key := range c.Key {
			column := c.Store.Schema[c.Columns[key]]
			if store.Schema.Index(column.Name) < 0 {
				widened := *store
				widened.Schema = append(slices.Clone(store.Schema), column)
				store = &widened
			}
			if i := store.Schema.Index(column.Name); !slices.Contains(columns, i) {
				columns = append(columns, i)
			}
		}
	}
	return store, columns
}

func allColumns(store *plan.Store) []int {
	columns := make([]int, len(store.Schema))
	for i := range columns {
		columns[i] = i
	}
	return columns
}
