package textfile

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
)

// Writer writes UTF-8 text to a file in the file's encoding.
type Writer struct {
	file     *os.File
	zipper   *gzip.Writer
	out      *bufio.Writer
	encoding Encoding
	encoder  *encoding.Encoder
}

// Create makes or empties a file.
func Create(path string, e Encoding, zipped bool) (*Writer, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	w := &Writer{file: file, encoding: e}
	var out io.Writer = file
	if zipped {
		w.zipper = gzip.NewWriter(file)
		out = w.zipper
	}
	if e.codec != nil {
		w.encoder = e.codec.NewEncoder()
	}
	w.out = bufio.NewWriterSize(out, 256<<10)
	_, _ = w.out.WriteString(e.mark) // an error stays with out
	return w, nil
}

// Put writes whole characters, and refuses one that the encoding lacks.
func (w *Writer) Put(text []byte) error {
	if w.encoder != nil {
		encoded, err := w.encoder.Bytes(text)
		if err != nil {
			return w.lacking(string(text))
		}
		text = encoded
	}
	_, err := w.out.Write(text)
	return err
}

// PutString is Put for a string.
func (w *Writer) PutString(text string) error {
	if w.encoder != nil {
		return w.Put([]byte(text))
	}
	_, err := w.out.WriteString(text)
	return err
}

func (w *Writer) lacking(text string) error {
	for _, r := range text {
		if _, err := w.encoder.String(string(r)); err != nil {
			return fmt.Errorf("its encoding, %s, has no character %q; save the file as UTF-8", w.encoding.Name(), r)
		}
	}
	return fmt.Errorf("the text cannot be written in %s", w.encoding.Name())
}

// Close puts everything on the disk.
func (w *Writer) Close() error {
	err := w.out.Flush()
	if w.zipper != nil {
		err = cmp.Or(err, w.zipper.Close())
	}
	return cmp.Or(err, w.file.Sync(), w.file.Close())
}
