package xmlfile

import (
	"errors"
	"strings"

	"github.com/antchfx/xpath"

	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
)

// Query is an XPath over whole documents. It is for one goroutine at a time.
type Query struct {
	steps      []step      // from the top, when it is a plain path
	expression *xpath.Expr // otherwise
}

// NewQuery compiles an XPath. In a plain path, names match as they do in a store's record and columns.
func NewQuery(path string) (*Query, error) {
	path = strings.TrimSpace(path)
	if steps, plain := plainSteps(strings.TrimPrefix(path, "/")); plain && len(steps) > 0 {
		return &Query{steps: steps}, nil
	}
	expression, err := xpath.Compile(path)
	return &Query{expression: expression}, err
}

// Evaluate returns the texts of the nodes selected, or the one value computed; and what XPath's boolean() makes of that.
func (q *Query) Evaluate(d *Document) (texts []string, truth bool, err error) {
	var found []*node
	var computed cell.Cell
	if q.expression == nil {
		found = follow(d.top, q.steps, nil)
	} else {
		found, computed = evaluate(q.expression, d.top)
	}
	switch computed.Form {
	case cell.Fault:
		return nil, false, errors.New(computed.Text)
	case cell.Number:
		return []string{computed.Text}, computed.Text != "0" && computed.Text != "-0", nil
	case cell.Bare:
		return []string{computed.Text}, computed.Text != "" && computed.Text != "false", nil
	}
	for _, n := range found {
		texts = append(texts, n.value())
	}
	return texts, len(found) > 0, nil
}

// Extractor finds the records of documents. It is for one goroutine at a time.
type Extractor struct {
	record    recordPath
	selectors []*selector
}

// NewExtractor compiles a store's paths. Without a record path, the root element is the one record.
func NewExtractor(record string, columns []cell.Column) (*Extractor, error) {
	x := &Extractor{}
	for i := range columns {
		s, err := newSelector(&columns[i])
		if err != nil {
			return nil, err
		}
		x.selectors = append(x.selectors, s)
	}
	if record = strings.TrimSpace(record); record == "" {
		record = "/*"
	}
	var err error
	x.record, err = newRecordPath(record)
	return x, err
}

// Each visits the records in order, with the chosen cells filled in. A record's Text is left to the function that comes with it.
func (x *Extractor) Each(d *Document, chosen []int, visit func(record *table.Record, text func() string)) {
	var at *node
	record, text := table.Record{Cells: make([]cell.Cell, len(x.selectors))}, func() string { return d.source(at) }
	for _, at = range x.record.within(d.top) {
		for _, i := range chosen {
			record.Cells[i] = x.selectors[i].read(at)
		}
		record.Line = at.line
		visit(&record, text)
	}
}
