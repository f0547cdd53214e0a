package model

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// foldWidth is where the lines of a folded scalar are broken.
const foldWidth = 80

// doubleQuoted can hold any text. Go's escapes are all YAML's too.
func doubleQuoted(text string) string { return strconv.Quote(text) }

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// canBePlain reports whether text means itself without quotes.
func canBePlain(text string, inFlow bool) bool {
	switch {
	case slices.Contains([]string{"", "-", "~", "null", "Null", "NULL", "<<"}, text),
		!isPrintable(text), text != strings.TrimSpace(text),
		strings.ContainsAny(text[:1], "?:,[]{}#&*!|>'\"%@`"),
		strings.HasPrefix(text, "- "), strings.HasPrefix(text, "---"), strings.HasPrefix(text, "..."),
		strings.Contains(text, ": "), strings.Contains(text, " #"), strings.HasSuffix(text, ":"):
		return false
	}
	return !inFlow || !strings.ContainsAny(text, ",[]{}?:")
}

// newScalar writes text that has no style to keep. It also quotes what a person would: an expression
// that holds a string, and a code such as 0123 that other programs would take for a number.
func newScalar(text string, inFlow bool) string {
	if strings.Contains(text, "'") || (len(text) > 1 && text[0] == '0' && unicode.IsDigit(rune(text[1]))) {
		return doubleQuoted(text)
	}
	return scalarLike(0, text, inFlow)
}

// scalarLike writes text on one line, in a given style if it can be.
func scalarLike(style yaml.Style, text string, inFlow bool) string {
	switch {
	case style&yaml.SingleQuotedStyle != 0 && isPrintable(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case style&yaml.DoubleQuotedStyle == 0 && canBePlain(text, inFlow):
		return text
	}
	return doubleQuoted(text)
}

// blockScalar writes text after a | or, if folded is asked for and possible, a >. The result has no final line break.
func blockScalar(text string, folded bool, indent int) (string, bool) {
	body, ended := strings.CutSuffix(text, "\n")
	rows := strings.Split(body, "\n")
	if isBlank(rows[0]) || indentOf(rows[0]) > 0 || isBlank(rows[len(rows)-1]) {
		return "", false
	}
	for _, row := range rows {
		if !isPrintable(strings.ReplaceAll(row, "\t", "")) {
			return "", false
		}
		folded = folded && indentOf(row) == 0
	}
	var out strings.Builder
	if folded {
		rows = fold(rows)
		out.WriteString(">")
	} else {
		out.WriteString("|")
	}
	if !ended {
		out.WriteString("-")
	}
	for _, row := range rows {
		out.WriteString("\n")
		if row != "" {
			out.WriteString(spaces(indent) + row)
		}
	}
	return out.String(), true
}

// fold spells each line break as an empty line, and breaks long rows at single spaces.
func fold(rows []string) []string {
	var folded []string
	for i, row := range rows {
		if i > 0 {
			folded = append(folded, "")
		}
		start, last := 0, 0
		for at := 1; at < len(row)-1; at++ {
			if row[at] == ' ' && row[at-1] > ' ' && row[at+1] > ' ' {
				last = at
			}
			if at-start >= foldWidth && last > start {
				folded, start = append(folded, row[start:last]), last+1
			}
		}
		if row != "" {
			folded = append(folded, row[start:])
		}
	}
	return folded
}
