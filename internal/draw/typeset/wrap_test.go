package typeset

import (
	"strings"
	"testing"

	"millrace/internal/draw"
)

var body = draw.Font{Size: 13}

func TestWrapLosesNothingAndFits(t *testing.T) {
	for _, text := range []string{"Keep the orders of 1997 and later", "a_very_long_column_name_without_spaces", "Größe der Lieferung\nПривет мир", "顧客の注文を読み込んでから書き込む"} {
		lines := Wrap(text, body, 80, 0)
		if got, want := strings.Join(strings.Fields(strings.Join(lines, "")), ""), strings.Join(strings.Fields(text), ""); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		for _, line := range lines {
			if Width(line, body) > 81 {
				t.Errorf("%q is %v wide", line, Width(line, body))
			}
		}
	}
}

func TestTheLastLineIsElided(t *testing.T) {
	lines := Wrap(strings.Repeat("word ", 1000), body, 80, 2)
	if len(lines) != 2 || !strings.HasSuffix(lines[1], "…") || Width(lines[1], body) > 80 {
		t.Errorf("got %q", lines)
	}
}
