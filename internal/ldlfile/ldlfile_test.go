package ldlfile

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestEveryEncodingAndLineEnd(t *testing.T) {
	for name, e := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "UTF-8 with a mark": unicode.UTF8BOM, "Windows": charmap.Windows1252,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"bare UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "bare UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			source, err := e.NewEncoder().Bytes([]byte(strings.Join([]string{"% €", "café(X) <- s(X).", "t(Y) <- s(X)."}, end)))
			if err != nil {
				t.Fatal(err)
			}
			f := Parse("Menu.LDL", source)
			if rules := f.Program.Rules; len(rules) != 1 || rules[0].Task != "café" || rules[0].Note != "€" || f.Program.Name != "Menu" ||
				len(f.Diagnostics) != 1 || f.Diagnostics[0].Line != 3 {
				t.Errorf("%s with %q gives %v and\n%s", name, end, f.Diagnostics, f.Program)
			}
		}
	}
}
