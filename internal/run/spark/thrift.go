package spark

import (
	"encoding/binary"
	"slices"
)

// The types of Thrift's compact protocol that a Parquet footer uses.
const (
	thriftTrue, thriftFalse, thriftByte = 1, 2, 3
	thriftShort, thriftInt, thriftLong  = 4, 5, 6
	thriftDouble, thriftBytes           = 7, 8
	thriftList, thriftStruct            = 9, 12

	longList = 15 // in place of a size that follows
)

// thrift is a value of any schema, so that fields which are unknown here are written back as they were.
type thrift struct {
	kind, itemKind byte
	id             int64 // of a field
	number         int64
	bytes          []byte
	items          []*thrift // of a list, or the fields of a struct
}

// field returns an empty value for one that is absent.
func (t *thrift) field(id int64) *thrift {
	for _, field := range t.items {
		if field.id == id {
			return field
		}
	}
	return &thrift{}
}

// shift adds to the offsets that are set.
func (t *thrift) shift(by int64, ids ...int64) {
	for _, id := range ids {
		if field := t.field(id); field.number > 0 {
			field.number += by
		}
	}
}

func (t *thrift) drop(ids ...int64) {
	t.items = slices.DeleteFunc(t.items, func(field *thrift) bool { return slices.Contains(ids, field.id) })
}

func (t *thrift) append(out []byte) []byte {
	switch t.kind {
	case thriftShort, thriftInt, thriftLong:
		return binary.AppendVarint(out, t.number)
	case thriftBytes:
		out = binary.AppendUvarint(out, uint64(len(t.bytes)))
	case thriftList:
		if out = append(out, byte(min(len(t.items), longList))<<4|t.itemKind); len(t.items) >= longList {
			out = binary.AppendUvarint(out, uint64(len(t.items)))
		}
		for _, item := range t.items {
			out = item.append(out)
		}
	case thriftStruct:
		var last int64
		for _, field := range t.items {
			if step := field.id - last; step > 0 && step <= 15 {
				out = append(out, byte(step)<<4|field.kind)
			} else {
				out = binary.AppendVarint(append(out, field.kind), field.id)
			}
			out, last = field.append(out), field.id
		}
		out = append(out, 0)
	}
	return append(out, t.bytes...)
}

type thriftReader struct {
	rest    []byte
	damaged bool
}

func (r *thriftReader) take(n uint64) []byte {
	if n > uint64(len(r.rest)) {
		r.rest, r.damaged = nil, true
		return []byte{0}
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *thriftReader) unsigned() uint64 {
	n, size := binary.Uvarint(r.rest)
	r.rest, r.damaged = r.rest[max(size, 0):], r.damaged || size <= 0
	return n
}

func (r *thriftReader) signed() int64 {
	n := r.unsigned()
	return int64(n>>1) ^ -int64(n&1)
}

func (r *thriftReader) value(kind byte) *thrift {
	t := &thrift{kind: kind}
	switch kind {
	case thriftTrue, thriftFalse: // a field's type is its value
	case thriftByte:
		t.bytes = r.take(1)
	case thriftShort, thriftInt, thriftLong:
		t.number = r.signed()
	case thriftDouble:
		t.bytes = r.take(8)
	case thriftBytes:
		t.bytes = r.take(r.unsigned())
	case thriftList:
		head := r.take(1)[0]
		size := uint64(head >> 4)
		if t.itemKind = head & 15; size == longList {
			size = r.unsigned()
		}
		for ; size > 0 && !r.damaged; size-- {
			t.items = append(t.items, r.value(max(t.itemKind, thriftByte))) // in a list, a truth takes a byte
		}
	case thriftStruct:
		var id int64
		for head := r.take(1)[0]; head != 0; head = r.take(1)[0] {
			if id += int64(head >> 4); head>>4 == 0 {
				id = r.signed()
			}
			field := r.value(head & 15)
			field.id, t.items = id, append(t.items, field)
		}
	default:
		r.rest, r.damaged = nil, true
	}
	return t
}
