package ldl

import (
	"fmt"
	"slices"

	"millrace/internal/words"
)

// Problem is a reason why a rule has no meaning.
type Problem struct {
	Place
	Rule    *Rule  // nil if the text could not be read as one
	Code    string // syntax, empty, label, arguments, unsafe, recursive or normal-form
	Message string
}

func (r *Rule) problem(code, format string, args ...any) Problem {
	return Problem{r.Place, r, code, "rule " + r.Label + " " + fmt.Sprintf(format, args...)}
}

// Check finds the rules that are unsafe, that give a schema the wrong number of arguments, or that are recursive.
// A path through a store is no recursion, since a process reads stores as they were before it.
func Check(p *Program) []Problem {
	var problems []Problem
	for _, rule := range p.Rules {
		EachAtom(append([]Goal{rule.Head}, rule.Body...), func(atom *Atom) {
			if want := len(atom.Schema.Columns); len(atom.Args) != want {
				problems = append(problems, rule.problem("arguments", "gives %s %s, but it has %d", atom.Schema.ID(), words.Count(len(atom.Args), "argument"), want))
			}
		})
		if names := unbound(rule); len(names) > 0 {
			problems = append(problems, rule.problem("unsafe", "is unsafe: nothing gives a value to %s", words.List(names, "and")))
		}
	}
	return append(problems, recursions(p, func(s *Schema) bool { return s.Role != Stored })...)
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

// recursions finds the rules that close a cycle among some of the schemata.
func recursions(p *Program, among func(*Schema) bool) []Problem {
	defining := map[*Schema][]*Rule{}
	for _, rule := range p.Rules {
		defining[rule.Head.Schema] = append(defining[rule.Head.Schema], rule)
	}
	var problems []Problem
	open, seen := map[*Schema]bool{}, map[*Schema]bool{}
	var visit func(*Schema)
	visit = func(schema *Schema) {
		if seen[schema] || !among(schema) {
			return
		}
		seen[schema], open[schema] = true, true
		for _, rule := range defining[schema] {
			EachAtom(rule.Body, func(atom *Atom) {
				if atom.Effect != Reads {
					return
				}
				if open[atom.Schema] {
					problems = append(problems, rule.problem("recursive", "is recursive: %s depends on itself", atom.Schema.ID()))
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
