package files

import (
	"errors"
	"fmt"
	"slices"

	"millrace/internal/plan"
	"millrace/internal/run/files/table"
	"millrace/internal/run/stream"
)

// Replace starts a file at stagedPath to take the place of existing, which need not exist. Closing the sink puts it on the disk.
// Of the old file, only a workbook's other sheets are kept.
func Replace(store *plan.Store, stagedPath, existing string) (stream.Sink, error) {
	p, err := storePart(store, existing)
	if err != nil {
		return nil, err
	}
	return p.named(p.format.Create(p.Request, stagedPath))
}

// Rewrite copies existing to stagedPath, and returns a sink that appends to it. edit, unless nil, gets each row as Open
// gives it with all the store's columns, and returns the row to keep, which it may change, or false to delete it.
// Other columns, unchanged records and the dialect stay as they are. A bad record is then an error.
func Rewrite(store *plan.Store, stagedPath, existing string, edit func(plan.Row) (plan.Row, bool)) (stream.Sink, error) {
	if isAbsent(existing) {
		return Replace(store, stagedPath, existing)
	}
	p, err := storePart(store, existing)
	if err != nil {
		return nil, err
	}
	if store.File.Loose && edit != nil {
		return nil, fmt.Errorf("%s has loose records, and changing them could lose their surplus cells", store.File.Shown)
	}
	all := make([]int, len(p.Columns))
	for i := range all {
		all[i] = i
	}
	if _, err = p.prepare(all); errors.Is(err, table.ErrEmpty) {
		return Replace(store, stagedPath, existing)
	}
	if err != nil {
		return nil, p.explain("add to", err)
	}
	return p.named(p.format.Extend(p.Request, stagedPath, p.rawEdit(all, edit)))
}

func (p *part) rawEdit(all []int, edit func(plan.Row) (plan.Row, bool)) table.Edit {
	if edit == nil {
		return nil
	}
	var record plan.Record
	return func(raw *table.Record) (table.Change, error) {
		if p.convert(raw, all, &record); record.Error != "" {
			return table.Change{}, fmt.Errorf("line %d: %s", record.Line, record.Error)
		}
		row, keep := edit(slices.Clone(record.Values))
		change := table.Change{Delete: !keep, Row: row}
		for i := 0; keep && i < len(all); i++ {
			if row[i] != record.Values[i] {
				change.Columns = append(change.Columns, i)
			}
		}
		return change, nil
	}
}

func (p *part) named(sink stream.Sink, err error) (stream.Sink, error) {
	if err != nil {
		return nil, p.explain("write", err)
	}
	return &namedSink{sink, p}, nil
}

// namedSink names the file in its errors.
type namedSink struct {
	sink stream.Sink
	part *part
}

func (s *namedSink) Write(row plan.Row) error { return s.part.explain("write", s.sink.Write(row)) }
func (s *namedSink) Close() error             { return s.part.explain("write", s.sink.Close()) }
