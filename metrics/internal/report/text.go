package report

import (
	"cmp"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

const noteWidth = 100

// Text writes tables for a terminal. Of several designs it shows only the comparison.
func Text(w io.Writer, designs []Design) error {
	var b strings.Builder
	if len(designs) == 1 {
		b.WriteString(oneLine(designs[0].title()) + "\n")
		for _, t := range designs[0].tables() {
			b.WriteByte('\n')
			writeColumns(&b, t, func(c cell) string { return c.Text })
		}
	} else {
		writeColumns(&b, comparison(designs), func(c cell) string {
			if c.Strong {
				return "* " + c.Text
			}
			return c.Text
		})
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// oneLine keeps a user's text from breaking a row or steering the terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func writeColumns(b *strings.Builder, t table, show func(cell) string) {
	lines, widths := [][]string{t.Header}, make([]int, len(t.Header))
	for _, row := range t.Rows {
		texts := make([]string, len(row))
		for i, c := range row {
			if texts[i] = show(c); i >= t.Labels {
				texts[i] = cmp.Or(texts[i], "-")
			}
		}
		lines = append(lines, texts)
	}
	for _, line := range lines {
		for i, text := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	b.WriteString(t.Title + "\n")
	for _, line := range lines {
		for i, text := range line {
			padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(text))
			if i < t.Labels {
				b.WriteString("  " + oneLine(text) + padding)
			} else {
				b.WriteString("  " + padding + oneLine(text))
			}
		}
		b.WriteByte('\n')
	}
	line := " "
	for sentence := range strings.SplitAfterSeq(t.Note, ". ") {
		if len(line)+len(sentence) > noteWidth && line != " " {
			b.WriteString(line + "\n")
			line = " "
		}
		line = strings.TrimRight(line+" "+sentence, " ")
	}
	b.WriteString(line + "\n")
}
