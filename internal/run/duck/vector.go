package duck

import (
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// vector writes one column of a chunk, with no call into C for a value.
type vector struct {
	layout
	handle   capi.Vector
	data     unsafe.Pointer
	validity unsafe.Pointer // nil until the first NULL
	long     []byte         // the texts that do not fit in their cells
	longRows []int
}

func cell[T any](data unsafe.Pointer, row int) *T {
	var value T
	return (*T)(unsafe.Add(data, row*int(unsafe.Sizeof(value))))
}

func (v *vector) start(handle capi.Vector) {
	v.handle, v.data, v.validity = handle, capi.VectorGetData(handle), nil
	v.long, v.longRows = v.long[:0], v.longRows[:0]
}

func setRow(vectors []vector, row int, values plan.Row) {
	vectors = vectors[:len(values)]
	for i := range values {
		v, value := &vectors[i], &values[i]
		switch {
		case value.IsNull():
			v.setNull(row)
		case v.width == 8: // a float's bits too
			*cell[int64](v.data, row) = value.Int()
		case v.width == 4:
			*cell[int32](v.data, row) = int32(value.Int())
		case v.kind == expr.Text:
			v.setText(row, value.Text())
		case v.width == 2:
			*cell[int16](v.data, row) = int16(value.Int())
		case v.width == 1:
			*cell[int8](v.data, row) = int8(value.Int())
		default:
			high, low := value.Halves()
			*cell[[2]uint64](v.data, row) = [2]uint64{low, uint64(high)}
		}
	}
}

func (v *vector) setNull(row int) {
	if v.validity == nil {
		capi.VectorEnsureValidityWritable(v.handle)
		v.validity = capi.VectorGetValidity(v.handle)
	}
	*cell[uint64](v.validity, row>>6) &^= 1 << (row & 63)
}

func (v *vector) setText(row int, text string) {
	c := cell[textCell](v.data, row)
	*c = textCell{length: uint32(len(text))}
	if len(text) <= longestInline {
		copy(c.inline()[:], text)
		return
	}
	copy(c.prefix[:], text)
	c.address = uintptr(len(v.long))
	v.long, v.longRows = append(v.long, text...), append(v.longRows, row)
}

// finish gives DuckDB all the long texts as one, and points each cell at its part of that.
func (v *vector) finish() {
	if len(v.longRows) == 0 {
		return
	}
	first := cell[textCell](v.data, v.longRows[0])
	kept := *first
	capi.UnsafeVectorAssignStringElementLen(v.handle, capi.IdxT(v.longRows[0]), v.long)
	base := first.address
	*first = kept
	for _, row := range v.longRows {
		cell[textCell](v.data, row).address += base
	}
}
