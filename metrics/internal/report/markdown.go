package report

import (
	"io"
	"strings"
)

// Markdown writes the comparison, if there are several designs, and then the tables of each.
func Markdown(w io.Writer, designs []Design) error {
	var b strings.Builder
	if len(designs) > 1 {
		b.WriteString("# Design measures\n\n")
		writeMarkdownTable(&b, comparison(designs))
		for _, t := range changeTables(designs) {
			writeMarkdownTable(&b, t)
		}
	}
	for _, d := range designs {
		b.WriteString("# " + escapeMarkdown(d.title()) + "\n\n")
		for _, t := range d.tables() {
			writeMarkdownTable(&b, t)
		}
		writeMarkdownAdvice(&b, d.Advice)
	}
	_, err := io.WriteString(w, strings.TrimSuffix(b.String(), "\n"))
	return err
}

func escapeMarkdown(text string) string {
	var b strings.Builder
	for _, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_[]<>|#~&!$@:", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func writeMarkdownTable(b *strings.Builder, t table) {
	b.WriteString("## " + escapeMarkdown(t.Title) + "\n\n")
	if len(t.Rows) == 0 {
		b.WriteString(t.Note + "\n\n")
		return
	}
	for _, title := range t.Header {
		b.WriteString("| " + escapeMarkdown(title) + " ")
	}
	b.WriteString("|\n" + strings.Repeat("|---", t.Labels) + strings.Repeat("|--:", len(t.Header)-t.Labels) + "|\n")
	for _, row := range t.Rows {
		for _, c := range row {
			text := escapeMarkdown(c.Text)
			if c.Strong {
				text = "**" + text + "**"
			}
			b.WriteString("| " + text + " ")
		}
		b.WriteString("|\n")
	}
	b.WriteString("\n" + strings.TrimSpace(t.Note) + "\n\n")
}

func writeMarkdownAdvice(b *strings.Builder, advice []Advice) {
	if len(advice) == 0 {
		return
	}
	b.WriteString("## Advice\n\n")
	for _, a := range advice {
		b.WriteString("- **" + escapeMarkdown(a.Message) + ".** " + escapeMarkdown(strings.TrimSpace(a.Reason+" "+a.Effect()+" "+a.Caveat)) + "\n")
	}
	b.WriteByte('\n')
}
