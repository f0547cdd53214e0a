package duck

import (
	"encoding/binary"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/stream"
)

// Source returns the rest of a result as records, for another instance to read.
func (c *Cursor) Source() stream.Source { return cursorSource{c} }

type cursorSource struct{ cursor *Cursor }

func (s cursorSource) Next() (stream.Block, error) {
	chunk, err := s.cursor.Next()
	return &chunkBlock{chunk: chunk}, err
}

func (cursorSource) Estimate() int64 { return 0 }

func (s cursorSource) Close() error {
	s.cursor.Close()
	return nil
}

// chunkBlock gives the rows of a chunk, and then those of some packed ones.
type chunkBlock struct {
	chunk  *Chunk
	next   int
	packed []byte
}

func (b *chunkBlock) Read(record *plan.Record) bool {
	for b.next == b.chunk.rows {
		if len(b.packed) == 0 {
			return false
		}
		b.unpack()
	}
	*record = plan.Record{Values: b.chunk.Row(b.next, record.Values)}
	b.next++
	return true
}

func (b *chunkBlock) unpack() {
	number := func() int {
		n, size := binary.Uvarint(b.packed)
		b.packed = b.packed[size:]
		return int(n)
	}
	take := func(size int) []byte {
		part := b.packed[:size]
		b.packed = b.packed[size:]
		return part
	}
	b.next, b.chunk = 0, &Chunk{rows: number()}
	for range number() {
		head := take(3)
		b.chunk.columns = append(b.chunk.columns, column{layout{expr.Kind(head[0]), head[1], head[2]}, take(number()), take(number()), take(number())})
	}
}
