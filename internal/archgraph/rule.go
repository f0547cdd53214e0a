package archgraph

import (
	"fmt"
	"slices"
	"strconv"

	"millrace/internal/ldl"
)

// ruleBuilder adds the nodes and edges of one rule.
type ruleBuilder struct {
	*builder
	rule   *ldl.Rule
	module int32
	node   int32
	read   []int32          // the schemata met so far
	calls  map[string]int32 // results, by function and arguments, so that a repeated call is one node
}

// scope is what the variables stand for in a body, or in a negation inside it.
type scope struct {
	bound   []bool
	source  []int32 // the node that gives each variable its value
	negated bool
}

func (s scope) nested(negate bool) scope {
	return scope{slices.Clone(s.bound), slices.Clone(s.source), s.negated != negate}
}

func (s scope) tags() Tags {
	if s.negated {
		return Negates
	}
	return 0
}

// self returns the rule's own node. An inter-activity rule has none unless it has parts.
func (r *ruleBuilder) self() int32 {
	if r.node == None {
		r.node = r.addPart(r.modules[r.module].program, Node{Label: r.rule.Label, Kind: Rule, Role: ldl.Intermediate}, 0)
	}
	return r.node
}

func (r *ruleBuilder) add(node Node, tags Tags) int32 {
	node.Role = ldl.Intermediate
	return r.addPart(r.self(), node, tags)
}

func (r *ruleBuilder) addGoals(goals []ldl.Goal, s scope) {
	for _, goal := range ldl.Schedule(goals, s.bound) {
		switch goal := goal.(type) {
		case *ldl.Atom:
			if goal.Effect == ldl.Reads {
				r.bind(goal.Args, r.occurrence(goal.Schema, s)+1, s)
			} else {
				r.addEffect(goal, s)
			}
		case *ldl.Assignment:
			if goal.From != ldl.Null {
				s.source[goal.To] = r.value(goal.From, s)
			}
		case *ldl.Compare:
			r.regulate(r.value(goal.Left, s), Node{Label: string(goal.Op)}, None, s, goal.Right)
		case *ldl.Builtin:
			r.bind(goal.Results, r.addFunction(Node{Label: goal.Name, Negated: s.negated}, goal.Args, len(goal.Results), s), s)
		case *ldl.Not:
			r.addGoals(goal.Goals, s.nested(true))
		case *ldl.Either:
			for _, branch := range goal.Branches {
				r.addGoals(branch, s.nested(false))
			}
		}
	}
}

// occurrence returns the node for a schema in the body. A second occurrence gets a copy, tied to the first by an alias.
func (r *ruleBuilder) occurrence(schema *ldl.Schema, s scope) int32 {
	node := r.schemas[schema]
	if r.rule.IsLink() {
		return node
	}
	if r.Nodes[node].Module != r.module {
		node = r.inputFor(r.module, schema)
	}
	if slices.Contains(r.read, node) {
		first := node
		node = r.addSchema(r.modules[r.module].root, r.Nodes[first].Label, ldl.Intermediate, schema.Columns)
		r.link(first, node, Alias, 0)
	}
	r.read = append(r.read, node)
	r.link(r.self(), node, PartOf, s.tags())
	return node
}

// bind makes a run of attributes the sources of new variables. Any other term is a condition on its attribute.
func (r *ruleBuilder) bind(args []ldl.Term, first int32, s scope) {
	for i, arg := range args {
		if v, ok := arg.(ldl.Var); ok && s.source[v] == None {
			s.source[v] = first + int32(i)
		} else {
			r.regulate(r.value(arg, s), Node{Label: string(ldl.Equal)}, first+int32(i), s)
		}
	}
}

// regulate adds a condition between a node on the left and, on the right, a node or some terms.
func (r *ruleBuilder) regulate(left int32, condition Node, right int32, s scope, terms ...ldl.Term) {
	rights := r.values([]int32{right}, terms, s)
	condition.Kind, condition.Negated = Condition, s.negated
	node := r.add(condition, s.tags())
	r.link(left, node, Regulator, 0)
	for _, right := range rights {
		r.link(node, right, Regulator, 0)
	}
}

// addEffect leads each value that is inserted or deleted from the rule's head to the store.
func (r *ruleBuilder) addEffect(atom *ldl.Atom, s scope) {
	tags, head := Inserts, r.schemas[r.rule.Head.Schema]
	if atom.Effect == ldl.Deletes {
		tags = Deletes
	}
	for i, arg := range atom.Args {
		target := r.schemas[atom.Schema] + 1 + int32(i)
		if at := slices.Index(r.rule.Head.Args, arg); at >= 0 {
			r.link(head+1+int32(at), target, Provider, tags)
		} else if arg != ldl.Null {
			r.link(r.value(arg, s), target, Provider, tags)
		}
	}
}

// value returns the node that holds a term's value, or None for a variable that has none.
func (r *ruleBuilder) value(term ldl.Term, s scope) int32 {
	switch term := term.(type) {
	case ldl.Var:
		return s.source[term]
	case ldl.Constant:
		return r.add(Node{Label: term.String(), Kind: Constant}, 0)
	case *ldl.Compound:
		key := string(appendKey(nil, term, s))
		if _, ok := r.calls[key]; !ok {
			r.calls[key] = r.addFunction(Node{Label: term.Name, Infix: term.IsInfix()}, term.Args, 1, s)
		}
		return r.calls[key]
	}
	return None
}

func appendKey(key []byte, term ldl.Term, s scope) []byte {
	switch term := term.(type) {
	case ldl.Var:
		return strconv.AppendInt(append(key, '#'), int64(s.source[term]), 10)
	case *ldl.Compound:
		key = append(append(key, term.Name...), '(')
		for _, arg := range term.Args {
			key = append(appendKey(key, arg, s), ',')
		}
		return append(key, ')')
	}
	return fmt.Append(key, term)
}

// values appends the nodes of some terms, taking lists and sort keys apart.
func (r *ruleBuilder) values(nodes []int32, terms []ldl.Term, s scope) []int32 {
	for _, term := range terms {
		if list, ok := term.(*ldl.Compound); ok && list.Form != ldl.Function {
			nodes = r.values(nodes, list.Args, s)
		} else {
			nodes = append(nodes, r.value(term, s))
		}
	}
	return nodes
}

// addFunction adds a function with a parameter for each argument and each result, and returns the first result.
func (r *ruleBuilder) addFunction(function Node, args []ldl.Term, results int, s scope) int32 {
	sources := make([][]int32, len(args))
	for i := range args {
		sources[i] = r.values(nil, args[i:i+1], s)
	}
	function.Kind = Function
	var tags Tags
	if function.Negated {
		tags = Negates
	}
	node := r.add(function, tags)
	for i, arg := range args {
		parameter := r.addPart(node, Node{Label: "arg" + strconv.Itoa(i+1), Kind: Attribute, Role: ldl.Intermediate}, 0)
		kind := Regulator
		if constant, ok := arg.(ldl.Constant); ok && constant.Kind == ldl.Symbol {
			kind = Provider
		}
		for _, source := range sources[i] {
			r.link(source, parameter, kind, 0)
		}
	}
	for range results {
		r.addPart(node, Node{Label: "result", Kind: Attribute, Role: ldl.Intermediate, Returns: true}, 0)
	}
	return node + 1 + int32(len(args))
}
