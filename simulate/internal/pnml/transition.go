package pnml

import (
	"slices"

	"millrace/simulate/internal/cpn"
)

// arc is an arc as its transition sees it. Only an inhibitor that wants an empty place has no term.
type arc struct {
	Arc
	term *term
}

func (r *reader) addTransitions() error {
	arcs := make([][]arc, len(r.transitions))
	for _, e := range r.arcs {
		transition, a, err := r.arc(e)
		if err != nil {
			return err
		}
		arcs[transition] = append(arcs[transition], a)
	}
	for i, e := range r.transitions {
		if err := r.addTransition(e, arcs[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) arc(e *element) (transition int, a arc, err error) {
	place, err := r.end(e, "source")
	if err != nil {
		return 0, a, err
	}
	other, err := r.end(e, "target")
	if err != nil {
		return 0, a, err
	}
	if a.Kind, err = arcKind(e); err != nil {
		return 0, a, err
	}
	switch {
	case place.tag == other.tag:
		return 0, a, e.fault("this arc joins two %ss, %s and %s", place.tag, place.name(), other.name())
	case isPlace(place):
	case a.Kind == Inhibits:
		return 0, a, e.fault("an inhibitor arc must lead from a place to a transition")
	case a.Kind == Takes:
		a.Kind = Gives
		fallthrough
	default:
		place, other = other, place
	}
	a.Place = r.numbers[place]
	err = r.inscribe(e, &a)
	return r.numbers[other], a, err
}

func (r *reader) inscribe(e *element, a *arc) (err error) {
	of := r.sorts[a.Place]
	if a.term, err = r.multiset(e, "inscription", "hlinscription", of); err != nil {
		return err
	}
	if a.term == nil && a.Kind != Inhibits {
		if of.kind != dotKind {
			return e.fault("this arc has no inscription, and %s holds tokens of %s", r.Places[a.Place].Name, of)
		}
		a.term = plainTokens(1)
	}
	if a.term == nil {
		return nil
	}
	a.Inscription = a.term.text
	if !r.Coloured && len(a.term.variables) > 0 {
		return e.fault("this arc has a variable, but its place has no <type>")
	}
	// Some editors write a weight of 0 on an inhibitor arc.
	if a.Kind == Inhibits && of.kind == dotKind && len(a.term.variables) == 0 && countOf(a.term.evaluate(nil), 0) <= 1 {
		a.term, a.Inscription = nil, ""
	}
	return nil
}

func (r *reader) guard(e *element) (*term, error) {
	label := e.child("condition")
	if text := label.label(); label.child("structure").first() == nil && (text == "" || text == "true") {
		return nil, nil
	}
	guard, err := r.labelTerm(label, nil)
	if err != nil {
		return nil, err
	}
	return guard, expectValues(label, boolSort, guard)
}

func (r *reader) addTransition(e *element, arcs []arc) error {
	guard, err := r.guard(e)
	if err != nil {
		return err
	}
	t := Transition{Node: r.node(e)}
	if guard != nil && guard.text != "true" {
		t.Guard = "[" + guard.text + "]"
	}
	for _, a := range arcs {
		t.Arcs = append(t.Arcs, a.Arc)
	}
	made, inputs, outputs := wire(e, arcs)
	rule := newRule(t.Name, inputs, outputs, guard, len(r.scope.variables))
	if r.Coloured {
		made.Rule, r.rules = rule.bindings, append(r.rules, rule)
	} else if made.Rule, err = rule.plain(); err != nil {
		return e.fault("%s", err)
	}
	r.Transitions, r.Net.Transitions = append(r.Transitions, t), append(r.Net.Transitions, made)
	return nil
}

// wire declares a transition's places to the engine, and adds up the arcs that take from, or give to, one place.
func wire(e *element, arcs []arc) (made cpn.Transition, inputs []input, outputs []output) {
	include := func(places *[]cpn.Place, place cpn.Place) {
		if !slices.Contains(*places, place) {
			*places = append(*places, place)
		}
	}
	taken, given := map[cpn.Place][]*term{}, map[cpn.Place][]*term{}
	var tests []input
	for _, a := range arcs {
		switch place := cpn.Place(a.Place); {
		case a.term == nil:
			include(&made.Inhibits, place)
		case a.Kind == Takes:
			include(&made.Consumes, place)
			taken[place] = append(taken[place], a.term)
		case a.Kind == Gives:
			include(&made.Gives, place)
			given[place] = append(given[place], a.term)
		default:
			include(&made.Reads, place)
			tests = append(tests, input{place: place, term: a.term, inhibits: a.Kind == Inhibits})
		}
		if (a.Kind == Takes || a.Kind == Reads) && a.term.neverEmpty() {
			include(&made.Needs, cpn.Place(a.Place))
		}
	}
	for _, place := range made.Consumes {
		total, _ := add(e, taken[place]) // each has the place's sort
		inputs = append(inputs, input{place: place, term: total, takes: true})
	}
	for _, place := range made.Gives {
		total, _ := add(e, given[place])
		outputs = append(outputs, output{place, total})
	}
	return made, append(inputs, tests...), outputs
}
