package frame

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"millrace/ui/internal/look"
)

const gripWidth = 7

type edge uint8

const (
	left edge = iota
	right
	bottom
)

// split holds a side pane of a remembered size against a main pane that takes the rest.
// The widget itself is the grip between them.
type split struct {
	widget.BaseWidget
	box        *fyne.Container
	name       string
	edge       edge
	main, side fyne.CanvasObject
	rule       fyne.CanvasObject
	size       float32
	folded     bool
	away       bool    // the side means nothing for the open file; unlike folded, this is not remembered
	foldedSize float32 // what still shows of a folded pane
	enlarged   bool    // the side has most of the room, until it is folded or dragged
	onDragged  func()  // may be nil
	// shares makes the panes equals: size is the side's part of the whole less a half, and either pane may be hidden.
	shares bool
}

func newSplit(name string, at edge, size float32, main, side fyne.CanvasObject) *split {
	prefs := fyne.CurrentApp().Preferences()
	s := &split{name: "pane." + name, edge: at, main: main, side: side, rule: look.Rule()}
	s.size, s.folded = float32(prefs.FloatWithFallback(s.name, float64(size))), prefs.Bool(s.name+".folded")
	s.ExtendBaseWidget(s)
	s.box = container.New(splitLayout{s}, main, side, s.rule, s)
	return s
}

func (s *split) fold(folded bool) {
	if s.folded != folded {
		s.folded, s.enlarged = folded, s.enlarged && !folded
		fyne.CurrentApp().Preferences().SetBool(s.name+".folded", folded)
		s.box.Refresh()
	}
}

func (s *split) putAway(away bool) {
	if s.away != away {
		s.away = away
		setVisible(s, !away)
		s.box.Refresh()
	}
}

func (s *split) along(size fyne.Size) float32 {
	if s.edge == bottom {
		return size.Height
	}
	return size.Width
}

// shown is the side pane's size within what both panes need.
func (s *split) shown(total float32) float32 {
	if s.shares {
		return float32(int(total * (0.5 + max(-0.3, min(0.3, s.size)))))
	}
	if s.folded || s.away {
		return s.foldedSize
	}
	if s.enlarged {
		return float32(int(total * 0.72))
	}
	return float32(int(max(0, min(max(s.size, 120), total-s.along(s.main.MinSize())-1))))
}

func (s *split) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout())
}

func (s *split) Cursor() desktop.Cursor {
	if s.edge == bottom {
		return desktop.VResizeCursor
	}
	return desktop.HResizeCursor
}

func (s *split) Dragged(e *fyne.DragEvent) {
	at := e.AbsolutePosition.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(s.box))
	if s.size = s.along(fyne.NewSize(at.X, at.Y)); s.edge != left {
		s.size = s.along(s.box.Size()) - s.size
	}
	if s.shares {
		s.size = s.size/s.along(s.box.Size()) - 0.5
	}
	s.enlarged = false
	if s.fold(false); s.onDragged != nil {
		s.onDragged()
	}
	splitLayout{s}.Layout(nil, s.box.Size())
}

func (s *split) DragEnd() { fyne.CurrentApp().Preferences().SetFloat(s.name, float64(s.size)) }

type splitLayout struct{ *split }

func (l splitLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	if l.edge == bottom || l.shares {
		return fyne.NewSize(160, 200)
	}
	return l.main.MinSize().AddWidthHeight(120, 0)
}

func (l splitLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	place := func(o fyne.CanvasObject, from, length float32) {
		if l.edge == bottom {
			o.Move(fyne.NewPos(0, from))
			o.Resize(fyne.NewSize(size.Width, length))
		} else {
			o.Move(fyne.NewPos(from, 0))
			o.Resize(fyne.NewSize(length, size.Height))
		}
	}
	total := l.along(size)
	if l.shares {
		both := l.main.Visible() && l.side.Visible()
		setVisible(l.rule, both)
		if setVisible(l.split, both); !both {
			place(l.main, 0, total)
			place(l.side, 0, total)
			return
		}
	}
	first, second, cut := l.main, l.side, total-l.shown(total)-1
	if l.edge == left {
		first, second, cut = l.side, l.main, l.shown(total)
	}
	if l.shown(total) == 0 {
		l.side.Hide()
	} else if !l.side.Visible() {
		l.side.Show()
	}
	place(first, 0, cut)
	place(second, cut+1, total-cut-1)
	place(l.rule, cut, 1)
	place(l.split, cut-gripWidth/2, gripWidth)
}
