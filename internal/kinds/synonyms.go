package kinds

import (
	"slices"
	"strings"

	"millrace/internal/expr"
)

// synonyms holds what people who know other tools write for a key, a choice or a kind.
var synonyms = map[string]string{
	"path": "file", "delimiter": "separator", "by": "order", "order_by": "order", "group_by": "by", "condition": "where", "on": "match",
	"overwrite": "replace", "truncate": "replace", "insert": "append", "merge": "upsert", "outer": "full",
	"groupby": "aggregate", "group": "aggregate", "sql": "script", "dedupe": "distinct", "read": "input", "write": "output",
}

// Misnamed is the fault of a key, a choice or a kind that is not among the known ones.
func Misnamed(code, message, word string, known []string) *expr.Error {
	fault := expr.Misnamed(code, message, inOurWords(word, known), known)
	fault.Wrong = word
	return fault
}

func inOurWords(word string, known []string) string {
	if ours, ok := synonyms[strings.ToLower(word)]; ok && slices.Contains(known, ours) {
		return ours
	}
	return word
}
