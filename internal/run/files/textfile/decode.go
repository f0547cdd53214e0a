package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// Decode returns a message as UTF-8, going by its byte order mark or its XML declaration. Unlike a file, a message is
// too short for its encoding to be guessed, so without either it must be UTF-8.
func Decode(raw []byte) ([]byte, error) {
	head := raw[:min(len(raw), 256)]
	found, ok := evident(head)
	if !ok && bytes.Contains(head, []byte("<?xml")) {
		if declared := xmlDeclaration.FindSubmatch(head); declared != nil && !bytes.HasPrefix(bytes.ToLower(declared[1]), []byte("utf")) {
			named, err := Named(string(declared[1]))
			if err != nil {
				return nil, err
			}
			found = named.unmarked()
		}
	}
	text := raw[len(found.mark):]
	if found.codec != nil {
		var err error
		if text, _, err = transform.Bytes(found.decoder(), text); err != nil || !utf8.Valid(text) {
			return nil, fmt.Errorf("it has bytes that are not text in %s", found.Name())
		}
	} else if !utf8.Valid(text) {
		return nil, errors.New("it is not UTF-8 text; send it as that, or name its encoding in an XML declaration")
	}
	return text, nil
}
