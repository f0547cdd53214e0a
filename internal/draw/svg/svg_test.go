package svg

import (
	"bytes"
	"encoding/xml"
	"testing"

	"millrace/internal/draw"
)

func TestTextStaysText(t *testing.T) {
	const text = `</text><script>a && "b"</script>`
	var scene draw.Scene
	scene.Add(draw.Item{Shape: draw.Cylinder, Rect: draw.XYWH(0, 0, 30, 40), Stroke: draw.Ink},
		draw.Label(text, draw.XYWH(0, 0, 100, 20), draw.Font{Size: 13}, draw.Ink, draw.Left))
	var out bytes.Buffer
	if err := Write(&out, &scene, draw.Light); err != nil {
		t.Fatal(err)
	}
	var picture struct {
		Text string `xml:"text"`
		Path struct {
			D string `xml:"d,attr"`
		} `xml:"path"`
	}
	if err := xml.Unmarshal(out.Bytes(), &picture); err != nil || picture.Text != text {
		t.Errorf("read back %q, %v", picture.Text, err)
	}
	if want := "M0 5v30a15 5 0 0 0 30 0v-30a15 5 0 0 0 -30 0a15 5 0 0 0 30 0"; picture.Path.D != want {
		t.Errorf("the cylinder is %q, want %q", picture.Path.D, want)
	}
}
