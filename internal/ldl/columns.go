package ldl

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// headColumns names the columns of a rule's head after its variables. A variable that is named after the column that
// it reads stands for that column's exact name, and a new one loses its capital if the columns read have none.
func headColumns(rule *Rule, nameOf func(Var) string) []string {
	exact, lower := map[Var]string{}, false
	EachAtom(rule.Body, func(atom *Atom) {
		for i, arg := range atom.Args[:min(len(atom.Args), len(atom.Schema.Columns))] {
			v, ok := arg.(Var)
			if !ok || exact[v] != "" {
				continue
			}
			if column, name := atom.Schema.Columns[i], nameOf(v); name == spellVar(column) {
				exact[v], lower = column, lower || !isCapitalised(column)
			}
		}
	})
	columns := make([]string, len(rule.Head.Args))
	for i, arg := range rule.Head.Args {
		prefix := ""
		if IsBag(arg) {
			prefix, arg, columns[i] = "all_", arg.(*Compound).Args[0], "all_rows"
		}
		v, ok := arg.(Var)
		if !ok {
			continue
		}
		name := nameOf(v)
		if first, size := utf8.DecodeRuneInString(name); exact[v] != "" {
			name = exact[v]
		} else if lower {
			name = string(unicode.ToLower(first)) + name[size:]
		}
		columns[i] = prefix + name
	}
	return distinctNames(columns)
}

// distinctNames fills the gaps in a list of columns, and numbers those that repeat.
func distinctNames(columns []string) []string {
	uses := make(map[string]int, len(columns))
	for i, name := range columns {
		if name == "" {
			name = "column" + strconv.Itoa(i+1)
		}
		for columns[i] = name; uses[columns[i]] > 0; {
			uses[name]++
			columns[i] = name + "_" + strconv.Itoa(uses[name])
		}
		uses[columns[i]] = 1
	}
	return columns
}

// nameColumns gives columns to the schemata that were not declared: those of the first rule that fills each, or else
// the first variable that stands in each place.
func nameColumns(program *Program, declared map[*Schema]bool) {
	defining, used := map[*Schema]*Rule{}, map[*Schema][]string{}
	for _, rule := range program.Rules {
		if defining[rule.Head.Schema] == nil {
			defining[rule.Head.Schema] = rule
		}
		EachAtom(rule.Body, func(atom *Atom) {
			if used[atom.Schema] == nil {
				used[atom.Schema] = make([]string, len(atom.Args))
			}
			for i, arg := range atom.Args[:min(len(atom.Args), len(used[atom.Schema]))] {
				if v, ok := arg.(Var); ok && used[atom.Schema][i] == "" {
					used[atom.Schema][i] = strings.TrimLeft(rule.Vars[v], "_")
				}
			}
		})
	}
	named := map[*Schema]bool{}
	var name func(*Schema)
	name = func(schema *Schema) {
		if named[schema] || declared[schema] {
			return
		}
		named[schema] = true
		if rule := defining[schema]; rule == nil || len(rule.Body) == 0 && len(used[schema]) == len(rule.Head.Args) {
			schema.Columns = distinctNames(used[schema])
		} else {
			EachAtom(rule.Body, func(atom *Atom) { name(atom.Schema) })
			schema.Columns = headColumns(rule, func(v Var) string { return rule.Vars[v] })
		}
	}
	for _, module := range program.Modules {
		for _, schema := range module.Schemas {
			name(schema)
		}
	}
}
