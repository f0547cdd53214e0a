package agreement

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"millrace/internal/ldl"
)

// clauses translates LDL++ rules to Prolog, goal for goal, on the predicates of testdata/rules.pl.
type clauses struct {
	strings.Builder
	serial int
	rule   *ldl.Rule
}

func (c *clauses) fresh() int {
	c.serial++
	return c.serial
}

func mapped[T any](items []T, f func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = f(item)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func quoted(text, mark string) string {
	var b strings.Builder
	for _, r := range text {
		if r < ' ' || r > '~' || strings.ContainsRune(`\'"`, r) {
			fmt.Fprintf(&b, `\x%x\`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return mark + b.String() + mark
}

func atomOf(name string) string { return quoted(name, "'") }

func termOf(term ldl.Term) string {
	switch term := term.(type) {
	case ldl.Var:
		return fmt.Sprint("V", term)
	case ldl.Constant:
		switch term.Kind {
		case ldl.Keyword, ldl.Symbol:
			return atomOf(term.Text)
		case ldl.Number:
			exact, _ := new(big.Rat).SetString(term.Text)
			_, places, _ := strings.Cut(term.Text, ".")
			return fmt.Sprintf("d(%s, %d)", strings.Replace(exact.RatString(), "/", "r", 1), len(places))
		}
		return map[ldl.ConstantKind]string{ldl.Text: "t", ldl.Date: "date", ldl.Timestamp: "ts"}[term.Kind] + "(" + quoted(term.Text, `"`) + ")"
	}
	switch compound := term.(*ldl.Compound); compound.Form {
	case ldl.Function:
		return "call(" + atomOf(compound.Name) + ", " + mapped(compound.Args, termOf) + ")"
	case ldl.List:
		return "list(" + mapped(compound.Args, termOf) + ")"
	default: // a bag or a sort key, which their users take apart
		return termOf(compound.Args[0])
	}
}

// add writes the clause of a rule, and returns the step that runs it.
func (c *clauses) add(rule *ldl.Rule) string {
	c.rule = rule
	id, mode := c.fresh(), "derive"
	if rule.Head.Schema.Role == ldl.Stored {
		if mode = "append"; strings.Contains(rule.Note, "(empties ") {
			mode = "replace"
		}
	}
	body := c.goals(rule.Body, make([]bool, len(rule.Vars))) + ", val(" + termOf(ldl.ListOf(rule.Head.Args...)) + ", list(Head))"
	var effects []string
	ldl.EachAtom(rule.Body, func(atom *ldl.Atom) {
		if verb, ok := map[ldl.Effect]string{ldl.Inserts: "insert", ldl.Deletes: "delete"}[atom.Effect]; ok {
			effects = append(effects, fmt.Sprintf("%s(%s, %s)", verb, atomOf(atom.Schema.ID()), mapped(atom.Args, termOf)))
		}
	})
	fmt.Fprintf(&c.Builder, "rule(%d, Head, [%s]) :- %s.\n", id, strings.Join(effects, ", "), body)
	return fmt.Sprintf("step(%d, %s, %s, %s)", id, atomOf(rule.Head.Schema.ID()), mode, mapped(rule.Head.Args, func(arg ldl.Term) string {
		if ldl.IsBag(arg) {
			return "bag"
		}
		return "key"
	}))
}

// goals translates a body from left to right.
func (c *clauses) goals(goals []ldl.Goal, bound []bool) string {
	parts, at := []string{"true"}, ""
	var since []ldl.Goal // the nearest predicate, and what has been computed from it
	for _, goal := range goals {
		switch goal := goal.(type) {
		case *ldl.Atom:
			if goal.Effect == ldl.Reads {
				at, since = fmt.Sprint("At", c.fresh()), []ldl.Goal{goal}
				parts = append(parts, c.read(goal, at, bound))
			}
		case *ldl.Compare:
			if v, ok := goal.Left.(ldl.Var); ok && goal.Op == ldl.Equal && !bound[v] {
				parts, since, bound[v] = append(parts, fmt.Sprintf("val(%s, %s)", termOf(goal.Right), termOf(v))), append(since, goal), true
			} else {
				parts = append(parts, fmt.Sprintf("holds(%s, %s, %s)", atomOf(string(goal.Op)), termOf(goal.Left), termOf(goal.Right)))
			}
		case *ldl.Not:
			parts = append(parts, `\+ (`+c.goals(goal.Goals, slices.Clone(bound))+")")
		case *ldl.Either:
			var branches []string
			for _, branch := range goal.Branches {
				branches = append(branches, c.goals(branch, slices.Clone(bound)))
			}
			parts = append(parts, "once(("+strings.Join(branches, " ; ")+"))")
		case *ldl.Builtin:
			parts = append(parts, c.builtin(goal, at, since))
			if ldl.EachVar(func(v ldl.Var) { bound[v] = true }, goal.Results...); goal.Name == ldl.Aggregate {
				since = append(since, goal)
			}
		}
	}
	return strings.Join(parts, ", ")
}

// read compares a variable that is already bound with =, since Prolog's unification would match two nulls.
func (c *clauses) read(atom *ldl.Atom, at string, bound []bool) string {
	tests := ""
	args := mapped(atom.Args, func(arg ldl.Term) string {
		if v, ok := arg.(ldl.Var); ok && !bound[v] {
			bound[v] = true
			return termOf(v)
		}
		own := fmt.Sprint("W", c.fresh())
		tests += fmt.Sprintf(", holds(=, %s, %s)", termOf(arg), own)
		return own
	})
	if atom.Schema.Role == ldl.Stored && c.rule.HasEffects() {
		return fmt.Sprintf("stored(%s, %s, _)%s", atomOf(atom.Schema.ID()), args, tests)
	}
	return fmt.Sprintf("row(%s, %s, %s)%s", atomOf(atom.Schema.ID()), args, at, tests)
}

func (c *clauses) builtin(goal *ldl.Builtin, at string, since []ldl.Goal) string {
	args, results := mapped(goal.Args, termOf), mapped(goal.Results, termOf)
	switch goal.Name {
	case ldl.Over:
		return fmt.Sprintf("over(%s, %d, %s, %s)", termOf(goal.Args[0]), c.window(goal, since), at, termOf(goal.Results[0]))
	case ldl.SQL:
		return fmt.Sprintf("sql(%s, %s)", args, results)
	case ldl.Position, ldl.Fault:
		args = "[" + at + "]"
	}
	return fmt.Sprintf("append(%s, %s, A%d), G%[3]d =.. [%s|A%[3]d], call(G%[3]d)", args, results, c.fresh(), goal.Name)
}

// window writes the clause that lists all the rows that an over ranges over.
func (c *clauses) window(over *ldl.Builtin, since []ldl.Goal) int {
	atom, bound := since[0].(*ldl.Atom), make([]bool, len(c.rule.Vars))
	id, body := c.fresh(), c.read(atom, "At", bound)
	for _, goal := range since[1:] {
		if trial := slices.Clone(bound); isComputable(goal, trial) {
			body += ", " + c.goals([]ldl.Goal{goal}, bound)
		}
	}
	keys := mapped(over.Args[3].(*ldl.Compound).Args, func(key ldl.Term) string {
		way, nulls := "asc", "last"
		if ordered, ok := key.(*ldl.Compound); ok && strings.Contains(ordered.Name, "desc") {
			way = "desc"
		}
		if ordered, ok := key.(*ldl.Compound); ok && strings.Contains(ordered.Name, "nulls first") {
			nulls = "first"
		}
		return fmt.Sprintf("by(%s, %s, %s)", way, nulls, termOf(key))
	})
	fmt.Fprintf(&c.Builder, "window(%d, At, Group, %s, %s-Args) :- %s, val(%s, list(Args)), val(%s, list(Group)).\n",
		id, keys, mapped(atom.Args, termOf), body, termOf(over.Args[1]), termOf(over.Args[2]))
	return id
}

func isComputable(goal ldl.Goal, bound []bool) bool {
	ldl.Schedule([]ldl.Goal{goal}, bound)
	all := true
	ldl.EachGoalVar(func(v ldl.Var) { all = all && bound[v] }, goal)
	return all
}
