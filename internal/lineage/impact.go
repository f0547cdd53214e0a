package lineage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/words"
)

// ChangeKind is a sort of change.
type ChangeKind uint8

// The sorts of change.
const (
	Drop        ChangeKind = iota // a column, a store or a task
	Add                           // a column
	Retype                        // a column
	Recondition                   // the condition of a task, or which rows a store holds
	Regroup                       // the grouping of a task or a store; with a column, that one leaves it or joins it
)

// Change is one that is only thought of.
type Change struct {
	Kind ChangeKind
	Of   string    // ID or ID.COLUMN
	Type expr.Type // for Retype, and for Add, where it is text if not given
}

// Impact is what a change would do.
type Impact struct {
	// Affected has the direct effects first, and each sort in the order of the flow.
	Affected []Effect
	// Minor are the stored columns in which the change could only break ties another way, or abort the load.
	Minor []Effect
}

// Effect is a task, a store or a stored column that a change reaches.
type Effect struct {
	Place
	How How
	// AlsoDecides is set when the change both feeds it and decides it.
	AlsoDecides bool
	Direct      bool // it must be edited
	IsBeside    bool // it is a step, a factor, a concept, a role, an ETLet or an evaluator
	Why         string
}

// inquiry is an impact while it is worked out.
type inquiry struct {
	*Graph
	subject *owner
	reached []ways
	direct  map[string]string // by id: why it must be edited
}

// Impact says what a change would do, and changes nothing. Add and Retype compile a copy of the design.
func (g *Graph) Impact(ctx context.Context, change Change) (*Impact, error) {
	if change.Kind == Add || change.Kind == Retype {
		return g.try(ctx, change)
	}
	q := &inquiry{Graph: g, direct: map[string]string{}}
	at, err := g.find(change.Of)
	if err != nil && change.Kind == Regroup { // a column that joins the grouping does not leave the task yet
		at, err = g.findIncoming(change.Of, err)
	}
	if q.subject = at.owner; err != nil {
		return nil, err
	}
	switch {
	case change.Kind == Recondition:
		err = q.alter(at, condition)
	case change.Kind == Regroup:
		err = q.alter(at, grouping)
	case at.column != "":
		q.dropColumn(at, nil)
	case at.IsStore:
		q.dropStore()
		q.editMentions()
	default:
		q.dropTask()
		q.editMentions()
	}
	if err != nil {
		return nil, err
	}
	return q.report(at.column), nil
}

func (g *Graph) findIncoming(address string, otherwise error) (spot, error) {
	o, column, _ := g.split(address)
	if o == nil || !slices.ContainsFunc(o.inputs, func(in input) bool { return in.nodeOf(column) != none }) {
		return spot{}, otherwise
	}
	return spot{owner: o, ports: o.ports}, nil
}

func (q *inquiry) mustEdit(o *owner, why string) {
	q.direct[o.Owner] = cmp.Or(q.direct[o.Owner], why)
}

// writersOf lists the tasks that fill a column of a store, or with no column all that write it.
func writersOf(store *owner, column string) []*owner {
	var writers []*owner
	for _, in := range store.inputs {
		if !in.owner.IsStore && store.store != nil && (column == "" || in.nodeOf(column) != none) {
			writers = append(writers, in.owner)
		}
	}
	return writers
}

func (s spot) seeds() []step {
	var seeds []step
	for _, p := range s.ports {
		if n := p.nodeOf(s.column); n != none {
			seeds = append(seeds, step{n, copies})
		}
	}
	return seeds
}

// alter changes the conditions or the groupings of a task. Those of a store are its query's, or its writers'.
func (q *inquiry) alter(at spot, what role) error {
	noun := map[role]string{condition: "condition", grouping: "grouping"}[what]
	if what == condition && at.column != "" {
		return fmt.Errorf("a condition belongs to a task or a store, so name %s alone", at.Owner)
	}
	seeds := q.nodesWith(at.owner, what)
	if at.IsStore {
		for _, p := range at.ports {
			seeds = append(seeds, step{p.rows, Decides})
		}
		for _, writer := range writersOf(at.owner, "") {
			q.mustEdit(writer, "writes "+at.Label+", so the new "+noun+" goes before it")
		}
	}
	if len(seeds) == 0 {
		return fmt.Errorf("%s has no %s", at.Owner, noun)
	}
	if !at.IsStore || at.store != nil && at.store.Query != "" {
		q.mustEdit(at.owner, "holds the "+noun)
	}
	if at.column != "" && (at.task == nil || !q.keepsRows(at.owner)) {
		q.dropColumn(at, seeds)
	} else {
		q.reached = q.reach(q.after, seeds)
	}
	return nil
}

// keepsRows reports whether a task groups without folding, so that a column outlasts its place in the grouping.
func (g *Graph) keepsRows(o *owner) bool {
	return !slices.ContainsFunc(o.task.Ops(), func(op plan.Op) bool { _, folds := op.(*plan.Group); return folds })
}

func (g *Graph) nodesWith(o *owner, what role) []step {
	var found []step
	for i, n := range g.nodes {
		if n.owner == o.index && n.note != none && (g.notes[n.note].role == what || g.notes[n.note].role == gap) {
			found = append(found, step{int32(i), Decides})
		}
	}
	return found
}

// Offers reports whether a change of a condition or a grouping can be asked of a task or a store.
func (g *Graph) Offers(id string, kind ChangeKind) bool {
	o := g.byID[id]
	switch {
	case o == nil:
		return false
	case kind == Recondition:
		return o.IsStore || len(g.nodesWith(o, condition)) > 0
	case kind == Regroup:
		return o.IsStore && len(o.ports) > 1 || len(g.nodesWith(o, grouping)) > 0
	}
	return true
}

// Reason says what the way means for something that a change reaches.
func (h How) Reason() string {
	return map[How]string{
		Feeds: "its values come from it", Decides: "its rows depend on it", Unknown: "it may depend on it: part of the way is unknown",
		Ties: "ties may break another way", Checks: "a check on the way reads it",
	}[h]
}

func effectOf(place Place, w ways) Effect {
	if w == 0 {
		return Effect{Place: place, How: Named}
	}
	hows := w.list()
	e := Effect{Place: place, How: hows[0], AlsoDecides: hows[0] == Feeds && w.has(Decides), Why: hows[0].Reason()}
	if e.How == Feeds && !place.IsStore {
		e.Why = "carries it, or a value computed from it"
	}
	return e
}

// report lists what was reached. The changed column itself is left out.
func (q *inquiry) report(changed string) *Impact {
	byOwner := make([]ways, len(q.owners))
	for i, w := range q.reached {
		byOwner[q.nodes[i].owner] |= w
	}
	var direct, implicit, stored, minor []Effect
	for _, o := range q.owners {
		why, isDirect := q.direct[o.Owner]
		if !isDirect && len(o.ports) > 0 && !o.IsStore && byOwner[o.index] != 0 { // only what leaves a task counts
			byOwner[o.index] = q.leaving(o)
		}
		e := effectOf(o.Place, byOwner[o.index])
		if e.IsBeside = o.isBeside; o.isBeside && e.How == Decides {
			e.Why = "what it reads depends on it"
		}
		switch {
		case isDirect:
			e.Direct, e.Why = true, why
			direct = append(direct, e)
		case e.How > Unknown || o == q.subject:
		case o.IsStore:
			stored = append(stored, e)
		default:
			implicit = append(implicit, e)
		}
		if !o.IsStore || byOwner[o.index] == 0 {
			continue
		}
		for _, e := range q.columnEffects(o) {
			switch {
			case o == q.subject && strings.EqualFold(e.Column, changed):
			case e.How <= Unknown:
				stored = append(stored, e)
			default:
				minor = append(minor, e)
			}
		}
	}
	return &Impact{slices.Concat(direct, implicit, stored), minor}
}

func (q *inquiry) leaving(task *owner) (w ways) {
	for _, p := range task.ports {
		w |= q.reached[p.rows]
		for _, n := range p.columns {
			w |= q.reached[n]
		}
	}
	return w
}

func (q *inquiry) columnEffects(store *owner) []Effect {
	var effects []Effect
	for _, i := range store.ports[0].schema.Visible() {
		var w ways
		for _, p := range store.ports {
			w |= q.reached[p.columns[i]] | q.reached[p.rows].deciding()
		}
		if w != 0 {
			effects = append(effects, effectOf(store.with(store.ports[0].schema[i].Name), w))
		}
	}
	return effects
}

// Summary says in a sentence how far the change reaches.
func (i *Impact) Summary() string {
	var tasks, stores, columns, unknown, passed, others, evaluators int
	for _, e := range i.Affected {
		switch {
		case e.IsBeside && e.Direct && strings.HasPrefix(e.Owner, plan.EventsPrefix):
			evaluators++
		case e.IsBeside && e.Direct:
			others++
		case e.IsBeside:
		case e.Direct && e.IsStore:
			stores++
		case e.Direct:
			tasks++
		case e.Column != "" && e.How == Unknown:
			unknown++
		case e.Column != "":
			columns++
		case !e.IsStore:
			passed++
		}
	}
	var edited []string
	if tasks > 0 {
		edited = append(edited, words.Count(tasks, "task"))
	}
	if stores > 0 {
		edited = append(edited, words.Count(stores, "store"))
	}
	if evaluators > 0 {
		edited = append(edited, words.Count(evaluators, "evaluator"))
	}
	if others > 0 {
		edited = append(edited, words.Count(others, "mention")+" in steps, goals or roles")
	}
	text := cmp.Or(words.List(edited, "and"), "Nothing") + " must be edited"
	if edited == nil {
		text = "Nothing needs editing"
	}
	switch {
	case columns > 0 && unknown > 0:
		text += "; it reaches " + words.Count(columns, "stored column") + ", and perhaps " + words.Number(int64(unknown)) + " more"
	case columns > 0:
		text += "; it reaches " + words.Count(columns, "stored column")
	case unknown > 0:
		text += "; it may reach " + words.Count(unknown, "stored column")
	case len(i.Minor) > 0:
		text += "; it can only break ties or fail a check"
	case passed > 0:
		text += "; it passes through " + words.Count(passed, "task") + " and reaches no store"
	default:
		text += "; it reaches no other stored column"
	}
	return text + "."
}
