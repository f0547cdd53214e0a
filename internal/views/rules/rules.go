// Package rules draws an LDL++ program as highlighted text.
package rules

import (
	"strings"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/ldl"
)

// pageColumns is the width of a picture, in characters.
const pageColumns = 100

var colors = [...]draw.Color{
	ldl.Punctuation: draw.Ink, ldl.Variable: draw.Ink, ldl.Comment: draw.Muted, ldl.RuleLabel: draw.Muted,
	ldl.Predicate: draw.Accent, ldl.Literal: draw.Warning, ldl.Operator: draw.Success, ldl.Faulty: draw.Danger,
}

// Run is a stretch of a line in one colour.
type Run struct {
	Text  string
	Color draw.Color
}

// Runs highlights a line.
func Runs(line ldl.Line) []Run {
	var runs []Run
	for _, token := range line.Tokens {
		if last := len(runs) - 1; last >= 0 && runs[last].Color == colors[token.Class] {
			runs[last].Text += token.Text
		} else {
			runs = append(runs, Run{token.Text, colors[token.Class]})
		}
	}
	return runs
}

// Scene draws a whole program.
func Scene(program *ldl.Program) *draw.Scene {
	scene, font := &draw.Scene{}, draw.Font{Size: draw.BodyText}
	if len(program.Modules) == 0 {
		return scene
	}
	space := typeset.Width(" ", font)
	for i, line := range program.Lines(pageColumns) {
		x := 0.0
		for j, run := range Runs(line) {
			// Spaces at the ends become distance, since viewers of SVG differ on them.
			text := strings.TrimLeft(run.Text, " ")
			gap := float64(len(run.Text)-len(text)) * space
			if j == 0 {
				gap *= 2 // a space is narrow in this font, and indents should show
			}
			box := draw.XYWH(x+gap, float64(i)*font.LineHeight(), typeset.Width(text, font), font.LineHeight())
			if text != "" {
				scene.Add(draw.Label(strings.TrimRight(text, " "), box, font, run.Color, draw.Left))
			}
			x = box.Right()
		}
	}
	return scene
}
