package spark

import (
	"cmp"
	"io"
	"os"
	"strings"

	"millrace/internal/plan"
	"millrace/internal/run/files"
	"millrace/internal/run/files/textfile"
)

// lineEndOf is what Spark puts after each record.
func lineEndOf(layout *files.Layout) string {
	switch {
	case layout.CSV != nil:
		return layout.CSV.Newline
	case isDocument(layout):
		return ",\n  "
	}
	return "\n"
}

// frame returns the text before and after the records of a file.
func frame(layout *files.Layout) (head, tail string) {
	switch {
	case layout.CSV != nil:
		if head = layout.CSV.Preamble; head != "" && !strings.HasSuffix(head, layout.CSV.LineEnd) {
			head += layout.CSV.Newline
		}
	case isDocument(layout):
		for key := range strings.FieldsFuncSeq(layout.JSON.Record, func(r rune) bool { return r == '.' }) {
			head, tail = head+"{"+jsonKey(key), tail+"}"
		}
		head, tail = head+"[\n  ", "\n]"+tail+"\n"
	}
	return head, tail
}

// joinText makes one file of Spark's parts, by copying their bytes.
func (c *change) joinText(file *plan.File, staged, current string, parts []string) error {
	encoding, err := textfile.Named(file.Encoding)
	if c.layout.Encoding != "" { // an old file keeps its byte order mark
		encoding, err = textfile.EncodingOf(current, file.Encoding)
	}
	if err != nil {
		return err
	}
	writer, err := textfile.Create(staged, encoding, file.Gzip)
	if err != nil {
		return err
	}
	out := &textOutput{writer: writer}
	head, tail := frame(c.layout)
	if c.extends {
		err = out.copyOld(current, file.Encoding, lineEndOf(c.layout))
	} else {
		err = writer.PutString(head)
	}
	size := sizeOf(parts)
	if isDocument(c.layout) { // no comma follows the last record
		size -= int64(len(lineEndOf(c.layout)))
	}
	for _, part := range parts {
		if err == nil {
			size, err = copyPart(out, part, size)
		}
	}
	return cmp.Or(err, writer.PutString(tail), writer.Close())
}

func sizeOf(paths []string) (size int64) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return size
}

// copyPart copies no more than some bytes, and returns how many of them are left.
func copyPart(out io.Writer, path string, most int64) (int64, error) {
	part, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = part.Close() }()
	n, err := io.Copy(out, io.LimitReader(part, most))
	return most - n, err
}

type textOutput struct {
	writer *textfile.Writer
	last   byte
}

func (o *textOutput) Write(p []byte) (int, error) {
	if len(p) > 0 {
		o.last = p[len(p)-1]
	}
	return len(p), o.writer.Put(p)
}

// copyOld copies a file, and ends its last line.
func (o *textOutput) copyOld(path, encoding, lineEnd string) error {
	old, err := textfile.Open(path, encoding)
	if err != nil {
		return err
	}
	defer old.Close()
	n, err := io.Copy(o, old)
	if err == nil && n > 0 && o.last != lineEnd[len(lineEnd)-1] {
		err = o.writer.PutString(lineEnd)
	}
	return err
}

func copyFile(to, from string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return cmp.Or(err, out.Sync(), out.Close())
}
