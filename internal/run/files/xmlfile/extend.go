package xmlfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/run/files/table"
	"millrace/internal/run/stream"
)

// Extend copies a document, with room for new records after its last.
func (Format) Extend(request table.Request, staged string, edit table.Edit) (stream.Sink, error) {
	w, err := newWriter(request)
	if err != nil {
		return nil, err
	}
	r, err := open(request)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if err := r.parse(anywhere); err != nil {
		return nil, err
	}
	if w.out, err = request.CreateTextLike(staged); err != nil {
		return nil, err
	}
	w.declaresNil = declaresNil(r.document.children[0])
	records := r.record.within(r.document)
	if len(records) == 0 {
		return table.Started(w, w.copyEmpty(r))
	}
	w.imitate(r, records)
	return table.Started(w, w.copy(r, records, edit))
}

// imitate takes the names and the order of the columns from the records that are there.
func (w *writer) imitate(r *reader, records []*node) {
	w.model = records[len(records)-1]
	positions := make([]int, len(w.columns))
	for i, s := range r.selectors {
		for _, record := range records {
			if s.read(record); len(s.found) == 0 {
				continue
			}
			w.places[i] = nil
			for n := s.found[0]; n != record; n = n.parent {
				w.places[i], positions[i] = slices.Insert(w.places[i], 0, step{n.prefix, n.name, !n.isElement()}), n.index
			}
			break
		}
	}
	slices.SortStableFunc(w.order, func(a, b int) int { return cmp.Compare(positions[a], positions[b]) })
}

func (w *writer) copy(r *reader, records []*node, edit table.Edit) error {
	text, copied := r.tape.String(), int64(0)
	for _, record := range records {
		if !record.isElement() || record.start < copied || record.parent == r.document {
			return errors.New("its records are not elements side by side, so there is no telling where new ones belong")
		}
		gap := text[copied:record.start]
		lead := strings.TrimRight(gap, " \t\r\n")
		markup := text[record.start:record.end]
		w.before, copied = gap[len(lead):], record.end
		var change table.Change
		if edit != nil {
			var err error
			if change, err = edit(&table.Record{Cells: r.cells(record), Line: record.line, Text: markup}); err != nil {
				return err
			}
		}
		for _, i := range change.Columns {
			if err := w.set(record, i, change.Row[i]); err != nil {
				return err
			}
		}
		if change.Delete {
			gap, markup = lead, ""
		} else if len(change.Columns) > 0 {
			markup = string(record.appendXML(nil))
		}
		if err := w.out.PutString(gap + markup); err != nil {
			return err
		}
	}
	w.tail = text[copied:]
	return nil
}

// copyEmpty opens the element in which the records would be.
func (w *writer) copyEmpty(r *reader) error {
	if r.record.expression != nil {
		return errRecordPath
	}
	parent, above := r.document.children[0], r.record
	if above.steps = above.steps[:len(above.steps)-1]; len(above.steps) > 0 {
		parents := above.within(r.document)
		if len(parents) == 0 {
			return fmt.Errorf("it has no element in which %s could go", r.record.text)
		}
		parent = parents[len(parents)-1]
	}
	w.model = modelOf(r.record)
	text := r.tape.String()
	head, closed := strings.CutSuffix(text[:parent.end], "/>")
	if closed {
		head, w.tail = head+">", "\n</"+parent.qualified()+">"+text[parent.end:]
	} else {
		head = strings.TrimRight(head[:strings.LastIndex(head, "</")], " \t\r\n")
		w.tail = text[len(head):]
	}
	return w.out.PutString(head)
}
