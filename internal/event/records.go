package event

import (
	"cmp"
	"sync"

	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
	"millrace/internal/run/files/xmlfile"
)

// Reader gives the records that events hold for one event store.
type Reader struct {
	extractors sync.Pool
}

type extractor struct {
	*xmlfile.Extractor
	columns []cell.Column
}

// NewReader compiles the paths of an event store.
func NewReader(store *plan.Store) (*Reader, error) {
	if _, err := newExtractor(store); err != nil {
		return nil, err
	}
	r := &Reader{}
	r.extractors.New = func() any {
		x, _ := newExtractor(store)
		return x
	}
	return r, nil
}

func newExtractor(store *plan.Store) (*extractor, error) {
	settings := cmp.Or(store.Events, &plan.File{})
	columns := make([]cell.Column, len(store.Schema))
	for i, column := range store.Schema {
		c := &columns[i]
		c.Name, c.Type, c.Path, c.Nulls = column.Name, column.Type, store.Format(i).Path, settings.Nulls
		c.Mark = cmp.Or(settings.Decimal, ".")[0] // one event is too little to judge a spelling by
		c.SetFormat(store.Format(i).Date)
	}
	x, err := xmlfile.NewExtractor(settings.Record, columns)
	return &extractor{x, columns}, err
}

// Records returns some columns of the event's records, as eval.World's Read does. A bad record has its Error set.
// An event with nothing at the store's record has none.
func (r *Reader) Records(e *Event, columns []int) (records []plan.Record) {
	x := r.extractors.Get().(*extractor)
	defer r.extractors.Put(x)
	x.Each(e.document, columns, func(raw *table.Record, text func() string) {
		record := plan.Record{Values: make(plan.Row, len(columns)), Line: raw.Line, File: cmp.Or(e.Origin, "the event")}
		if record.Error = cell.ParseRow(x.columns, raw.Cells, columns, record.Values); record.Error != "" {
			clear(record.Values)
			record.Raw = text()
		}
		records = append(records, record)
	})
	return records
}
