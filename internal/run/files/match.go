package files

import (
	"path/filepath"
	"slices"
	"strings"
)

// IsMatch reports whether a pattern names a path, whether or not it exists.
func IsMatch(pattern, path string) bool {
	parts := func(path string) []string { return strings.Split(filepath.ToSlash(filepath.Clean(path)), "/") }
	return pattern == path || strings.Contains(pattern, "*") && slices.EqualFunc(parts(pattern), parts(path), matchName)
}
