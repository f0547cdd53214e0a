// Package finder searches names as they are typed: those in a design, and any other list.
package finder

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Rank returns at most limit of the items that hold every word of the query, whatever the case and
// the accents. Whole names come first, then those that start with it, then those in whose name or
// detail words start so, and last those that hold it inside a word.
func Rank[T any](items []T, query string, limit int, text func(T) (name, detail string)) []T {
	words := strings.Fields(fold(query))
	query = strings.Join(words, " ")
	starts := strings.Fields(query)
	for i, word := range starts {
		starts[i] = " " + word
	}
	var ranks [5][]T
	for _, item := range items {
		name, detail := text(item)
		switch name = fold(name); {
		case query == "" || name == query:
			ranks[0] = append(ranks[0], item)
		case strings.HasPrefix(name, query):
			ranks[1] = append(ranks[1], item)
		case holds(" "+name, starts):
			ranks[2] = append(ranks[2], item)
		case len(ranks[3]) == limit: // no worse match could show
		case holds(" "+name+" "+fold(detail), starts):
			ranks[3] = append(ranks[3], item)
		case holds(name, words):
			ranks[4] = append(ranks[4], item)
		}
		if len(ranks[0]) == limit {
			break
		}
	}
	found := slices.Concat(ranks[:]...)
	return found[:min(limit, len(found))]
}

func holds(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '_':
			return ' '
		case r > unicode.MaxASCII && unicode.Is(unicode.Mn, r):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}
