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
			writeColumns(&b, t, plain)
		}
		writeAdvice(&b, designs[0].Advice)
	} else {
		writeColumns(&b, comparison(designs), func(c cell) string {
			if c.Strong {
				return "* " + c.Text
			}
			return c.Text
		})
		for _, t := range changeTables(designs) {
			b.WriteByte('\n')
			writeColumns(&b, t, plain)
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func plain(c cell) string { return c.Text }

// writeAdvice gives a reason once for a run of advice that shares it.
func writeAdvice(b *strings.Builder, advice []Advice) {
	if len(advice) > 0 {
		b.WriteString("\nAdvice\n")
	}
	for i, a := range advice {
		b.WriteString("  " + oneLine(a.Message+" ("+a.Name()+")") + "\n")
		if i > 0 && advice[i-1].Reason == a.Reason {
			a.Reason = ""
		}
		for _, line := range []string{a.Reason, a.Effect(), a.Caveat} {
			if line != "" {
				b.WriteString("      " + oneLine(line) + "\n")
			}
		}
	}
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
	if b.WriteString(oneLine(t.Title) + "\n"); len(t.Rows) == 0 {
		lines = nil
	}
	for _, line := range lines {
		var row strings.Builder
		for i, text := range line {
			padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(text))
			if i < t.Labels {
				row.WriteString("  " + oneLine(text) + padding)
			} else {
				row.WriteString("  " + padding + oneLine(text))
			}
		}
		b.WriteString(strings.TrimRight(row.String(), " ") + "\n")
	}
	line := " "
	for sentence := range strings.SplitAfterSeq(t.Note, ". ") {
		if len(line)+len(sentence) > noteWidth && line != " " {
			b.WriteString(line + "\n")
			line = " "
		}
		line = strings.TrimRight(line+" "+sentence, " ")
	}
	if line != "" {
		b.WriteString(line + "\n")
	}
}
