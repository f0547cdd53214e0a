// Package assist is the help that a form gives: completing names, pairing columns, keeping passwords out of
// addresses, and repairing faults.
package assist

import (
	"slices"
	"strings"
	"unicode"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Option is something to pick: Value goes in the scenario and Label, if any, is shown.
type Option struct{ Value, Label, Detail string }

// Name is what people see of the option.
func (o Option) Name() string {
	if o.Label != "" {
		return o.Label
	}
	return o.Value
}

// Columns offers the columns that users see.
func Columns(schema plan.Schema) []Option {
	var options []Option
	for _, at := range schema.Visible() {
		option := Option{Value: schema[at].Name}
		if schema[at].Type.Kind != expr.Untyped {
			option.Detail = schema[at].Type.String()
		}
		options = append(options, option)
	}
	return options
}

// Quoted offers columns as an expression spells them, each name once.
func Quoted(schemas ...plan.Schema) []Option {
	var options []Option
	seen := map[string]bool{}
	for _, column := range Columns(slices.Concat(schemas...)) {
		if folded := strings.ToLower(column.Value); !seen[folded] {
			seen[folded] = true
			options = append(options, Option{Value: expr.QuoteName(column.Value), Label: column.Value, Detail: column.Detail})
		}
	}
	return options
}

// Functions offers the start of a call of each function. Aggregates and windows are allowed only in some tasks.
func Functions(aggregates, windows bool) []Option {
	var options []Option
	for _, f := range expr.Functions() {
		if f.IsOperator() || f.Usage == "" || f.IsAggregate() && !aggregates || f.IsWindow() && !windows {
			continue
		}
		option := Option{Value: f.Name, Label: f.Usage, Detail: f.Group}
		if strings.Contains(f.Usage, "(") {
			option.Value += "("
		}
		options = append(options, option)
	}
	return options
}

// Matching returns the options that start with some text, and then those that hold it, without regard to case.
func Matching(options []Option, text string) []Option {
	var starting, holding []Option
	text = strings.ToLower(text)
	for _, option := range options {
		switch value := strings.ToLower(strings.TrimPrefix(option.Value, `"`)); {
		case strings.HasPrefix(value, text):
			starting = append(starting, option)
		case len(text) > 1 && strings.Contains(value, text):
			holding = append(holding, option)
		}
	}
	return append(starting, holding...)
}

// word is a name in SQL text, by rune offsets that include its quotes.
type word struct {
	start, end int
	name       string
}

func inName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordsOf finds the names in SQL that may be unfinished. inText says that it ends inside a 'text'.
func wordsOf(text []rune) (found []word, inText bool) {
	for at := 0; at < len(text); {
		start, first := at, text[at]
		at++
		switch {
		case first == '\'' || first == '"':
			for at < len(text) && text[at] != first {
				at++
			}
			inner := string(text[start+1 : at])
			inText, at = first == '\'' && at == len(text), min(at+1, len(text))
			if first == '"' {
				found = append(found, word{start, at, inner})
			}
		case inName(first):
			for at < len(text) && inName(text[at]) {
				at++
			}
			if !unicode.IsDigit(first) {
				found = append(found, word{start, at, string(text[start:at])})
			}
		}
	}
	return found, inText
}

var keywords = strings.Fields("and or not is null in like between case when then else end as select from where group by having order on join true false")

// Complete returns the options for the name that ends the SQL before a cursor, and how many runes they replace.
// Unless asked, it offers nothing between names, nor for a keyword or a name that is already whole.
func Complete(before string, options []Option, asked bool) (found []Option, replaced int) {
	if found, replaced = completeCall(before, options); found != nil {
		return found, replaced
	}
	text := []rune(before)
	all, inText := wordsOf(text)
	if inText {
		return nil, 0
	}
	if len(all) == 0 || all[len(all)-1].end != len(text) {
		if asked {
			return options, 0
		}
		return nil, 0
	}
	last := all[len(all)-1]
	whole := func(o Option) bool { return strings.EqualFold(o.Value, string(text[last.start:])) }
	if !asked && (slices.Contains(keywords, strings.ToLower(last.name)) || slices.ContainsFunc(options, whole)) {
		return nil, 0
	}
	return Matching(options, last.name), last.end - last.start
}

// respell replaces a name in SQL, leaving texts and other names alone.
func respell(sql, wrong, spelling string) string {
	text := []rune(sql)
	all, _ := wordsOf(text)
	for _, w := range slices.Backward(all) {
		if strings.EqualFold(w.name, wrong) {
			text = slices.Replace(text, w.start, w.end, []rune(spelling)...)
		}
	}
	return string(text)
}
