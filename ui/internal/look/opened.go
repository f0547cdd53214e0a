package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// OpenedEntry is a field that a letter key may open. The toolkit sends a key's letter after the key itself.
type OpenedEntry struct {
	widget.Entry
	skip bool
}

// SkipLetter drops the letter of the key that is being handled.
func (e *OpenedEntry) SkipLetter() { e.skip = true }

// TypedKey implements fyne.Focusable.
func (e *OpenedEntry) TypedKey(key *fyne.KeyEvent) {
	e.skip = false
	e.Entry.TypedKey(key)
}

// TypedRune implements fyne.Focusable.
func (e *OpenedEntry) TypedRune(r rune) {
	if !e.skip {
		e.Entry.TypedRune(r)
	}
	e.skip = false
}
