package model

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const byteOrderMark = "\uFEFF"

// decode returns a file as UTF-8. For a file in another encoding it makes its best guess, and says so.
func decode(source []byte) (string, []Diagnostic) {
	problem := Diagnostic{Severity: Error, Code: "encoding", Line: 1, Suggestion: "Save it as UTF-8 in a text editor."}
	if order, ok := utf16Order(source); ok {
		if text, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(source); err == nil {
			problem.Message = "the file is encoded as UTF-16, and a scenario must be UTF-8"
			return string(text), []Diagnostic{problem}
		}
	}
	if utf8.Valid(source) {
		return string(source), nil
	}
	var text strings.Builder
	for rest := source; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(rest[0])
			if problem.Message == "" {
				problem.Message = "the file is not encoded as UTF-8: this line has a character in an older encoding, perhaps " + string(r)
				problem.Line += strings.Count(text.String(), "\n")
			}
		}
		text.WriteRune(r)
		rest = rest[size:]
	}
	return text.String(), []Diagnostic{problem}
}

func utf16Order(source []byte) (unicode.Endianness, bool) {
	unmarked := func(zero int) bool {
		return len(source) >= 4 && source[zero] == 0 && source[zero+2] == 0 && source[1-zero] != 0
	}
	if bytes.HasPrefix(source, []byte{0xFE, 0xFF}) || unmarked(0) {
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, bytes.HasPrefix(source, []byte{0xFF, 0xFE}) || unmarked(1)
}
