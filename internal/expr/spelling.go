package expr

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// cutAt is the least length of a name that the parser has cut, since a cut keeps whole characters.
const cutAt = 60

// isAlwaysSpelt reports whether the text has a name in no other letter case, which spares looking for its place.
func (s *Syntax) isAlwaysSpelt(name string) bool {
	always, known := s.spelt[name]
	if !known {
		if s.spelt == nil {
			s.spelt, s.lowered = map[string]bool{}, strings.ToLower(s.source)
		}
		always = len(name) < cutAt && strings.Count(s.source, name) == strings.Count(s.lowered, strings.ToLower(name))
		s.spelt[name] = always
	}
	return always
}

// Spelling restores a name that the parser put in lower case and cut at 63 bytes, from the text at or after a position.
func (s *Syntax) Spelling(name string, from int32) string {
	if from < 0 || int(from) > len(s.source) || s.isAlwaysSpelt(name) {
		return name
	}
	for rest := s.source[from:]; ; {
		at := nameToken.FindStringIndex(rest)
		if at == nil {
			return name
		}
		word := rest[at[0]:at[1]]
		if word[0] == '"' {
			word = strings.ReplaceAll(word[1:len(word)-1], `""`, `"`)
		}
		if strings.EqualFold(word, name) || len(name) >= cutAt && len(word) > len(name) && strings.EqualFold(word[:len(name)], name) {
			return word
		}
		rest = rest[at[1]:]
	}
}

var nameToken = regexp.MustCompile(`'(?:[^']|'')*'|"(?:[^"]|"")+"|[A-Za-z_\x{80}-\x{10FFFF}][\w$\x{80}-\x{10FFFF}]*`)

// Alias restores the spelling of the name that a select list gives to the target at a position.
// It is the target's last word, and the same word may come before it, as in CAST(x AS date) AS Date.
func (s *Syntax) Alias(name string, target int32) string {
	if s.isAlwaysSpelt(name) {
		return name
	}
	if s.tokens == nil {
		scanned, _ := pg.Scan(s.source) // it has been parsed, so it scans
		s.tokens = scanned.GetTokens()
	}
	first, _ := slices.BinarySearchFunc(s.tokens, target, func(token *pg.ScanToken, at int32) int { return cmp.Compare(token.Start, at) })
	last, depth := target, 0
	for _, token := range s.tokens[first:] {
		word := strings.ToLower(s.source[token.Start:token.End])
		switch {
		case word == "(" || word == "[":
			depth++
		case depth > 0 && (word == ")" || word == "]"):
			depth--
		case depth > 0 || token.Token == pg.Token_SQL_COMMENT || token.Token == pg.Token_C_COMMENT:
		case slices.Contains(afterTarget, word):
			return s.Spelling(name, last)
		default:
			last = token.Start
		}
	}
	return s.Spelling(name, last)
}

var afterTarget = strings.Fields(", ) ; from where union except intersect order limit")
