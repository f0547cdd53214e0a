package pdf

import (
	"bytes"
	"compress/zlib"
	"io"
	"strings"
	"testing"

	"millrace/internal/draw"
)

// written returns a scene's file, and the drawing commands of its page.
func written(t *testing.T, items ...draw.Item) (file, commands string) {
	t.Helper()
	var scene draw.Scene
	scene.Add(items...)
	var out bytes.Buffer
	if err := Write(&out, &scene, draw.Light); err != nil {
		t.Fatal(err)
	}
	_, stream, _ := strings.Cut(out.String(), "stream\n")
	reader, err := zlib.NewReader(strings.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	page, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), string(page)
}

func label(text string) draw.Item {
	return draw.Label(text, draw.XYWH(0, 0, 100, 20), draw.Font{Size: 13}, draw.Ink, draw.Left)
}

func TestThePageHasTheSizeOfTheScene(t *testing.T) {
	// The pen and the margin add 50 units; a unit is three quarters of a point, up to the largest page.
	for width, box := range map[float64]string{350: "[0 0 300.00 75.00]", 143950: "[0 0 14400.00 10.00]"} {
		if file, _ := written(t, draw.Item{Rect: draw.XYWH(-70, 900, width, 50), Fill: draw.Ink}); !strings.Contains(file, box) {
			t.Errorf("a scene %v wide has no page of %s", width, box)
		}
	}
}

func TestTextStaysTextInAnEmbeddedFont(t *testing.T) {
	file, commands := written(t, label(`é) \Ж`))
	if want := "(\x00\xe9\x00\\)\x00 \x00\\\\\x04\x16) Tj"; !strings.Contains(commands, want) || !strings.Contains(file, "/FontFile2") {
		t.Errorf("no font, or no %q in %q", want, commands)
	}
}

func TestOtherScriptsAreOutlinesThatCanBeSearched(t *testing.T) {
	_, commands := written(t, label("a顧𝄞"))
	if !strings.Contains(commands, "/ActualText <FEFF00619867D834DD1E>") || strings.Count(commands, " c\n") < 10 {
		t.Errorf("got %q", commands)
	}
}
