package watermark

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Sieve parts the new records of one reading from the old, and works out the next mark.
// The records may come in any order, and on several goroutines.
type Sieve struct {
	scan    *plan.Scan
	old     Mark
	value   expr.Value // of old; NULL when it has none
	knownBy []int

	mutex     sync.Mutex
	at, loose bag // the records met that have the old value, and none
	top       top
	moved     bool
	tally     tally
}

// tally counts the records whose value is less than the old mark's, equal to it, and greater.
type tally [3]int64

// top is the greatest value met beyond the old mark, and the digests of its records.
type top struct {
	value   expr.Value
	digests []uint64
}

// reaches reports whether a value is at least the top, which it then becomes.
func (t *top) reaches(value expr.Value) bool {
	order := 1
	if !t.value.IsNull() {
		order = expr.Compare(value, t.value)
	}
	if order > 0 {
		if t.value, t.digests = value, t.digests[:0]; value.Kind() == expr.Text {
			t.value = expr.TextValue(strings.Clone(value.Text())) // it points into a block
		}
	}
	return order >= 0
}

// NewSieve starts from a scan's mark. It refuses a mark that the scan's columns can no longer be held against.
func NewSieve(scan *plan.Scan, marks Marks) (*Sieve, error) {
	s := &Sieve{scan: scan, old: marks.Find(scan), at: bag{}, loose: bag{}}
	schema := scan.Schema()[:len(scan.Columns)]
	column := schema[scan.Mark.Column]
	stale := func(why string) (*Sieve, error) {
		return nil, fmt.Errorf("the watermark no longer fits %s: %s; set it to a value, or reset it", scan.Store.ID, why)
	}
	if why := marks.doubt(scan.Mark); why != "" {
		return stale(why)
	}
	if s.old.Value == "" && len(s.old.loose) == 0 {
		s.old.Column = column.Name
	}
	if !strings.EqualFold(s.old.Column, column.Name) {
		return stale("it was kept for " + s.old.Column + ", and not for " + column.Name)
	}
	if s.old.Value != "" {
		var ok bool
		if s.value, ok = expr.ParseValue(s.old.Value, column.Type); !ok {
			return stale(fmt.Sprintf("%q %s", s.old.Value, expr.Misfit(column.Type)))
		}
	}
	// Digests stay with the columns that they began with, so that a new column makes no old record new.
	if len(s.old.at)+len(s.old.loose) == 0 {
		s.old.knownBy = schema.Names()
	}
	for _, name := range s.old.knownBy {
		if s.knownBy = append(s.knownBy, schema.Index(name)); schema.Index(name) < 0 {
			return stale("it knows the last rows loaded by their values, and the column " + name + " is gone")
		}
	}
	return s, nil
}

// Source returns the scan's store, with a floor for a database to heed.
func (s *Sieve) Source() *plan.Store {
	if s.value.IsNull() || s.scan.Store.Connection == nil {
		return s.scan.Store
	}
	store := *s.scan.Store
	store.Floor = &plan.Floor{Column: s.scan.Schema()[s.scan.Mark.Column], Value: s.value}
	return &store
}

// Value returns that of the old mark, or NULL when it has none.
func (s *Sieve) Value() expr.Value { return s.value }

// Part sifts some of the records on one goroutine.
type Part struct {
	sieve   *Sieve
	top     top
	tally   tally
	spelled []byte
}

// Part starts a part, which must be closed.
func (s *Sieve) Part() *Part { return &Part{sieve: s} }

// IsNew reports whether a record is to be given.
func (p *Part) IsNew(record *plan.Record) bool {
	s := p.sieve
	if record.Error != "" { // without an error exit it aborts, whether it has been met before or not
		return !s.scan.Lenient || s.isOneMore(s.loose, s.old.loose, digestOf([]byte(record.Raw)))
	}
	value, order := record.Values[s.scan.Mark.Column], 1
	if value.IsNull() || value.Kind() == expr.Text && value.Text() == "" {
		return s.isOneMore(s.loose, s.old.loose, p.digest(record.Values))
	}
	if !s.value.IsNull() {
		order = expr.Compare(value, s.value)
	}
	p.tally[1+cmp.Compare(order, 0)]++
	if order == 0 && !s.old.Whole {
		return s.isOneMore(s.at, s.old.at, p.digest(record.Values))
	}
	if order > 0 && p.top.reaches(value) {
		p.top.digests = append(p.top.digests, p.digest(record.Values))
	}
	return order > 0
}

// Pass counts records that were sifted elsewhere: those below the old mark, and those between it and the greatest value.
func (p *Part) Pass(below, between int64) {
	p.tally[0] += below
	p.tally[2] += between
}

// isOneMore counts a record, and reports whether there are now more like it than have been loaded.
func (s *Sieve) isOneMore(met, loaded bag, digest uint64) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	met[digest]++
	isNew := met[digest] > loaded[digest]
	s.moved = s.moved || isNew
	return isNew
}

// Close hands what the part has met to its sieve. It may be called again.
func (p *Part) Close() {
	s := p.sieve
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !p.top.value.IsNull() && s.top.reaches(p.top.value) {
		s.top.digests, s.moved = append(s.top.digests, p.top.digests...), true
	}
	for i, count := range p.tally {
		s.tally[i] += count
	}
	p.top, p.tally = top{}, tally{}
}

// digest is the same for a value whichever type was guessed for its column: 5 and 5.00, or a day and its midnight.
func (p *Part) digest(row plan.Row) uint64 {
	text := p.spelled[:0]
	for _, i := range p.sieve.knownBy {
		start, value := len(text), row[i]
		if value.IsNull() {
			text = append(text, 0xfe) // neither this nor the separator occurs in UTF-8
			continue
		}
		switch text = value.Append(text); {
		case value.Kind() == expr.Timestamp:
			text = bytes.TrimSuffix(text, []byte(" 00:00:00"))
		case (value.Kind() == expr.Decimal || value.Kind() == expr.Float) && bytes.ContainsRune(text[start:], '.') && !bytes.ContainsAny(text[start:], "eE"):
			text = bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
		}
		text = append(text, 0xff)
	}
	p.spelled = text
	return digestOf(text)
}

func digestOf(text []byte) uint64 {
	sum := sha256.Sum256(text)
	return binary.BigEndian.Uint64(sum[:])
}

// Sift returns the new ones of all a store's records.
func (s *Sieve) Sift(records []plan.Record) []plan.Record {
	part := s.Part()
	defer part.Close()
	return slices.DeleteFunc(slices.Clone(records), func(record plan.Record) bool { return !part.IsNew(&record) })
}

// Late returns how many more records lie below the mark than when it was kept, which no run will give.
// It is 0 for a database, which is not asked for them.
func (s *Sieve) Late() int64 {
	if s.old.below == nil || s.scan.Store.Connection != nil {
		return 0
	}
	return max(0, s.tally[0]-*s.old.below)
}

// Next returns the mark to keep once all the records have passed, and whether it is another than the old one.
func (s *Sieve) Next() (next Mark, moved bool) {
	next, below := s.old, s.tally[0]
	next.at, next.loose, next.emptied = union(s.old.at, s.at), union(s.old.loose, s.loose), false
	if !s.top.value.IsNull() {
		next.Value, next.Whole, next.at = s.top.value.String(), false, bag{}
		for _, digest := range s.top.digests {
			next.at[digest]++
		}
		below += s.tally[1] + s.tally[2] - int64(len(s.top.digests))
	}
	if next.below = nil; s.scan.Store.Connection == nil {
		next.below = &below
	}
	return next, s.moved || s.Late() > 0
}
