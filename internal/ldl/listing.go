package ldl

import "strings"

// Listing divides the text that a program was parsed from into coloured lines, exactly as they were written.
func Listing(source string, p *Program) []Line {
	owners := map[Place]string{}
	for _, rule := range p.Rules {
		owners[rule.Place] = rule.Task
	}
	lines, owner, done := []Line{{Number: 1}}, "", 0
	put := func(text string, class Class) {
		for i, piece := range strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n") {
			if i > 0 {
				lines = append(lines, Line{Number: len(lines) + 1})
			}
			if line := &lines[len(lines)-1]; piece != "" {
				if line.Tokens = append(line.Tokens, Token{piece, class}); line.Owner == "" {
					line.Owner = owner
				}
			}
		}
	}
	all := scan(source)
	for i, l := range all[:len(all)-1] {
		put(source[done:l.start], Punctuation)
		if starting, ok := owners[l.Place]; ok {
			owner = starting
		}
		put(source[l.start:l.end], classOf(l, all[i+1]))
		if done = l.end; l.is(".") {
			owner = ""
		}
	}
	return lines
}

func classOf(l, next lexeme) Class {
	switch {
	case l.kind == remark || l.is(directive):
		return Comment
	case l.kind == numeral || l.kind == quotedText || l.kind == word && isKeyword(l.text):
		return Literal
	case l.kind == word && next.is(":") && l.Column == 1:
		return RuleLabel
	case infixLevel(l) > 0 || l.is("<-") || l.is("~") || l.kind == word && builtinForms[l.text] != "" && next.is("("):
		return Operator
	case l.is(joint) || l.isName() && (next.is("(") || next.is(joint)):
		return Predicate
	case l.isName():
		return Variable
	}
	return Punctuation
}
