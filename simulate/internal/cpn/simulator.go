package cpn

import (
	"context"
	"math/rand/v2"
	"slices"
)

// Firing is a transition, by its position in the net, with one of its bindings.
type Firing struct {
	Transition int
	*Binding
}

// Edit stands in a Firing for the transition, when the tokens were changed by hand.
const Edit = -1

// Simulator fires a net forwards and backwards. After each move, Refresh looks again at only what the move touched.
type Simulator struct {
	marking  Marking
	offers   []offer
	watchers []watchers // by place
	trace    []Firing
	source   rand.PCG
}

// offer is the enabled bindings of one transition.
type offer struct {
	*Transition
	fired int
	stale bool // everything must be worked out again

	listed []*Binding // from a Rule

	tokens  tokenSet // from a TokenRule: the tokens that have a binding
	ranked  tokenSet // the same, by their arrival
	bound   []*Binding
	arrived []Token // still to be shown to the rule
}

type watchers struct {
	byToken, whole, inhibited []*offer
	arrivals                  arrivals // kept only if some are byToken
}

// NewSimulator starts at the net's initial marking.
func NewSimulator(net *Net) *Simulator {
	s := &Simulator{
		marking: Marking{make([]bag, net.Places)},
		offers:  make([]offer, len(net.Transitions)), watchers: make([]watchers, net.Places),
	}
	for i := range net.Transitions {
		t, o := &net.Transitions[i], &s.offers[i]
		*o = offer{Transition: t, stale: true}
		whole := slices.Concat(t.TakesAll, t.Reads)
		if t.Each != nil {
			s.watchers[t.Consumes[0]].byToken = append(s.watchers[t.Consumes[0]].byToken, o)
		} else {
			whole = append(whole, t.Consumes...)
		}
		for _, place := range whole {
			s.watchers[place].whole = append(s.watchers[place].whole, o)
		}
		for _, place := range t.Inhibits {
			s.watchers[place].inhibited = append(s.watchers[place].inhibited, o)
		}
	}
	s.move(net.Initial, 1)
	return s
}

// Marking returns the marking, which changes with each move.
func (s *Simulator) Marking() *Marking { return &s.marking }

// Trace returns the firings that led here.
func (s *Simulator) Trace() []Firing { return s.trace }

// Fired counts the firings of a transition in the trace.
func (s *Simulator) Fired(transition int) int { return s.offers[transition].fired }

// Enabled counts the bindings of a transition, as of the last Refresh.
func (s *Simulator) Enabled(transition int) int {
	o := &s.offers[transition]
	return len(o.listed) + o.tokens.size
}

// Dead reports whether nothing is enabled.
func (s *Simulator) Dead() bool {
	for i := range s.offers {
		if s.Enabled(i) > 0 {
			return false
		}
	}
	return true
}

// Binding returns an enabled binding, by its number from 0.
func (s *Simulator) Binding(transition, n int) Firing {
	o := &s.offers[transition]
	if o.Each == nil {
		return Firing{transition, o.listed[n]}
	}
	return Firing{transition, o.bound[o.tokens.nth(n)]}
}

// BindingOf returns the enabled binding of a TokenRule's transition that takes a token, or nil.
func (s *Simulator) BindingOf(transition int, token Token) *Binding {
	if o := &s.offers[transition]; o.tokens.has(token) {
		return o.bound[token]
	}
	return nil
}

// Choose picks an enabled transition at random, and then one of its bindings. The marking must not be dead.
func (s *Simulator) Choose(seed uint64) Firing {
	s.source.Seed(seed, uint64(len(s.trace))*0x9e3779b97f4a7c15)
	below := func(n int) int { return int(s.source.Uint64() % uint64(n)) }
	chosen, candidates := 0, 0
	for i := range s.offers {
		if s.Enabled(i) == 0 {
			continue
		}
		if candidates++; below(candidates) == 0 {
			chosen = i
		}
	}
	o, n := &s.offers[chosen], below(s.Enabled(chosen))
	if o.Each == nil {
		return s.Binding(chosen, n)
	}
	return Firing{chosen, o.bound[s.watchers[o.Consumes[0]].arrivals.order[o.ranked.nth(n)].token]}
}

// Fire makes an enabled firing, or an edit.
func (s *Simulator) Fire(firing Firing) {
	s.trace = Push(s.trace, firing)
	s.move(firing.Takes, -1)
	s.move(firing.Gives, 1)
	if firing.Transition != Edit {
		s.offers[firing.Transition].fired++
	}
}

// Undo takes back the last firing of the trace.
func (s *Simulator) Undo() {
	firing := s.trace[len(s.trace)-1]
	s.move(firing.Gives, -1)
	s.move(firing.Takes, 1)
	if firing.Transition != Edit {
		s.offers[firing.Transition].fired--
	}
	s.trace = s.trace[:len(s.trace)-1]
	for _, lot := range firing.Gives {
		s.watchers[lot.Place].arrivals.forget(len(s.trace))
	}
}

func (s *Simulator) move(lots []Lot, sign int32) {
	for _, lot := range lots {
		wasEmpty, w := s.marking.Size(lot.Place) == 0, &s.watchers[lot.Place]
		count := s.marking.add(lot.Place, lot.Token, sign*lot.Count)
		for _, o := range w.byToken {
			if rank := w.arrivals.rank(lot.Token, len(s.trace)); count == 0 {
				o.tokens.set(lot.Token, false)
				o.ranked.set(rank, false)
			} else if count == sign*lot.Count && !o.stale {
				o.arrived = append(o.arrived, lot.Token)
			}
		}
		for _, o := range w.whole {
			o.withdraw()
		}
		if wasEmpty {
			for _, o := range w.inhibited {
				o.withdraw()
			}
		}
	}
}

func (o *offer) withdraw() {
	if !o.stale {
		o.stale, o.listed, o.tokens, o.ranked, o.arrived = true, nil, tokenSet{}, tokenSet{}, nil
	}
}

// Refresh works out what is enabled. After an error some bindings are missing until it is called again.
func (s *Simulator) Refresh(ctx context.Context) error {
	for i := range s.offers {
		o := &s.offers[i]
		if o.stale && o.Inhibited(&s.marking) {
			continue
		}
		if err := s.refresh(ctx, o); err != nil {
			return err
		}
	}
	return nil
}

func (s *Simulator) refresh(ctx context.Context, o *offer) (err error) {
	if o.Each == nil {
		if o.stale {
			o.listed, err = o.Rule(ctx, &s.marking)
			o.stale = err != nil
		}
		return err
	}
	present := &s.marking.bags[o.Consumes[0]].distinct
	if o.stale {
		o.stale, o.arrived = false, slices.Collect(present.all())
	}
	for n, token := range o.arrived {
		if !present.has(token) {
			continue
		}
		binding, err := o.Each(ctx, &s.marking, token)
		if err == nil && n%1024 == 1023 {
			err = ctx.Err()
		}
		if err != nil {
			o.arrived = o.arrived[n:]
			return err
		}
		if binding != nil {
			o.bound = Reach(o.bound, int(token))
			o.bound[token] = binding
			o.tokens.set(token, true)
			o.ranked.set(s.watchers[o.Consumes[0]].arrivals.rank(token, len(s.trace)), true)
		}
	}
	o.arrived = o.arrived[:0]
	return nil
}
