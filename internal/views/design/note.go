package design

import (
	"strings"

	"millrace/internal/draw/typeset"
	"millrace/internal/words"
)

const (
	noteIndent      = 7.0
	linesPerSetting = 4
)

// noteLine is a setting of an annotation or, once wrapped, a line of one.
type noteLine struct{ key, text string }

// wrapNote breaks settings into lines, and returns the width that they need.
func wrapNote(settings []noteLine) (lines []noteLine, width float64) {
	for _, setting := range settings {
		key := ""
		if setting.key != "" {
			key = typeset.Elide(setting.key, smallFont, noteWidth/2) + ":"
		}
		text := strings.TrimSpace(key + " " + words.Clip(setting.text, 400))
		for i, line := range typeset.Wrap(text, smallFont, noteWidth-noteIndent, linesPerSetting) {
			width = max(width, noteIndent+typeset.Width(line, smallFont))
			if rest, ok := strings.CutPrefix(line, key); ok && i == 0 {
				lines = append(lines, noteLine{key, strings.TrimSpace(rest)})
			} else {
				lines = append(lines, noteLine{text: line})
			}
		}
	}
	return lines, width
}
