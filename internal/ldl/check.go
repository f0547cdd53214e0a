package ldl

import (
	"fmt"
	"slices"

	"millrace/internal/words"
)

// Problem is a reason why a rule has no meaning.
type Problem struct {
	Rule    *Rule
	Message string
}

// Check finds the rules that are unsafe, that give a schema the wrong number of arguments, or that are recursive.
// A path through a store is no recursion, since a process reads stores as they were before it.
func Check(p *Program) []Problem {
	var problems []Problem
	for _, rule := range p.Rules {
		report := func(format string, args ...any) {
			problems = append(problems, Problem{rule, "rule " + rule.Label + " " + fmt.Sprintf(format, args...)})
		}
		EachAtom(append([]Goal{rule.Head}, rule.Body...), func(atom *Atom) {
			if want := len(atom.Schema.Columns); len(atom.Args) != want {
				report("gives %s %s, but it has %d", atom.Schema.ID(), words.Count(len(atom.Args), "argument"), want)
			}
		})
		if names := unbound(rule); len(names) > 0 {
			report("is unsafe: nothing gives a value to %s", words.List(names, "and"))
		}
	}
	return append(problems, recursions(p)...)
}

func unbound(rule *Rule) []string {
	var names []string
	var check func(goals []Goal, bound []bool, head []Term)
	check = func(goals []Goal, bound []bool, head []Term) {
		demand := func(v Var) {
			if !bound[v] && !slices.Contains(names, rule.Vars[v]) {
				names = append(names, rule.Vars[v])
			}
		}
		for _, goal := range Schedule(goals, bound) {
			switch goal := goal.(type) {
			case *Not:
				check(goal.Goals, slices.Clone(bound), nil)
			case *Either:
				for _, branch := range goal.Branches {
					check(branch, slices.Clone(bound), nil)
				}
			default:
				EachGoalVar(demand, goal)
			}
		}
		EachVar(demand, head...)
	}
	check(rule.Body, make([]bool, len(rule.Vars)), rule.Head.Args)
	return names
}

func recursions(p *Program) []Problem {
	defining := map[*Schema][]*Rule{}
	for _, rule := range p.Rules {
		defining[rule.Head.Schema] = append(defining[rule.Head.Schema], rule)
	}
	var problems []Problem
	open, seen := map[*Schema]bool{}, map[*Schema]bool{}
	var visit func(*Schema)
	visit = func(schema *Schema) {
		if seen[schema] || schema.Role == Stored {
			return
		}
		seen[schema], open[schema] = true, true
		for _, rule := range defining[schema] {
			EachAtom(rule.Body, func(atom *Atom) {
				if open[atom.Schema] {
					problems = append(problems, Problem{rule, fmt.Sprintf("rule %s is recursive: %s depends on itself", rule.Label, atom.Schema.ID())})
				}
				visit(atom.Schema)
			})
		}
		open[schema] = false
	}
	for _, rule := range p.Rules {
		visit(rule.Head.Schema)
	}
	return problems
}
