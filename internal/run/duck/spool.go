package duck

import (
	"encoding/binary"
	"io"
	"os"
	"sync"

	"millrace/internal/atomicfile"
	"millrace/internal/run/stream"
)

// spoolBatch is how many bytes a spool gathers before it writes them to disk.
const spoolBatch = 4 << 20

// Spool keeps rows that one statement sets aside, and is then the stream.Source from which a later one reads them.
type Spool struct {
	folder string

	mu      sync.Mutex
	rows    int64
	pending []byte // packed chunks
	file    *os.File
	batches []int // the sizes of those in the file that are not read yet
	readAt  int64
}

// NewSpool returns an empty spool.
func (i *Instance) NewSpool() *Spool { return &Spool{folder: i.spill.path} }

// Add may be called by several goroutines at once.
func (s *Spool) Add(chunk *Chunk) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rows += int64(chunk.rows)
	if s.pending = chunk.pack(s.pending); len(s.pending) < spoolBatch {
		return nil
	}
	var err error
	if s.file == nil {
		s.file, err = os.CreateTemp(s.folder, "spool")
	}
	if err == nil {
		_, err = s.file.Write(s.pending)
	}
	if err != nil {
		return atomicfile.Explain("set rows aside in", "the temporary folder", err)
	}
	s.batches, s.pending = append(s.batches, len(s.pending)), s.pending[:0]
	return nil
}

// Next implements stream.Source.
func (s *Spool) Next() (stream.Block, error) {
	if len(s.batches) > 0 {
		batch := make([]byte, s.batches[0])
		if _, err := s.file.ReadAt(batch, s.readAt); err != nil {
			return nil, atomicfile.Explain("read", s.file.Name(), err)
		}
		s.batches, s.readAt = s.batches[1:], s.readAt+int64(len(batch))
		return &chunkBlock{chunk: &Chunk{}, packed: batch}, nil
	}
	if len(s.pending) == 0 {
		return nil, io.EOF
	}
	block := &chunkBlock{chunk: &Chunk{}, packed: s.pending}
	s.pending = nil
	return block, nil
}

// Estimate implements stream.Source.
func (s *Spool) Estimate() int64 { return s.rows }

// Close implements stream.Source.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	_ = s.file.Close()
	return os.Remove(s.file.Name())
}

func (c *Chunk) pack(out []byte) []byte {
	out = binary.AppendUvarint(binary.AppendUvarint(out, uint64(c.rows)), uint64(len(c.columns)))
	for _, column := range c.columns {
		out = append(out, byte(column.kind), column.width, column.scale)
		for _, part := range [...][]byte{column.valid, column.data, column.text} {
			out = append(binary.AppendUvarint(out, uint64(len(part))), part...)
		}
	}
	return out
}
