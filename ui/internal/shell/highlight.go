package shell

import "millrace/internal/views/design"

// Highlight is figures for the drawing to show, with the words that explain them. The zero value shows nothing.
type Highlight struct {
	design.Highlight
	Title, Text string
	Legend      []design.Figure
}

// highlighting is what the drawing shows besides the design.
type highlighting struct {
	highlight   Highlight
	onHighlight []func()
}

// Highlight returns what is on show.
func (h *highlighting) Highlight() Highlight { return h.highlight }

// OnHighlight subscribes to changes of Highlight.
func (h *highlighting) OnHighlight(f func()) { h.onHighlight = append(h.onHighlight, f) }

// SetHighlight replaces the highlight.
func (h *highlighting) SetHighlight(highlight Highlight) {
	h.highlight = highlight
	tell(h.onHighlight)
}
