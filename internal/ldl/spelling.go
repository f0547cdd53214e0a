package ldl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var reserved = []string{Aggregate, Over, Unnest, Position, Fault, SQL, "database", "null", "true", "false", "in", "not"}

// String spells the constant.
func (c Constant) String() string {
	switch c.Kind {
	case Text:
		return quote(c.Text, '\'')
	case Date:
		return "date(" + quote(c.Text, '\'') + ")"
	case Timestamp:
		return "timestamp(" + quote(c.Text, '\'') + ")"
	}
	return c.Text
}

// quote keeps any text on one line and between its marks.
func quote(text string, mark rune) string {
	var b strings.Builder
	b.WriteRune(mark)
	for _, r := range text {
		switch {
		case r == mark || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case !unicode.IsPrint(r):
			fmt.Fprintf(&b, `\u{%x}`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteRune(mark)
	return b.String()
}

func isWordPart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// spellName puts a name between backquotes unless it is a plain word.
func spellName(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	if unicode.IsLetter(first) && !strings.ContainsFunc(name, func(r rune) bool { return !isWordPart(r) }) && !slices.Contains(reserved, name) {
		return name
	}
	return quote(name, '`')
}

func spellSchema(s *Schema) string {
	if s.Name == "" {
		return spellName(s.Module.ID)
	}
	return spellName(s.Module.ID) + "." + spellName(s.Name)
}

// spellVar makes a word with a capital out of any column name.
func spellVar(wish string) string {
	word := strings.Join(strings.FieldsFunc(wish, func(r rune) bool { return r == '_' || !isWordPart(r) }), "_")
	first, size := utf8.DecodeRuneInString(word)
	if capital := unicode.ToUpper(first); unicode.IsUpper(capital) {
		return string(capital) + word[size:]
	}
	return "V" + word
}

// varNames names the variables of a rule, distinctly even without regard to case. Those of the body choose
// first, so a column that is replaced keeps its name and its new value gets a number.
func varNames(rule *Rule) map[Var]string {
	uses, order := map[Var]int{}, []Var(nil)
	EachGoalVar(func(v Var) {
		if uses[v]++; uses[v] == 1 {
			order = append(order, v)
		}
	}, append(slices.Clip(rule.Body), rule.Head)...)

	names, taken := make(map[Var]string, len(order)), make(map[string]bool, len(order))
	for _, goal := range rule.Body {
		if not, ok := goal.(*Not); ok {
			EachGoalVar(func(v Var) {
				if uses[v] == 1 {
					names[v] = "_"
				}
			}, not)
		}
	}
	for _, v := range order {
		if names[v] != "" {
			continue
		}
		base := spellVar(rule.Vars[v])
		name := base
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = base + "_" + strconv.Itoa(n)
		}
		names[v], taken[strings.ToLower(name)] = name, true
	}
	return names
}
