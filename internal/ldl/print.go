package ldl

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	fileWidth  = 110
	bodyIndent = 7
	hanging    = 4 // more, for the rest of a goal that is too long
)

// Line is one line of a printed program.
type Line struct {
	Tokens []Token
	Owner  string // the task or the store that it belongs to, if any
	Number int    // in the file that it was read from, if any
}

func (l Line) String() string {
	var b strings.Builder
	for _, token := range l.Tokens {
		b.WriteString(token.Text)
	}
	return strings.TrimRight(b.String(), " ")
}

// String prints the program as a file.
func (p *Program) String() string {
	var b strings.Builder
	for _, line := range p.Lines(fileWidth) {
		b.WriteString(line.String())
		b.WriteByte('\n')
	}
	if directives := p.directives(); directives != nil {
		b.WriteString("\n% What the rules do not say of names. Only Millrace reads these lines.\n")
		for _, line := range directives {
			b.WriteString(directive + " " + line + ".\n")
		}
	}
	return b.String()
}

// Lines prints the program, keeping to a width in characters wherever a line can break.
func (p *Program) Lines(width int) []Line {
	out := &printer{width: width}
	if p.Name != "" {
		out.comment("% " + p.Name)
	}
	out.declare(p.Modules)
	last := &Rule{}
	for _, rule := range p.Rules {
		if i := slices.IndexFunc(p.Processes, func(p Process) bool { return p.ID == rule.Process }); i >= 0 && rule.Process != last.Process {
			out.gap()
			out.comment("%% Process: " + p.Processes[i].Label)
		}
		if rule.Task != last.Task || rule.Note != last.Note {
			out.gap()
			if out.owner = rule.Task; rule.Note != "" {
				out.comment("% " + rule.Note)
			}
		}
		out.rule(rule)
		last = rule
	}
	return out.lines
}

type printer struct {
	width int
	owner string
	lines []Line
}

func (p *printer) gap() {
	if p.owner = ""; len(p.lines) > 0 {
		p.lines = append(p.lines, Line{})
	}
}

func (p *printer) comment(text string) {
	oneLine := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
	p.fill(0, Token{oneLine, Comment})
}

// declare lists the stores, which gives their columns the exact names and types.
func (p *printer) declare(modules []*Module) {
	stores := slices.DeleteFunc(slices.Clone(modules), func(m *Module) bool { return !m.IsStore() })
	if len(stores) == 0 {
		return
	}
	p.gap()
	p.fill(0, Token{"database", Operator}, Token{Text: "({"})
	for n, store := range stores {
		schema := store.Schemas[0]
		tokens := []Token{{spellSchema(schema), Predicate}, {Text: "("}}
		for i, column := range schema.Columns {
			if i > 0 {
				tokens = append(tokens, Token{Text: ", "})
			}
			tokens = append(tokens, Token{spellName(column), Variable})
			if i < len(schema.Types) {
				tokens = append(tokens, Token{Text: ": " + schema.Types[i]})
			}
		}
		if tokens = append(tokens, Token{Text: ")"}); n < len(stores)-1 {
			tokens = append(tokens, Token{Text: ","})
		}
		p.owner = store.ID
		p.fill(2, tokens...)
	}
	p.owner = ""
	p.fill(0, Token{Text: "})."})
}

func (p *printer) rule(rule *Rule) {
	names := varNames(rule)
	spell := func(goal Goal, after Token) []Token {
		s := speller{names: names}
		s.goal(goal)
		return append(s.tokens, after)
	}
	stop, after := Token{Text: "."}, Token{" <- ", Operator}
	if len(rule.Body) == 0 {
		after = stop
	}
	parts := [][]Token{append([]Token{{rule.Label + ": ", RuleLabel}}, spell(rule.Head, after)...)}
	for i, goal := range rule.Body {
		if after = (Token{Text: ", "}); i == len(rule.Body)-1 {
			after = stop
		}
		parts = append(parts, spell(goal, after))
	}
	if whole := slices.Concat(parts...); length(whole) <= p.width {
		p.fill(0, whole...)
		return
	}
	p.fill(0, parts[0]...)
	for _, part := range parts[1:] {
		p.fill(bodyIndent, part...)
	}
}

// fill writes tokens on as few lines as the width allows.
func (p *printer) fill(indent int, tokens ...Token) {
	line, used, fresh := []Token{{Text: strings.Repeat(" ", indent)}}, indent, true
	for len(tokens) > 0 {
		end := 1 + slices.IndexFunc(tokens, func(t Token) bool { return t.Class != RuleLabel && strings.HasSuffix(t.Text, " ") })
		if end == 0 {
			end = len(tokens)
		}
		size := length(tokens[:end])
		if !fresh && used+size > p.width+1 {
			p.lines = append(p.lines, Line{Tokens: line, Owner: p.owner})
			used = max(indent, bodyIndent) + hanging
			line = []Token{{Text: strings.Repeat(" ", used)}}
		}
		line, used, fresh, tokens = append(line, tokens[:end]...), used+size, false, tokens[end:]
	}
	p.lines = append(p.lines, Line{Tokens: line, Owner: p.owner})
}

func length(tokens []Token) int {
	n := 0
	for _, token := range tokens {
		n += utf8.RuneCountInString(token.Text)
	}
	return n
}
