package model

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// lineBreaks are the characters that end a line for the YAML library, whose line numbers we must share.
const lineBreaks = "\n\r\u0085\u2028\u2029"

const whitespace = " \t" + lineBreaks

// lines is a text with the offsets of its lines. Lines count from 0 here, and from 1 in yaml.Node.
type lines struct {
	text   string
	starts []int // one per line, and then the length of the text

	// The last answer of offset, so that walking along one very long line stays linear.
	lastLine, lastColumn, lastOffset int
}

func splitLines(text string) *lines {
	l := &lines{text: text, starts: []int{0}}
	for i, r := range text {
		if (r > '\r' && r < utf8.RuneSelf) || strings.HasPrefix(text[i:], "\r\n") {
			continue
		}
		if strings.ContainsRune(lineBreaks, r) {
			l.starts = append(l.starts, i+utf8.RuneLen(r))
		}
	}
	if l.starts[len(l.starts)-1] < len(text) {
		l.starts = append(l.starts, len(text))
	}
	return l
}

func (l *lines) count() int { return len(l.starts) - 1 }

func (l *lines) start(line int) int { return l.starts[min(line, l.count())] }

// line returns a line without its break.
func (l *lines) line(i int) string { return strings.TrimRight(l.between(i, i+1), lineBreaks) }

func (l *lines) between(from, to int) string { return l.text[l.start(from):l.start(to)] }

func (l *lines) lineAt(offset int) int { return sort.SearchInts(l.starts, offset+1) - 1 }

// lineEnd returns the offset of the break that ends the line holding offset.
func (l *lines) lineEnd(offset int) int {
	i := l.lineAt(offset)
	return max(offset, l.start(i)+len(l.line(i)))
}

// nextLine returns the offset of the line after the one holding offset.
func (l *lines) nextLine(offset int) int { return l.start(l.lineAt(offset) + 1) }

// offset converts the line and column of a yaml.Node.
func (l *lines) offset(line, column int) int {
	if line != l.lastLine || column < l.lastColumn {
		l.lastLine, l.lastColumn, l.lastOffset = line, 1, l.start(line-1)
	}
	for ; l.lastColumn < column; l.lastColumn++ {
		_, size := utf8.DecodeRuneInString(l.text[l.lastOffset:])
		l.lastOffset += size
	}
	return l.lastOffset
}

// at returns the byte at an offset, or 0 past the end.
func (l *lines) at(offset int) byte {
	if offset < len(l.text) {
		return l.text[offset]
	}
	return 0
}

// skip passes over white space, comments and the given punctuation.
func (l *lines) skip(offset int, punctuation string) int {
	for {
		offset = len(l.text) - len(strings.TrimLeft(l.text[offset:], whitespace))
		switch c := l.at(offset); {
		case c == '#':
			offset = l.lineEnd(offset)
		case strings.IndexByte(punctuation, c) >= 0:
			offset++
		default:
			return offset
		}
	}
}

// nextContent returns the first line from i on that is neither blank nor a comment, or count().
func (l *lines) nextContent(i int) int {
	for i < l.count() && !isContent(l.line(i)) {
		i++
	}
	return i
}

// previousContent returns the last line before i that is neither blank nor a comment, or -1.
func (l *lines) previousContent(i int) int {
	for i--; i >= 0 && !isContent(l.line(i)); {
		i--
	}
	return i
}

func isContent(line string) bool {
	line = strings.TrimLeft(line, whitespace)
	return line != "" && line[0] != '#'
}

func isBlank(text string) bool { return strings.TrimLeft(text, whitespace) == "" }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func spaces(n int) string { return strings.Repeat(" ", n) }
