package lineage

import (
	"fmt"
	"slices"
	"strings"

	"millrace/internal/words"
)

// Place is a task or a store, or one of its columns.
type Place struct {
	Owner, Label string // the id, and the name shown
	Column       string
	IsStore      bool
}

// ID is the place as the commands name it: OWNER or OWNER.COLUMN.
func (p Place) ID() string {
	if p.Column == "" {
		return p.Owner
	}
	return p.Owner + "." + p.Column
}

// Name is the place as the window names it.
func (p Place) Name() string {
	if p.Column == "" {
		return p.Label
	}
	return p.Label + " · " + p.Column
}

func (o *owner) with(column string) Place {
	p := o.Place
	p.Column = column
	return p
}

// spot is a place as it was asked for, found.
type spot struct {
	*owner
	ports  []*port // those that are meant: a task's one exit, or all the states of a store
	column string  // may be empty
}

func (s spot) last() *port { return s.ports[len(s.ports)-1] }

// split finds the owner in ID, ID.COLUMN or ID.EXIT.COLUMN. A column's name, and a table's, may hold dots.
func (g *Graph) split(address string) (o *owner, rest string, err error) {
	if o := g.byID[address]; o != nil && !o.isBeside {
		return o, "", nil
	}
	for i := len(address) - 1; i > 0; i-- {
		if o := g.byID[address[:i]]; address[i] == '.' && o != nil && !o.isBeside {
			return o, address[i+1:], nil
		}
	}
	var ids []string
	for _, o := range g.owners {
		if !o.isBeside {
			ids = append(ids, o.Owner)
		}
	}
	id, _, _ := strings.Cut(address, ".")
	return nil, "", fmt.Errorf("there is no store or task %s. %s", id, words.Suggest(id, ids))
}

// find resolves an address, whose column must exist.
func (g *Graph) find(address string) (spot, error) {
	o, column, err := g.split(address)
	if err != nil || column == "" {
		return spot{owner: o, ports: portsOf(o)}, err
	}
	for _, exit := range []bool{false, true} {
		for _, p := range o.ports {
			name := column
			if prefix := p.name + "."; exit && len(name) > len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) {
				name = name[len(prefix):]
			}
			if at := p.schema.Index(name); at >= 0 && o.IsStore {
				return spot{o, o.ports, p.schema[at].Name}, nil
			} else if at >= 0 {
				return spot{o, []*port{p}, p.schema[at].Name}, nil
			}
		}
	}
	names := g.Columns(o.Owner)
	if len(names) == 0 {
		return spot{}, fmt.Errorf("the columns of %s are not known", o.Owner)
	}
	return spot{}, fmt.Errorf("%s has no column %s. %s", o.Owner, column, words.Suggest(column, names))
}

func portsOf(o *owner) []*port {
	if o == nil {
		return nil
	}
	return o.ports
}

// Columns lists the columns of a store, or those that leave a task.
func (g *Graph) Columns(id string) []string {
	var names []string
	for _, p := range portsOf(g.byID[id]) {
		for _, name := range p.schema.Names() {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// nodeOf returns the node of a column, or none.
func (p *port) nodeOf(column string) int32 {
	if at := p.schema.Index(column); at >= 0 {
		return p.columns[at]
	}
	return none
}

// Place returns the task or the store with this id.
func (g *Graph) Place(id string) (place Place, found bool) {
	if o := g.byID[id]; o != nil && !o.isBeside {
		return o.Place, true
	}
	return place, false
}
