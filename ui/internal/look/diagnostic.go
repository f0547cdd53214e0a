package look

import (
	"strings"

	"millrace/internal/draw"
	"millrace/model"
)

// Severity returns the icon and the colour of a severity.
func Severity(severity model.Severity) (icon string, color draw.Color) {
	if severity == model.Error {
		return "error", draw.Danger
	}
	return "warning", draw.Warning
}

// Explain returns a diagnostic and its suggestion as sentences.
func Explain(d model.Diagnostic) string {
	return strings.TrimSpace(Sentence(d.Message) + " " + d.Suggestion)
}
