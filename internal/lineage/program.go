package lineage

import (
	"slices"
	"strings"

	"millrace/internal/ldl"
	"millrace/internal/plan"
)

// OfProgram returns the graph of an LDL++ program that has no drawing behind it.
func OfProgram(p *ldl.Program) *Graph {
	s, ports := newSketch(), map[*ldl.Schema]*port{}
	for _, module := range p.Modules {
		label := module.Label
		if label == "" {
			label = module.ID
		}
		s.at = s.addOwner(module.ID, label, module.IsStore())
		schemas := slices.Clone(module.Schemas)
		slices.SortStableFunc(schemas, func(a, b *ldl.Schema) int { return int(b.Role) - int(a.Role) }) // outputs first
		for _, schema := range schemas {
			columns := make(plan.Schema, len(schema.Columns))
			for i, name := range schema.Columns {
				columns[i].Name = name
			}
			ports[schema] = s.addPort(schema.Name, columns)
		}
	}
	derived := map[*ldl.Schema]bool{}
	for _, rule := range p.Rules {
		head := ports[rule.Head.Schema]
		s.at, derived[rule.Head.Schema] = head.owner, true
		r := &ruleSketch{sketch: s, rule: rule, ports: ports, rows: s.add(Decides)}
		for range rule.Vars {
			r.vars = append(r.vars, s.add(copies))
		}
		r.body(rule.Body, make([]bool, len(rule.Vars)), false)
		r.write(head, rule.Head.Args)
	}
	for _, module := range p.Modules {
		if module.IsStore() && !derived[module.Schemas[0]] {
			s.markSource(ports[module.Schemas[0]])
		}
	}
	return s.finish()
}

// ruleSketch adds one rule: a node for each variable, and one for the ways in which its body holds.
type ruleSketch struct {
	*sketch
	rule  *ldl.Rule
	ports map[*ldl.Schema]*port
	vars  []int32
	rows  int32
}

func (r *ruleSketch) body(goals []ldl.Goal, bound []bool, negated bool) {
	met := slices.Clone(bound)
	for _, goal := range ldl.Schedule(goals, bound) {
		switch goal := goal.(type) {
		case *ldl.Atom:
			r.atom(goal, met, negated)
		case *ldl.Assignment:
			met[goal.To] = true
			r.annotate(r.vars[goal.To], computes, r.rule.Vars[goal.To], r.text(goal.From))
			r.term(r.vars[goal.To], copies, goal.From)
		case *ldl.Compare:
			n := r.annotate(r.add(Decides), condition, "", textf(r.prefix(negated)+"%s "+string(goal.Op)+" %s", r.text(goal.Left), r.text(goal.Right)))
			r.term(n, Decides, goal.Left, goal.Right)
			r.link(r.rows, Decides, n)
		case *ldl.Builtin:
			if r.builtin(goal, met); negated { // all that it can do there is to hold or not
				r.term(r.rows, Decides, goal.Args...)
			}
		case *ldl.Not:
			r.body(goal.Goals, slices.Clone(bound), !negated)
		case *ldl.Either:
			for _, branch := range goal.Branches {
				r.body(branch, slices.Clone(bound), negated)
			}
		}
	}
}

func (r *ruleSketch) prefix(negated bool) string {
	if negated {
		return "unless "
	}
	return "where "
}

func (r *ruleSketch) atom(atom *ldl.Atom, met []bool, negated bool) {
	p := r.ports[atom.Schema]
	switch atom.Effect {
	case ldl.Inserts:
		r.write(p, atom.Args)
	case ldl.Deletes:
		r.term(p.rows, Decides, atom.Args...)
		r.link(p.rows, Decides, r.rows)
	default:
		r.at.inputs = append(r.at.inputs, input{port: p})
		r.link(r.rows, Decides, p.rows)
		r.bind(atom.Args, p.columns, p.schema.Names(), met, negated)
	}
}

// bind gives new variables their values. Any other term must match its column.
func (r *ruleSketch) bind(args []ldl.Term, columns []int32, names []string, met []bool, negated bool) {
	for i, arg := range args[:min(len(args), len(columns))] {
		v, isVar := arg.(ldl.Var)
		if isVar && !met[v] {
			met[v] = true
			r.link(r.vars[v], copies, columns[i])
			continue
		}
		text := textf("match %s", r.text(arg))
		if !isVar || negated {
			text = textf(r.prefix(negated)+"%s = %s", lazy(func() string { return names[i] }), r.text(arg))
		}
		n := r.annotate(r.add(Decides, columns[i]), condition, "", text)
		r.term(n, Decides, arg)
		r.link(r.rows, Decides, n)
	}
}

func (r *ruleSketch) builtin(goal *ldl.Builtin, met []bool) {
	n := r.add(Decides, r.rows)
	switch {
	case goal.Name == ldl.SQL:
		unknown := r.addGap("its SQL runs as written, and cannot be seen into")
		r.term(unknown, Unknown, goal.Args...)
		r.link(n, Unknown, unknown)
		r.link(r.rows, Unknown, unknown)
	case goal.Name == ldl.Over && len(goal.Args) > 2:
		r.term(n, Feeds, goal.Args[:2]...)
		r.term(n, Decides, goal.Args[2:]...)
	case goal.Name == ldl.Fault:
		for _, in := range r.at.inputs {
			r.link(n, Feeds, in.columns...)
		}
	case goal.Name == ldl.Unnest:
		r.term(r.rows, Decides, goal.Args...)
		fallthrough
	default:
		r.term(n, Feeds, goal.Args...)
	}
	names := make([]string, len(goal.Results))
	for i, result := range goal.Results {
		names[i] = r.text(result)()
	}
	if goal.Name != ldl.SQL {
		r.annotate(n, computes, strings.Join(names, ", "), r.text(ldl.Call(goal.Name, goal.Args...)))
	}
	r.bind(goal.Results, slices.Repeat([]int32{n}, len(names)), names, met, false)
}

// write leads terms into a head, or into a store that is inserted into. Beside a bag, the other terms group.
func (r *ruleSketch) write(to *port, args []ldl.Term) {
	r.link(to.rows, Decides, r.rows)
	for i, arg := range args[:min(len(args), len(to.columns))] {
		n := r.add(copies)
		r.term(n, copies, arg)
		if compound, ok := arg.(*ldl.Compound); ok && compound.Form == ldl.Function {
			r.annotate(n, computes, to.schema[i].Name, r.text(arg))
		}
		if r.link(to.columns[i], copies, n); !ldl.IsBag(arg) && slices.ContainsFunc(args, ldl.IsBag) {
			r.link(to.rows, Decides, r.annotate(r.add(Decides, n), grouping, "", textf("group by %s", r.text(arg))))
		}
	}
}

func (r *ruleSketch) term(to int32, how How, terms ...ldl.Term) {
	for _, term := range terms {
		switch term := term.(type) {
		case ldl.Var:
			r.link(to, how, r.vars[term])
		case *ldl.Compound:
			for i, arg := range term.Args {
				if strings.EqualFold(term.Name, "case") && i%2 == 0 && i+1 < len(term.Args) {
					r.term(to, max(how, Decides), arg)
				} else {
					r.term(to, max(how, Feeds), arg)
				}
			}
		}
	}
}

func (r *ruleSketch) text(term ldl.Term) lazy {
	return func() string { return termText(term, r.rule.Vars, false) }
}

// termText writes a term with its variables as the file spells them.
func termText(term ldl.Term, vars []string, inner bool) string {
	compound, ok := term.(*ldl.Compound)
	if !ok {
		if v, ok := term.(ldl.Var); ok {
			return vars[v]
		}
		return term.(ldl.Constant).String()
	}
	args := make([]string, len(compound.Args))
	for i, arg := range compound.Args {
		args[i] = termText(arg, vars, compound.IsInfix())
	}
	switch list := strings.Join(args, ", "); {
	case compound.Form == ldl.Bag:
		return "<" + list + ">"
	case compound.Form == ldl.List:
		return "[" + list + "]"
	case compound.Form == ldl.Ordered:
		return list + " " + compound.Name
	case compound.IsInfix() && inner:
		return "(" + strings.Join(args, " "+compound.Name+" ") + ")"
	case compound.IsInfix():
		return strings.Join(args, " "+compound.Name+" ")
	default:
		return compound.Name + "(" + list + ")"
	}
}
