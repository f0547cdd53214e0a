package rowstory

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/words"
	"millrace/simulate"
	"millrace/ui/internal/look"
)

const (
	indentPerFork = 14
	deepestIndent = 6
)

// step shows one passage: what changed, or all the values while it is open.
type step struct {
	simulate.Passage
	isFirst, isOpen bool
	name            *look.Button
	box, details    *fyne.Container
}

func newStep(passage simulate.Passage, isFirst bool, onTap func()) *step {
	s := &step{Passage: passage, isFirst: isFirst, details: look.Column(1)}
	icon, tint := stepSign(passage)
	s.name = look.NewButton(icon, words.Clip(passage.Name, 36), onTap)
	s.name.Tint, s.name.Tip = tint.Strong, "Select it, and show all the row's values here"
	summary, font, color := passage.Summary, look.Body, draw.Muted
	if passage.Decides {
		font, color = look.Bold, tint.Strong
	}
	if passage.Picked {
		summary += ": the token"
	}
	heading := look.Row(4, s.name, look.Grow(look.NewText(summary, font, color, look.Elided)))
	if passage.Branch != "" {
		heading.Add(look.Pad(8, 0, look.NewText(passage.Branch, look.SmallBold, draw.Muted, look.Natural)))
	}
	s.fill()
	rail := look.Row(12, look.Sized(2, 0, look.NewFill(draw.None, draw.None, 0)), look.Rule(), look.Grow(look.Pad(4, 1, s.details)))
	indent := look.Sized(float32(min(passage.Depth, deepestIndent)*indentPerFork), 0, container.NewStack())
	s.box = look.Row(0, indent, look.Grow(look.Column(0, heading, rail)))
	return s
}

func (s *step) setOpen(open bool) {
	if s.isOpen != open {
		s.isOpen = open
		s.name.SetActive(open)
		s.fill()
	}
}

func (s *step) fill() {
	var lines []fyne.CanvasObject
	for _, note := range s.Notes {
		lines = append(lines, paragraph(note, look.Small, draw.Ink))
	}
	var news, same []string
	for _, value := range s.Values {
		if text := words.Clip(value.String(), 120); value.IsNews() {
			news = append(news, text)
		} else {
			same = append(same, text)
		}
	}
	const gap = "  ·  "
	if len(news) > 0 {
		lines = append(lines, paragraph(strings.Join(news, gap), look.SmallBold, draw.Accent))
	}
	if len(same) > 0 && (s.isFirst || s.isOpen) {
		lines = append(lines, paragraph(strings.Join(same, gap), look.Small, draw.Ink))
	}
	if len(s.Lost) > 0 {
		lines = append(lines, paragraph("Without "+strings.Join(s.Lost, ", ")+".", look.Small, draw.Muted))
	}
	s.details.Objects = lines
}
