package lineage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/words"
)

// Trace is where a column comes from.
type Trace struct {
	Place
	// Sources are the columns that feed it, decide it, or may do either. One that does both is there twice.
	Sources []Source
	// Minor are the other columns that break ties or can abort the load on its way.
	Minor []Source
	// RowsFrom are the stores whose rows count, whatever they hold.
	RowsFrom []Place
	Steps    []Step // in the order of the flow
	Gaps     []Gap
}

// Source is a store's column as it was before the run.
type Source struct {
	Place
	How How
}

// Step is an expression, a condition, a match or a grouping on the way. Column is what it computes, if anything.
type Step struct {
	Place
	How  How
	Text string
}

// Gap is a task or a query that cannot be seen into.
type Gap struct {
	Place
	Reason string
}

// Trace follows ID.COLUMN back to the source stores.
func (g *Graph) Trace(address string) (*Trace, error) {
	at, err := g.find(address)
	if err != nil {
		return nil, err
	}
	if at.column == "" {
		return nil, fmt.Errorf("name a column, as %s.COLUMN. %s", at.Owner, words.Suggest("", g.Columns(at.Owner)))
	}
	reached := g.reach(g.before, []step{{at.last().nodeOf(at.column), copies}, {at.last().rows, Decides}})
	t := &Trace{Place: at.with(at.column)}
	for _, s := range g.sources {
		// That a target keeps what it held says nothing of where that came from.
		isHeld := s.owner == at.owner && len(at.ports) > 1 && (s.column == "" || s.column == at.column)
		w := reached[s.node]
		if isHeld && s.column == "" {
			continue
		} else if isHeld {
			w = g.throughTasks(s.node, reached)
		}
		for _, how := range w.list() {
			switch found := (Source{s.owner.with(s.column), how}); {
			case s.column == "" && how <= Unknown && !slices.Contains(t.RowsFrom, found.Place):
				t.RowsFrom = append(t.RowsFrom, found.Place)
			case s.column == "":
			case how <= Unknown:
				t.Sources = append(t.Sources, found)
			default:
				t.Minor = append(t.Minor, found)
			}
		}
	}
	slices.SortStableFunc(t.Sources, func(a, b Source) int { return cmp.Compare(a.How, b.How) })
	t.Steps, t.Gaps = g.notesOn(reached)
	return t, nil
}

// throughTasks gives the ways in which a store's node is reached through the tasks that read it.
func (g *Graph) throughTasks(n int32, reached []ways) (w ways) {
	for _, packed := range g.after.Of(n) {
		next := packed >> howBits
		for how := copies; how <= Checks; how++ {
			if reached[next].has(how) && !g.owners[g.nodes[next].owner].IsStore {
				w |= 1 << max(how, How(packed&(1<<howBits-1)))
			}
		}
	}
	return w
}

func (g *Graph) notesOn(reached []ways) (steps []Step, gaps []Gap) {
	seen := map[Step]bool{}
	for i, n := range g.nodes {
		if n.note == none || reached[i] == 0 {
			continue
		}
		note, how := g.notes[n.note], reached[i].list()[0]
		if how > Unknown || note.text == nil {
			continue
		}
		s := Step{g.owners[n.owner].with(note.column), how, note.text()}
		if note.role == gap {
			s.How = Unknown
		}
		switch {
		case seen[s]:
		case note.role == gap:
			gaps = append(gaps, Gap{s.Place, s.Text})
		default:
			steps = append(steps, s)
		}
		seen[s] = true
	}
	return steps, gaps
}

// Summary says in a sentence what was found.
func (t *Trace) Summary() string {
	var counts [Unknown + 1]int
	for _, s := range t.Sources {
		counts[s.How]++
	}
	parts := []string{"No source column feeds its value"}
	switch {
	case counts[Feeds] > 0:
		parts[0] = "Fed by " + words.Count(counts[Feeds], "source column")
	case len(t.Gaps) > 0:
		parts[0] = "No source column is known to feed it"
	}
	if counts[Decides] > 0 {
		parts = append(parts, "decided by "+words.Count(counts[Decides], "source column"))
	}
	if len(t.Gaps) > 0 {
		parts = append(parts, "part of the way is unknown")
	}
	return strings.Join(parts, "; ") + "."
}

// Formula is the step as one line.
func (s Step) Formula() string {
	if s.Column == "" {
		return s.Text
	}
	return s.Column + " = " + s.Text
}
