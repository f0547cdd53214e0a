package xmlfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/antchfx/xpath"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/files/cell"
	"millrace/internal/run/files/table"
	"millrace/internal/run/files/textfile"
	"millrace/internal/run/stream"
)

const (
	rootName, recordName = "rows", "row"
	schemaInstance       = "http://www.w3.org/2001/XMLSchema-instance"
)

var errRecordPath = errors.New("to be written, the store's record must be a plain path, such as /orders/order")

type writer struct {
	out     *textfile.Writer
	columns []cell.Column
	places  [][]step // the way to each column
	order   []int    // of the columns in a record

	model        *node // has the name of a record, and its namespaces
	declaresNil  bool  // the root declares the prefix of xsi:nil
	before, tail string
	buffer       []byte
}

func newWriter(request table.Request) (*writer, error) {
	w := &writer{columns: request.Columns, before: "\n  "}
	for i := range w.columns {
		steps, plain := []step{{name: elementName(w.columns[i].Name)}}, true
		if path := w.columns[i].Path; path != "" {
			steps, plain = plainSteps(path)
		}
		if !plain || slices.ContainsFunc(steps, func(s step) bool { return s.name == "*" }) {
			return nil, fmt.Errorf("to be written, the path of column %s must lead down from the record, as a/b or @c do", w.columns[i].Name)
		}
		w.places, w.order = append(w.places, steps), append(w.order, i)
	}
	return w, nil
}

// Create starts a document.
func (Format) Create(request table.Request, staged string) (stream.Sink, error) {
	w, err := newWriter(request)
	if err != nil {
		return nil, err
	}
	record, err := newRecordPath(cmp.Or(request.File.Record, recordName))
	if err != nil || record.expression != nil {
		return nil, errRecordPath
	}
	steps := record.steps
	if len(steps) == 1 {
		if record.rooted {
			return nil, errors.New("to be written, the store's record must be below the root, such as /orders/order")
		}
		steps = slices.Insert(steps, 0, step{name: "*"})
	}
	for _, place := range append([][]step{steps}, w.places...) {
		if slices.ContainsFunc(place, func(s step) bool { return s.prefix != "" && s.prefix != "xml" }) {
			return nil, errors.New("a new file cannot use prefixes, as their namespaces are unknown; append to a file that declares them")
		}
	}
	encoding, err := textfile.Named(request.File.Encoding)
	if err != nil {
		return nil, err
	}
	head, declaration := `<?xml version="1.0" encoding="`+encoding.Name()+`"?>`+"\n", ` xmlns:xsi="`+schemaInstance+`"`
	for _, s := range steps[:len(steps)-1] {
		name := strings.Replace(s.name, "*", rootName, 1)
		head, w.tail, declaration = head+"<"+name+declaration+">", "</"+name+">"+w.tail, ""
	}
	w.model, w.tail, w.declaresNil = modelOf(record), "\n"+w.tail+"\n", true
	if w.out, err = request.CreateText(staged); err != nil {
		return nil, err
	}
	return table.Started(w, w.out.PutString(head))
}

func modelOf(record recordPath) *node {
	last := record.steps[len(record.steps)-1]
	return &node{prefix: last.prefix, name: strings.Replace(last.name, "*", recordName, 1)}
}

func (w *writer) Write(row plan.Row) error {
	record := &node{kind: xpath.ElementNode, prefix: w.model.prefix, name: w.model.name}
	for _, a := range w.model.attributes {
		if twin := *a; a.isDeclaration() {
			record.add(&twin)
		}
	}
	for _, i := range w.order {
		if err := w.set(record, i, row[i]); err != nil {
			return err
		}
	}
	w.buffer = record.appendXML(append(w.buffer[:0], w.before...))
	return w.out.Put(w.buffer)
}

func (w *writer) set(record *node, i int, v expr.Value) error {
	column, n := &w.columns[i], record
	for _, s := range w.places[i] {
		if at := slices.IndexFunc(s.among(n), s.matches); at >= 0 {
			n = s.among(n)[at]
		} else if s.attribute {
			n = n.add(&node{kind: xpath.AttributeNode, prefix: s.prefix, name: s.name})
		} else {
			n = n.add(&node{kind: xpath.ElementNode, prefix: s.prefix, name: s.name})
		}
	}
	n.children, n.attributes = slices.DeleteFunc(n.children, func(child *node) bool { return !child.isElement() }), slices.DeleteFunc(n.attributes, (*node).isNilMark)
	if v.IsNull() {
		w.setNull(n)
		return nil
	}
	text := string(column.Append(nil, v))
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff }) {
		return fmt.Errorf("column %s holds a control character, which XML cannot", column.Name)
	}
	if n.isElement() {
		n.add(&node{kind: xpath.TextNode, text: text})
	} else {
		n.text = text
	}
	return column.Distinct(v)
}

func (w *writer) setNull(n *node) {
	if !n.isElement() {
		n.parent.attributes = slices.DeleteFunc(n.parent.attributes, func(a *node) bool { return a == n })
		return
	}
	if !w.declaresNil && !declaresNil(n) {
		n.add(&node{kind: xpath.AttributeNode, prefix: "xmlns", name: "xsi", text: schemaInstance})
	}
	n.add(&node{kind: xpath.AttributeNode, prefix: "xsi", name: "nil", text: "true"})
}

func declaresNil(n *node) bool {
	return slices.ContainsFunc(n.attributes, func(a *node) bool { return a.qualified() == "xmlns:xsi" })
}

func (w *writer) Close() error { return cmp.Or(w.out.PutString(w.tail), w.out.Close()) }
