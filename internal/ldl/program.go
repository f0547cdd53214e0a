// Package ldl holds LDL++ programs as trees, reads and prints them and checks that they are safe.
// docs/measures.md gives the meaning of each construct.
package ldl

import "slices"

// Program is the rules of a scenario, with the modules and schemata that they speak of.
type Program struct {
	Name      string
	Modules   []*Module
	Processes []Process
	Rules     []*Rule
}

// Process names a group of rules that run as one transaction.
type Process struct{ ID, Label string }

// Module is a store or an activity.
type Module struct {
	ID, Label string
	Process   string    // of an activity
	Schemas   []*Schema // a store has exactly one
}

// Role is what a schema is to its module.
type Role uint8

// The roles.
const (
	Stored Role = iota
	Input
	Intermediate
	Output
)

// Schema is a predicate and the names of its arguments.
type Schema struct {
	Module  *Module
	Name    string // within the module, such as a_in1; empty for a store
	Role    Role
	Columns []string
	Types   []string // of a store's columns, when they are known
}

// Rule gives one row of its head for each way in which its body holds.
type Rule struct {
	Label string
	Head  *Atom
	Body  []Goal
	// Vars holds a name for each Var. They are only wishes: the printer makes them legal and distinct.
	Vars []string

	Place                // where it starts, if it was read from a file
	Process, Task string // where it comes from, if from a drawing
	Note          string // a comment, printed once above the rules that share it
}

// IsStore reports whether the module is a store.
func (m *Module) IsStore() bool { return len(m.Schemas) == 1 && m.Schemas[0].Role == Stored }

// Add gives the module another schema.
func (m *Module) Add(name string, role Role, columns []string) *Schema {
	schema := &Schema{Module: m, Name: name, Role: role, Columns: columns}
	m.Schemas = append(m.Schemas, schema)
	return schema
}

// ID is the schema's full name, unquoted.
func (s *Schema) ID() string {
	if s.Name == "" {
		return s.Module.ID
	}
	return s.Module.ID + "." + s.Name
}

// IsLink reports whether the rule is an inter-activity one, which only carries rows between modules.
func (r *Rule) IsLink() bool { return r.Head.Schema.Role == Stored || r.Head.Schema.Role == Input }

// Only returns the part of the program that one process runs, with the stores that it touches.
func (p *Program) Only(process string) *Program {
	part, touched := &Program{Name: p.Name}, map[*Module]bool{}
	for _, rule := range p.Rules {
		if rule.Process == process {
			part.Rules = append(part.Rules, rule)
			touched[rule.Head.Schema.Module] = true
			EachAtom(rule.Body, func(atom *Atom) { touched[atom.Schema.Module] = true })
		}
	}
	part.Modules = slices.DeleteFunc(slices.Clone(p.Modules), func(m *Module) bool { return !touched[m] && m.Process != process })
	part.Processes = slices.DeleteFunc(slices.Clone(p.Processes), func(other Process) bool { return other.ID != process })
	return part
}
