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
	steps    []step // when it is a plain path
	anywhere bool   // they start at any element, and not only at the top

	value, truth *xpath.Expr // otherwise
}

// NewQuery compiles an XPath. In a plain path, names match as they do in a store's record and columns.
func NewQuery(path string) (q *Query, err error) {
	path = strings.TrimSpace(path)
	rest, anywhere := strings.CutPrefix(path, "//")
	if !anywhere {
		rest = strings.TrimPrefix(path, "/")
	}
	if steps, plain := plainSteps(rest); plain && len(steps) > 0 {
		return &Query{steps: steps, anywhere: anywhere}, nil
	}
	q = &Query{}
	if q.value, err = compile(path, "the path"); err == nil {
		q.truth, err = compile("boolean("+path+")", "the path")
	}
	return q, err
}

func (q *Query) follow(d *Document) []*node {
	found := follow(d.top, q.steps, nil)
	if q.anywhere {
		d.top.each(func(n *node) { found = follow(n, q.steps, found) })
	}
	return found
}

// Holds returns what XPath's boolean() makes of the query.
func (q *Query) Holds(d *Document) (bool, error) {
	if q.truth == nil {
		return len(q.follow(d)) > 0, nil
	}
	_, computed := evaluate(q.truth, d.top)
	return computed.Text == "true", faultOf(computed)
}

// Texts returns the texts of the nodes selected, or the one value computed.
func (q *Query) Texts(d *Document) (texts []string, err error) {
	var found []*node
	var computed cell.Cell
	if q.value == nil {
		found = q.follow(d)
	} else if found, computed = evaluate(q.value, d.top); computed.Form == cell.Number || computed.Form == cell.Bare {
		return []string{computed.Text}, nil
	}
	for _, n := range found {
		texts = append(texts, n.value())
	}
	return texts, faultOf(computed)
}

func faultOf(computed cell.Cell) error {
	if computed.Form == cell.Fault {
		return errors.New(computed.Text)
	}
	return nil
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
