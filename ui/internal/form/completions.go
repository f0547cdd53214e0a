package form

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/ui/internal/look"
)

const (
	completionsShown = 7
	completionHeight = 24
	completionWidth  = 250
	completionMargin = 4
)

// completions is the list under a field. It floats over the window without being a pop-up, which would take the keyboard.
type completions struct {
	widget.BaseWidget
	options     []Option
	pick        func(Option)
	chosen, top int
	pointedAt   bool
	lines       *fyne.Container
}

func showCompletions(under fyne.CanvasObject, options []Option, pick func(Option)) *completions {
	c := &completions{options: options, pick: pick, lines: look.Column(0)}
	c.ExtendBaseWidget(c)
	c.step(0)
	driver := fyne.CurrentApp().Driver()
	corner := driver.AbsolutePositionForObject(under)
	at := corner.AddXY(0, under.Size().Height+2)
	if window := driver.CanvasForObject(under); window != nil && at.Y+c.MinSize().Height > window.Size().Height {
		at.Y = corner.Y - c.MinSize().Height - 2
	}
	look.Float(c, at)
	return c
}

func (c *completions) close() { look.Sink(c) }

func (c *completions) accept() { c.pick(c.options[c.chosen]) }

func (c *completions) step(by int) {
	c.chosen = (c.chosen + by + len(c.options)) % len(c.options)
	c.top = max(min(c.top, c.chosen), c.chosen-completionsShown+1)
	c.lines.Objects = nil
	for i, option := range c.options[c.top:min(len(c.options), c.top+completionsShown)] {
		back := look.NewFill(draw.None, draw.None, 5)
		if c.top+i == c.chosen {
			back.Color = draw.AccentSoft
		}
		line := look.Row(8, look.Grow(look.NewText(option.Name(), look.Body, draw.Ink, look.Elided)), look.NewText(option.Detail, look.Small, draw.Muted, look.Natural))
		c.lines.Objects = append(c.lines.Objects, look.Sized(completionWidth, completionHeight, container.NewStack(back, look.Pad(8, 0, line))))
	}
	c.lines.Refresh()
}

func (c *completions) point(at fyne.Position) {
	if line := min(len(c.lines.Objects)-1, int(max(0, at.Y-completionMargin)/completionHeight)); c.top+line != c.chosen {
		c.step(c.top + line - c.chosen)
	}
}

func (c *completions) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(look.NewFill(draw.Surface, draw.Border, 8), look.Pad(completionMargin, completionMargin, c.lines)))
}

func (c *completions) Tapped(e *fyne.PointEvent)        { c.point(e.Position); c.accept() }
func (c *completions) MouseIn(*desktop.MouseEvent)      { c.pointedAt = true }
func (c *completions) MouseMoved(e *desktop.MouseEvent) { c.point(e.Position) }
func (c *completions) MouseOut()                        { c.pointedAt = false }

func (c *completions) Scrolled(e *fyne.ScrollEvent) {
	if e.Scrolled.DY < 0 {
		c.step(1)
	} else {
		c.step(-1)
	}
}

// opener is an icon that opens a field's menu. Tab passes it by, since the field has keys for the same.
type opener struct {
	widget.BaseWidget
	icon string
	open func()
}

func newOpener(icon string, open func()) *opener {
	o := &opener{icon: icon, open: open}
	o.ExtendBaseWidget(o)
	return o
}

func (o *opener) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(look.Sized(22, 28, look.Symbol(o.icon, draw.Muted)))
}

func (o *opener) Tapped(*fyne.PointEvent) { o.open() }
func (o *opener) Cursor() desktop.Cursor  { return desktop.DefaultCursor }
