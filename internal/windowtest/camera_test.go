package windowtest

import (
	"image"
	"os"
	"path/filepath"
	"testing"

	"millrace/internal/draw"
)

func TestZoomingKeepsWhatIsUnderThePointerAndBringsTheMinimap(t *testing.T) {
	home := t.TempDir()
	path := filepath.Join(home, "orders.etl.yaml")
	if err := os.WriteFile(path, []byte(start), 0o600); err != nil {
		t.Fatal(err)
	}
	screen := Start(program, home, 1, path)
	defer screen.Close()
	probe, accent := screen.Probe(), draw.Light[draw.Accent]
	corner, rest := image.Rect(817, 398, 960, 486), image.Rect(Stage.Min.X, Stage.Min.Y, 816, Stage.Max.Y)
	icon := screen.Await("the task shows", accent, rest)
	screen.Move(Middle(icon))
	probe.Hold(Control)
	screen.Settle()
	for range 9 {
		probe.Press(WheelUp)
		probe.Release(WheelUp)
	}
	screen.Await("the minimap shows", accent, corner)
	probe.LetGo(Control)
	screen.Move(image.Pt(5, 300))
	screen.Settle()
	near := screen.Find(accent, rest)
	screen.Key("ctrl+0")
	screen.Until("fitting hides the minimap", func() bool { return screen.Find(accent, corner).Empty() })
	if err := screen.Err(); err != nil {
		t.Fatal(err)
	}
	// Nine notches make 3.5 times the size. The small icon has fewer pixels of pure colour, so it may fall short of the large one.
	grown := func(p image.Point) image.Point { return Middle(icon).Add(p.Sub(Middle(icon)).Mul(7).Div(2)) }
	if want := (image.Rectangle{grown(icon.Min), grown(icon.Max)}).Inset(6); want.Empty() || !want.In(near) {
		t.Errorf("the icon at %v went to %v", icon, near)
	}
}
