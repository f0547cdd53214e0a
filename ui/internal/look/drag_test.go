package look

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestAShakyClickIsAClickAndALongerMoveADrag(t *testing.T) {
	test.NewTempApp(t)
	for distance, want := range map[float32]string{3: "tap", 40: "drop"} {
		got := ""
		row := NewDragRow("file", "Orders", func() { got += "tap" })
		row.Cargo = &Cargo{Hover: func(fyne.Position) bool { return true }, Drop: func(fyne.Position) { got += "drop" }}
		row.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: fyne.NewPos(100+distance, 50)}, Dragged: fyne.NewDelta(distance, 0)})
		if row.DragEnd(); got != want {
			t.Errorf("a move of %v gave %q", distance, got)
		}
	}
}
