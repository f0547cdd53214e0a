// Package secret tells which parameters must not be written down, for the history and the watermarks alike.
package secret

import (
	"regexp"
	"slices"
	"strings"

	"millrace/model"
)

var secretName = regexp.MustCompile(`(?i)passw|passphrase|pwd|secret|token|credential|(api|access|private|auth).?key|(^|[^a-z])(pass|pw|auth|dsn|url|uri)($|[^a-z])`)

// Address matches what gives itself away: a URL, a MySQL address, or a password among settings.
var Address = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+.:-]*://[^\s"'<>]*[^\s"'<>.,;:)]|[^\s"'(]+@(tcp|unix)\([^\s"']*|\b\w*(password|pwd|secret|token)\s*=\s*('[^']*'|[^\s;&]+)`)

// IsParam reports whether a parameter of a scenario may be a secret: by its name, its value, or its use in a url.
func IsParam(root model.Value, name, value string) bool {
	feeds := func(connection model.Entry) bool {
		return strings.Contains(connection.Value.Get("url").Text(), "${"+name+"}")
	}
	return secretName.MatchString(name) || Address.MatchString(value) || slices.ContainsFunc(root.Get("connections").Entries(), feeds)
}
