package look

import (
	"math"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
)

// The window's type scale.
var (
	Small     = draw.Font{Size: draw.SmallText}
	SmallBold = draw.Font{Size: draw.SmallText, Bold: true}
	Body      = draw.Font{Size: draw.BodyText}
	Bold      = draw.Font{Size: draw.BodyText, Bold: true}
	Title     = draw.Font{Size: draw.TitleText, Bold: true}
)

// Flow says what a Text does when it is too long.
type Flow uint8

// The flows.
const (
	Natural Flow = iota // it asks for its full width
	Elided              // it takes the width it is given and ends in an ellipsis
	Wrapped             // it takes the width it is given and grows downwards
)

// Text is a label without padding, in a colour role. Refresh it after changing a field.
type Text struct {
	widget.BaseWidget
	Text  string
	Font  draw.Font
	Color draw.Color
	Align draw.Align
	Flow  Flow
}

// NewText returns a Text.
func NewText(text string, font draw.Font, color draw.Color, flow Flow) *Text {
	t := &Text{Text: text, Font: font, Color: color, Flow: flow}
	t.ExtendBaseWidget(t)
	return t
}

// Heading returns the small title of a section.
func Heading(text string) *Text { return NewText(text, SmallBold, draw.Muted, Elided) }

// Set changes the text and its colour.
func (t *Text) Set(text string, color draw.Color) {
	if t.Text != text || t.Color != color {
		t.Text, t.Color = text, color
		t.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	r := &textRenderer{t: t}
	r.Layout(t.Size())
	return r
}

type textRenderer struct {
	t     *Text
	lines []fyne.CanvasObject
}

func (r *textRenderer) Destroy()                     {}
func (r *textRenderer) Objects() []fyne.CanvasObject { return r.lines }

func (r *textRenderer) Refresh() {
	r.Layout(r.t.Size())
	canvas.Refresh(r.t)
}

func (r *textRenderer) MinSize() fyne.Size {
	size := fyne.NewSize(16, float32(r.t.Font.LineHeight())*float32(max(1, len(r.lines))))
	if r.t.Flow == Natural {
		size.Width = float32(math.Ceil(typeset.Width(r.t.Text, r.t.Font)))
	}
	return size
}

func (r *textRenderer) Layout(size fyne.Size) {
	t, lines := r.t, []string{r.t.Text}
	if width := float64(size.Width); t.Flow == Wrapped && width > 16 {
		lines = typeset.Wrap(t.Text, t.Font, width-2, 40)
	} else if t.Flow != Natural {
		lines[0] = typeset.Elide(t.Text, t.Font, width)
	}
	for len(r.lines) < len(lines) {
		r.lines = append(r.lines, &canvas.Text{})
	}
	r.lines = r.lines[:len(lines)]
	step := float32(t.Font.LineHeight())
	top := float32(int(max(0, size.Height-step*float32(len(lines))) / 2))
	for i, line := range lines {
		text := r.lines[i].(*canvas.Text)
		before := *text
		text.Text, text.Color, text.TextSize = typeset.LeftToRight(line), Color(t.Color), float32(t.Font.Size)
		text.TextStyle.Bold, text.Alignment = t.Font.Bold, fyne.TextAlign(t.Align)
		text.Move(fyne.NewPos(0, top+step*float32(i)))
		text.Resize(fyne.NewSize(size.Width, step))
		// Fyne lays out again while it paints a changed text, and a refresh then would cost a second frame.
		if *text != before {
			text.Refresh()
		}
	}
}

// Capital starts a text with a capital letter.
func Capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// Sentence starts a message with a capital and ends it with a full stop. A first word that
// may be a name, because it holds more than plain letters, is left alone.
func Sentence(message string) string {
	first, _, _ := strings.Cut(message, " ")
	if first != "" && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") == "" {
		message = strings.ToUpper(message[:1]) + message[1:]
	}
	if message != "" && !strings.ContainsAny(message[len(message)-1:], ".?!") {
		message += "."
	}
	return message
}
