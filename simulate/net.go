package simulate

import (
	"millrace/internal/plan"
	"millrace/simulate/internal/page"
)

// Page is the net of one process. Places and transitions are known by their positions.
type Page struct {
	Process, Name string
	Places        []Place
	Transitions   []Transition
}

// Place holds a multiset of rows.
type Place struct {
	Name  string
	Task  string // the task that has these rows
	Store string // the store that they are for, or else the one that they were read from, if any
	// FromTask and FromPort are the exit that they came by, if any.
	FromTask, FromPort string
	// Table is set when its rows are looked up and stay, and Pending when they are to be written.
	Table, Pending bool
}

// Transition is one way in which a task moves rows. One that Gives to no place discards them.
type Transition struct {
	Task, Name string
	Case       string // the exit that it stands for, unless that is the main one; or what else it does
	Guard      string
	Once       bool // it takes all its rows in one firing, when those upstream have drained

	Takes, Reads, Gives []int
}

// Pages returns the net: a page for each process, in the order in which they run.
func (s *Session) Pages() []Page {
	pages := make([]Page, len(s.pages))
	for i, p := range s.pages {
		pages[i] = Page{Process: p.Process.ID, Name: p.Process.Name()}
		for _, place := range p.Places {
			pages[i].Places = append(pages[i].Places, placeOf(place))
		}
		for _, t := range p.Transitions {
			pages[i].Transitions = append(pages[i].Transitions, Transition{
				Task: t.Task.ID, Name: t.Task.Name(), Case: caseOf(t), Guard: t.Guard, Once: t.Once(),
				Takes: positions(t.Takes), Reads: positions(t.Reads), Gives: positions(t.Gives),
			})
		}
	}
	return pages
}

func placeOf(p *page.Place) Place {
	place := Place{Task: p.Task.ID, Table: p.Role == page.Table, Pending: p.Role == page.Pending}
	if p.From != nil {
		place.FromTask, place.FromPort = p.From.Task.ID, p.From.Port
	}
	switch {
	case p.Target != nil:
		place.Name, place.Store = p.Target.Name(), p.Target.ID
	case p.Source != nil:
		place.Name, place.Store = p.Source.Name(), p.Source.ID
	case place.Table:
		place.Name = "Table of " + p.Task.Name()
	default:
		place.Name = "Before " + p.Task.Name()
	}
	return place
}

func caseOf(t *page.Transition) string {
	switch {
	case t.Sort == page.Gathers:
		return "reference"
	case t.Sort == page.Discards:
		return "dropped"
	case t.Port == plan.Main:
		return ""
	}
	return t.Port
}

func positions(places []*page.Place) []int {
	found := make([]int, len(places))
	for i, place := range places {
		found[i] = int(place.ID)
	}
	return found
}
