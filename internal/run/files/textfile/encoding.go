package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// Encoding is how a file stores characters. The zero Encoding is UTF-8 without a byte order mark.
type Encoding struct {
	name  string
	codec encoding.Encoding // nil for UTF-8
	mark  string
}

// Name returns the encoding's usual name.
func (e Encoding) Name() string {
	if e.name == "" {
		return "UTF-8"
	}
	return e.name
}

func (e Encoding) unmarked() Encoding {
	e.mark = ""
	return e
}

var (
	markedUTF8  = Encoding{mark: "\xef\xbb\xbf"}
	utf16Little = Encoding{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "\xff\xfe"}
	utf16Big    = Encoding{"UTF-16", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "\xfe\xff"}
	utf32Little = Encoding{"UTF-32", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), "\xff\xfe\x00\x00"}
	utf32Big    = Encoding{"UTF-32", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), "\x00\x00\xfe\xff"}
	windows1252 = Encoding{name: "windows-1252", codec: charmap.Windows1252}
)

// Named returns the encoding of this name; an empty name is UTF-8.
func Named(name string) (Encoding, error) {
	switch strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name)) {
	case "", "utf8":
		return Encoding{}, nil
	case "utf8bom", "utf8sig":
		return markedUTF8, nil
	case "utf16", "utf16le":
		return utf16Little, nil
	case "utf16be":
		return utf16Big, nil
	case "utf32", "utf32le":
		return utf32Little, nil
	case "utf32be":
		return utf32Big, nil
	case "ansi", "latin1":
		return windows1252, nil
	}
	codec, err := htmlindex.Get(name)
	if err != nil || codec == encoding.Replacement {
		codec, _ = ianaindex.IANA.Encoding(name)
	}
	if codec == nil {
		return Encoding{}, fmt.Errorf("there is no encoding %s; try utf-8, utf-16, windows-1252 or another IANA name", name)
	}
	return Encoding{name: name, codec: codec}, nil
}

// evident finds the encoding that a byte order mark or the zeros of UTF-16 give away.
func evident(head []byte) (Encoding, bool) {
	for _, e := range []Encoding{markedUTF8, utf32Little, utf32Big, utf16Little, utf16Big} {
		if bytes.HasPrefix(head, []byte(e.mark)) {
			return e, true
		}
	}
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case zeros[1] > len(head)/6 && zeros[0] <= zeros[1]/8:
		return utf16Little.unmarked(), true
	case zeros[0] > len(head)/6 && zeros[1] <= zeros[0]/8:
		return utf16Big.unmarked(), true
	}
	return Encoding{}, false
}

var errUnknownEncoding = errors.New("it is neither UTF-8 nor Western European text; give the store an encoding, such as windows-1251 or shift_jis")

// judge tells UTF-8 from Windows-1252 by text that starts at a byte beyond ASCII.
func judge(text []byte) (Encoding, error) {
	var valid, invalid, inRuns, run int
	undefined := false
	for _, b := range text {
		if run++; b < utf8.RuneSelf {
			run = 0
		} else if run > 3 {
			inRuns++
		}
		undefined = undefined || b == 0x81 || b == 0x8d || b == 0x8f || b == 0x90 || b == 0x9d
	}
	for len(text) > 0 && (utf8.FullRune(text) || valid+invalid == 0) {
		r, size := utf8.DecodeRune(text)
		if size > 1 {
			valid++
		} else if r == utf8.RuneError {
			invalid++
		}
		text = text[size:]
	}
	switch {
	case valid >= invalid:
		return Encoding{}, nil
	case undefined || inRuns*8 > invalid: // Western words have few accents in a row
		return Encoding{}, errUnknownEncoding
	}
	return windows1252, nil
}

// asciiPrefix counts the bytes before the first that is not ASCII.
func asciiPrefix(text []byte) int {
	rest := text
	for len(rest) >= 32 {
		words := binary.LittleEndian.Uint64(rest) | binary.LittleEndian.Uint64(rest[8:]) |
			binary.LittleEndian.Uint64(rest[16:]) | binary.LittleEndian.Uint64(rest[24:])
		if words&0x8080808080808080 != 0 {
			break
		}
		rest = rest[32:]
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

func (e Encoding) decoder() transform.Transformer {
	if strings.HasPrefix(e.name, "UTF-") {
		return e.codec.NewDecoder()
	}
	return strictDecoder{e.codec.NewDecoder()}
}

// strictDecoder leaves invalid UTF-8 where a decoder would hide a bad byte behind U+FFFD, so that the record is refused.
type strictDecoder struct{ transform.Transformer }

func (d strictDecoder) Transform(out, in []byte, atEOF bool) (written, read int, err error) {
	written, read, err = d.Transformer.Transform(out, in, atEOF)
	for rest := out[:written]; ; {
		at := bytes.Index(rest, []byte("\ufffd"))
		if at < 0 {
			return written, read, err
		}
		rest = rest[at+copy(rest[at:], "\xff\xff\xff"):]
	}
}
