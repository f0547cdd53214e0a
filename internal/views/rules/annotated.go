package rules

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"millrace/internal/ldl"
	"millrace/model"
)

// Annotated returns the text of a .ldl file with its lines numbered and folded to a width, and each problem under its line.
func Annotated(text string, program *ldl.Program, diagnostics []model.Diagnostic, width int) (lines []ldl.Line) {
	said := map[int][]string{}
	for _, d := range diagnostics {
		said[d.Line] = append(said[d.Line], d.Message)
	}
	listing := ldl.Listing(text, program)
	digits := len(strconv.Itoa(len(listing)))
	for _, line := range listing {
		lines = append(lines, fold(line, fmt.Sprintf("%*d  ", digits, line.Number), width)...)
		for _, message := range said[line.Number] {
			remark := ldl.Line{Number: line.Number}
			for word := range strings.SplitAfterSeq("^ "+message, " ") {
				remark.Tokens = append(remark.Tokens, ldl.Token{Text: word, Class: ldl.Faulty})
			}
			lines = append(lines, fold(remark, strings.Repeat(" ", digits+2), width)...)
		}
	}
	return lines
}

// fold puts a margin before a line, and breaks it after spaces where it is too long.
func fold(line ldl.Line, margin string, width int) (lines []ldl.Line) {
	for rest := line.Tokens; len(rest) > 0 || lines == nil; {
		end, used := 0, len(margin)
		for i, token := range rest {
			if used += utf8.RuneCountInString(token.Text); used > width && end > 0 {
				break
			}
			if i == len(rest)-1 || i > 0 && strings.HasSuffix(token.Text, " ") {
				end = i + 1
			}
		}
		if line.Tokens = append([]ldl.Token{{Text: margin, Class: ldl.Comment}}, rest[:end]...); lines == nil {
			margin = strings.Repeat(" ", len(margin)+2)
		}
		lines, rest = append(lines, line), rest[end:]
	}
	return lines
}
