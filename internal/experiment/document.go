package experiment

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// section is a part of a report, in any format.
type section struct {
	Title  string
	Header []string
	Rows   [][]string
	Labels int // the columns after so many hold figures
	Notes  []string
}

// figure writes about three digits, without an exponent.
func figure(value float64) string {
	switch {
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.2f", value)
}

// String writes the figure and its interval, or nothing for nil.
func (e *Estimate) String() string {
	if e == nil {
		return ""
	}
	return fmt.Sprintf("%.2f (%.2f to %.2f)", e.Value, e.Low, e.High)
}

// printable keeps a user's names from speaking to a terminal or breaking a table.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '·'
		}
		return r
	}, text)
}

func wrapped(text string) string {
	const width = 110
	var out strings.Builder
	column := 0
	for _, word := range strings.Fields(printable(text)) {
		length := utf8.RuneCountInString(word)
		switch {
		case column > 0 && column+length >= width:
			out.WriteByte('\n')
			column = 0
		case column > 0:
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += length
	}
	return out.String() + "\n"
}

func (s section) text() string {
	out := s.Title + "\n\n"
	widths, lines := make([]int, len(s.Header)), append([][]string{s.Header}, s.Rows...)
	for _, cells := range lines {
		for i, cell := range cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for n, cells := range lines {
		var line, rule []string
		for i, cell := range cells {
			width := widths[i]
			if i < s.Labels {
				width = -width
			}
			line, rule = append(line, fmt.Sprintf("%*s", width, printable(cell))), append(rule, strings.Repeat("─", widths[i]))
		}
		if out += strings.TrimRight(strings.Join(line, "  "), " ") + "\n"; n == 0 {
			out += strings.Join(rule, "  ") + "\n"
		}
	}
	out += "\n"
	for _, note := range s.Notes {
		out += wrapped(note)
	}
	return out
}

var markdownEscapes = strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "&", `\&`, "#", `\#`)

func (s section) markdown(heading string) string {
	row := func(cells []string) string {
		line := "|"
		for _, cell := range cells {
			line += " " + markdownEscapes.Replace(printable(cell)) + " |"
		}
		return line + "\n"
	}
	out := heading + " " + s.Title + "\n\n" + row(s.Header) + "|" + strings.Repeat("---|", s.Labels) + strings.Repeat("--:|", len(s.Header)-s.Labels) + "\n"
	for _, cells := range s.Rows {
		out += row(cells)
	}
	for _, note := range s.Notes {
		out += "\n" + wrapped(markdownEscapes.Replace(note))
	}
	return out
}
