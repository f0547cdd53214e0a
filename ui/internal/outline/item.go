package outline

import (
	"fyne.io/fyne/v2"

	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// item is a line of the outline. One that names a store can be dragged to the drawing.
type item struct {
	look.Button
	store   string
	drawing shell.Drawing
	at      *fyne.Position // of the pointer, during a drag
}

func newItem() *item {
	i := &item{}
	i.Icon, i.Style = "file", look.ListRow
	i.ExtendBaseWidget(i)
	return i
}

func (i *item) Dragged(e *fyne.DragEvent) {
	if i.store != "" && i.drawing != nil {
		i.at = new(e.AbsolutePosition)
		i.drawing.HoverStore(i.store, *i.at)
	}
}

func (i *item) DragEnd() {
	if at := i.at; at != nil {
		i.at = nil
		i.drawing.DropStore(i.store, *at)
	}
}
