package ldl

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
)

var (
	inputName  = regexp.MustCompile(`(?i)^(a_in.*|in(put)?_?[0-9]*)$`)
	outputName = regexp.MustCompile(`(?i)^(a_out.*|a_rej.*|(out(put)?|rej(ected)?)_?[0-9]*)$`)
)

func roleOf(name string) Role {
	switch {
	case inputName.MatchString(name):
		return Input
	case outputName.MatchString(name):
		return Output
	}
	return Intermediate
}

// resolver works out, from names and their uses, which predicates are stores, schemata of activities, or functions.
type resolver struct {
	*parser
	program    *Program
	modules    map[string]*Module
	known      map[predicate]*Schema // stores under their whole name
	activities map[string]bool
	stored     map[string]bool    // declared, updated, or read where only a store can be
	heads      map[predicate]bool // true for that of a side-effect rule
	owners     map[*Rule]string   // the activity of each intra-activity or side-effect rule
	locals     map[predicate]bool // intermediate predicates written without their activity, here with it
}

// resolve turns what was read into a program, and tells which schemata were declared.
func (p *parser) resolve() (*Program, map[*Schema]bool) {
	r := &resolver{
		parser: p, program: &Program{Name: p.title, Processes: p.processes, Rules: p.rules},
		modules: map[string]*Module{}, known: map[predicate]*Schema{}, activities: map[string]bool{}, stored: map[string]bool{},
		heads: map[predicate]bool{}, owners: map[*Rule]string{}, locals: map[predicate]bool{},
	}
	r.label()
	r.survey()
	r.findOwners()
	r.findStoresRead()
	declared := map[*Schema]bool{}
	declare := func(declarations []declaration) {
		for _, d := range declarations {
			schema := r.schema(d.predicate, "")
			schema.Columns, schema.Types, declared[schema] = d.columns, d.types, true
		}
	}
	declare(p.stores)
	process := ""
	for _, rule := range p.rules {
		process = cmp.Or(p.firstRules[rule.Label], process)
		r.link(rule, rule.Body)
		rule.Head.Schema = r.schema(p.written[rule.Head], r.owners[rule])
		module := rule.Head.Schema.Module
		if rule.Process, rule.Task = process, module.ID; !module.IsStore() {
			module.Process = process
		}
	}
	declare(p.schemas)
	nameColumns(r.program, declared)
	return r.program, declared
}

// label numbers the rules that have no label.
func (r *resolver) label() {
	taken := map[string]*Rule{}
	for _, rule := range r.rules {
		if first := taken[rule.Label]; first != nil && rule.Label != "" {
			r.problems = append(r.problems, rule.problem("label", "has the same label as the rule on line %d", first.Line))
		}
		taken[rule.Label] = rule
	}
	n := 0
	for i, rule := range r.rules {
		for n = max(n, i); rule.Label == ""; {
			if n++; taken["R"+strconv.Itoa(n)] == nil {
				rule.Label = "R" + strconv.Itoa(n)
			}
		}
	}
}

func (r *resolver) survey() {
	for _, d := range r.stores {
		r.stored[d.String()] = true
	}
	note := func(name predicate) {
		if name.owner != "" && roleOf(name.name) != Intermediate && !r.stored[name.String()] {
			r.activities[name.owner] = true
		}
	}
	for _, d := range r.schemas {
		note(d.predicate)
	}
	for _, rule := range r.rules {
		head := r.written[rule.Head]
		note(head)
		r.heads[head] = r.heads[head] || rule.HasEffects()
		EachAtom(rule.Body, func(atom *Atom) {
			if note(r.written[atom]); atom.Effect != Reads {
				r.stored[r.written[atom].String()] = true
			}
		})
	}
}

// findOwners gives a rule such as the paper's temp(...) <- total.a_in(...) to the activity that it reads.
func (r *resolver) findOwners() {
	readers := map[predicate][]*Rule{}
	for _, rule := range r.rules {
		EachAtom(rule.Body, func(atom *Atom) { readers[r.written[atom]] = append(readers[r.written[atom]], rule) })
	}
	var queue []*Rule
	adopt := func(rule *Rule, owner string) {
		head := r.written[rule.Head]
		if r.owners[rule] == "" && head.owner == "" && !r.stored[head.name] && readers[head] != nil {
			r.owners[rule], r.locals[predicate{owner, head.name}], queue = owner, true, append(queue, rule)
		}
	}
	for _, rule := range r.rules {
		switch head := r.written[rule.Head]; {
		case r.activities[head.owner] && roleOf(head.name) != Input:
			r.owners[rule] = head.owner
		case r.heads[head] && !r.activities[head.owner]:
			r.owners[rule] = head.String()
		default:
			EachAtom(rule.Body, func(atom *Atom) {
				if read := r.written[atom]; r.activities[read.owner] && roleOf(read.name) != Output {
					adopt(rule, read.owner)
				}
			})
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		head := r.written[queue[0].Head]
		for _, reader := range readers[head] {
			adopt(reader, r.owners[queue[0]])
		}
	}
}

func (r *resolver) findStoresRead() {
	for _, rule := range r.rules {
		if r.owners[rule] == "" || rule.HasEffects() {
			EachAtom(rule.Body, func(atom *Atom) {
				if name := r.written[atom]; name.owner == "" && !r.heads[name] && !r.locals[predicate{r.owners[rule], name.name}] {
					r.stored[name.name] = true
				}
			})
		}
	}
}

// link gives the atoms of some goals their schemata, or makes functions of them.
func (r *resolver) link(rule *Rule, goals []Goal) {
	for i, goal := range goals {
		switch goal := goal.(type) {
		case *Not:
			r.link(rule, goal.Goals)
		case *Either:
			for _, branch := range goal.Branches {
				r.link(rule, branch)
			}
		case *Atom:
			if name, last := r.written[goal], len(goal.Args)-1; !r.isFunction(rule, goal) {
				goal.Schema = r.schema(name, r.owners[rule])
			} else if last == 0 {
				goals[i] = &Compare{Equal, Call(name.name, goal.Args...), True}
			} else {
				goals[i] = &Builtin{name.name, slices.Clip(goal.Args[:last]), goal.Args[last:]}
			}
		}
	}
}

// isFunction reports whether an atom is a function with its result last: nothing else defines it, and other goals give it its arguments.
func (r *resolver) isFunction(rule *Rule, atom *Atom) bool {
	name := r.written[atom]
	if _, defined := r.heads[name]; defined || name.owner != "" || r.stored[name.name] || spellName(name.name) != name.name || len(atom.Args) == 0 {
		return false
	}
	uses := make([]int, len(rule.Vars))
	EachGoalVar(func(v Var) { uses[v]++ }, rule.Body...)
	EachVar(func(v Var) { uses[v]-- }, atom.Args...)
	given := true
	EachVar(func(v Var) { given = given && uses[v] > 0 }, atom.Args[:max(1, len(atom.Args)-1)]...)
	return given && atom != rule.Body[0]
}

// schema returns the schema that a name stands for in a rule of an activity, or of none.
func (r *resolver) schema(name predicate, within string) *Schema {
	role := Stored
	switch {
	case r.activities[name.owner]:
		role = roleOf(name.name)
	case name.owner == "" && r.locals[predicate{within, name.name}]:
		name, role = predicate{within, name.name}, Intermediate
	case r.heads[name] && !r.stored[name.String()]:
		name, role = predicate{name.String(), "a_out"}, Output
	default:
		name = predicate{owner: name.String()}
	}
	if r.known[name] == nil {
		id := name.owner
		if role == Stored && r.activities[id] { // modules share one space of names
			id += " (store)"
		}
		if r.modules[id] == nil {
			r.modules[id] = &Module{ID: id, Label: cmp.Or(r.labels[id], id)}
			r.program.Modules = append(r.program.Modules, r.modules[id])
		}
		r.known[name] = r.modules[id].Add(name.name, role, nil)
	}
	return r.known[name]
}
