package expr

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

const (
	pgTooLarge     = "the pattern is too large for it"
	pgOtherMatch   = "it would choose another match of the pattern; put longer alternatives first, and do not mix lazy and greedy repeats"
	pgOtherGroup   = "it could fill a group of the pattern with other text; use groups that are not repeated and can match in only one way"
	pgOtherEmpties = "it would replace an empty match right after another; make the pattern match at least one character"
	// pgMostInstructions keeps a pattern well below the size at which PostgreSQL calls it too complex.
	pgMostInstructions = 2000
)

func pgPatterns() map[string]spelling {
	const choices = "A very large pattern, or one in which it could choose another match or group, as in `ab|a|abc` and group 1 of `(a|b)+`."
	matching := func(limits string, template func(c *Call, pattern string) string) spelling {
		return spelling{
			limits:  limits,
			refuses: func(c *Call) string { _, reason := pgPattern(c); return reason },
			sql: func(c *Call) string {
				pattern, _ := pgPattern(c)
				return template(c, "$1"+pgByCodePoint+", "+pgQuoted(pattern))
			},
		}
	}
	return map[string]spelling{
		"LIKE": {sql: func(c *Call) string { return "$1 LIKE " + pgLikePattern(c, "$2", func(s string) string { return s }) }},
		"ILIKE": {sql: func(c *Call) string {
			lower := "(" + pgCased("lower", pgLower("$1")) + ")"
			return lower + " LIKE " + pgLikePattern(c, strings.ReplaceAll(lower, "$1", "$2"), strings.ToLower)
		}},
		"regexp_like": matching("A very large pattern.", func(_ *Call, arguments string) string { return "regexp_like(" + arguments + ")" }),
		"regexp_replace": matching(choices, func(c *Call, arguments string) string {
			return "regexp_replace(" + arguments + ", " + pgQuoted(pgReplacement(c)) + map[bool]string{true: ", 'g'"}[c.replacesAll()] + ")"
		}),
		"regexp_extract": matching(choices, func(c *Call, arguments string) string {
			if c.prepared.number == 0 {
				return "substring(" + arguments + ")"
			}
			return "array_to_string(regexp_match(" + arguments + "), '')" // a group that took no part is empty
		}),
	}
}

const pgLastBackslash = `^((?:[^\\]|\\.)*)\\$`

var pgEndsInBackslash = regexp.MustCompile("(?s)" + pgLastBackslash)

// pgLikePattern doubles a last backslash with nothing to escape, at which PostgreSQL would raise.
func pgLikePattern(c *Call, x string, fold func(string) string) string {
	if pattern, known := pgKnown(c, 1); known {
		return pgQuoted(pgEndsInBackslash.ReplaceAllString(fold(pattern.text), `$1\\`))
	}
	return "regexp_replace(" + x + ", " + pgQuoted(pgLastBackslash) + ", " + pgQuoted(`\1\\\\`) + ")"
}

// pgGroups lists, in order, the groups whose text the call uses. Only they capture in PostgreSQL's pattern.
func pgGroups(c *Call) (groups []int) {
	switch c.Func.Name {
	case "regexp_extract":
		groups = []int{c.prepared.number}
	case "regexp_replace":
		for _, escape := range replacementEscape.FindAllString(c.Args[2].Eval(nil).text, -1) {
			group, _ := strconv.Atoi(escape[1:])
			groups = append(groups, group)
		}
	}
	slices.Sort(groups)
	return slices.DeleteFunc(slices.Compact(groups), func(group int) bool { return group == 0 })
}

func pgReplacement(c *Call) string {
	groups := pgGroups(c)
	return replacementEscape.ReplaceAllStringFunc(c.Args[2].Eval(nil).text, func(escape string) string {
		switch group, notGroup := strconv.Atoi(escape[1:]); {
		case notGroup != nil:
			return escape
		case group == 0:
			return `\&`
		default:
			return `\` + strconv.Itoa(slices.Index(groups, group)+1)
		}
	})
}

// pgPattern gives the call's pattern in PostgreSQL's syntax, or the reason why no pattern there is sure to mean the same.
func pgPattern(c *Call) (pattern, refusal string) {
	tree, _ := syntax.Parse(c.prepared.pattern.String(), syntax.Perl) // it has been compiled, so it parses
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst) > pgMostInstructions {
		return "", pgTooLarge
	}
	groups := pgGroups(c)
	pattern = pgRegexp(tree, groups)
	if c.Func.Name == "regexp_like" {
		return pattern, ""
	}
	habits := matchHabitsOf(program)
	switch {
	case !habits.longest && !habits.shortest:
		return "", pgOtherMatch
	case len(groups) > 0 && !isChain(tree, groups) && (!habits.unambiguous || repeatsGroup(tree, groups)):
		return "", pgOtherGroup
	case !habits.longest:
		pattern = "(?:" + pattern + "){1,1}?"
	case hasPart(tree, isLazy):
		pattern = "(?:" + pattern + "){1,1}"
	}
	if c.replacesAll() && habits.emptyLater && habits.filled && pgReplacesEmpty(c) {
		// Such a run can be kept from starting where the last one ended.
		if run := ungrouped(tree); run.Op == syntax.OpStar && !isLazy(run) && isOneCharacter(run.Sub[0]) {
			return "(?<!" + pgRegexp(run.Sub[0], nil) + ")" + pattern, ""
		}
		return "", pgOtherEmpties
	}
	return pattern, ""
}

// pgReplacesEmpty reports whether replacing an empty match leaves a trace.
func pgReplacesEmpty(c *Call) bool {
	return replacementEscape.ReplaceAllStringFunc(c.Args[2].Eval(nil).text, func(escape string) string {
		return strings.Trim(escape, `\0123456789`) + map[bool]string{true: escape}[escape == `\\`]
	}) != ""
}
