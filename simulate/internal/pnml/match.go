package pnml

import "slices"

// step is one level of the search for bindings. It gives values to variables in one of three ways.
type step struct {
	input  int // the input whose tokens are matched against probes, if there are any
	probes []probe
	loose  bool // part of a token is not looked at, so two tokens may give the same values

	variable *variable // otherwise this takes the value of equal, or failing that each colour in turn
	equal    *term

	conditions []*term // the parts of the guard that can be tested from here on
}

// probe looks at one component of a token, which either gives a variable its value or must equal the term.
type probe struct {
	*term
	stride int
	binds  bool
}

// planner orders a search so that tokens bind what they can, and the guard prunes as early as it can.
type planner struct {
	bound   []*variable
	waiting []*term
	steps   []step
}

// planSearch returns the steps, and the conditions that depend on no variable.
func planSearch(inputs []input, guard *term, variables []*variable) (steps []step, fixed []*term) {
	p := planner{}
	if guard != nil {
		p.waiting = slices.Clone(guard.conditions())
	}
	fixed = p.testable()
	for i, in := range inputs {
		if !in.inhibits {
			p.match(i, in.term)
		}
	}
	for len(p.bound) < len(variables) {
		next, found := p.equation()
		if !found {
			next.variable = variables[slices.IndexFunc(variables, func(v *variable) bool { return !slices.Contains(p.bound, v) })]
		}
		p.bound = append(p.bound, next.variable)
		p.add(next)
	}
	return p.steps, fixed
}

func (p *planner) knows(t *term) bool {
	return !slices.ContainsFunc(t.variables, func(v *variable) bool { return !slices.Contains(p.bound, v) })
}

func (p *planner) testable() (ready []*term) {
	p.waiting = slices.DeleteFunc(p.waiting, func(condition *term) bool {
		known := p.knows(condition)
		if known {
			ready = append(ready, condition)
		}
		return known
	})
	return ready
}

func (p *planner) add(s step) {
	s.conditions = p.testable()
	p.steps = append(p.steps, s)
}

// match adds a step for each token that an inscription is sure to ask for, if that binds a variable.
func (p *planner) match(input int, t *term) {
	for _, included := range t.includes {
		p.match(input, included)
	}
	if t.neverEmpty() {
		s, before := step{input: input}, len(p.bound)
		if p.probe(&s, t, 1); len(p.bound) > before {
			p.add(s)
		}
	}
}

func (t *term) neverEmpty() bool {
	switch {
	case t.value != nil:
		return true
	case len(t.variables) == 0:
		return len(t.evaluate(nil)) > 0
	case t.components != nil:
		return !slices.ContainsFunc(t.components, func(c *term) bool { return !c.neverEmpty() })
	}
	return slices.ContainsFunc(t.includes, (*term).neverEmpty)
}

func (p *planner) probe(s *step, t *term, stride int) {
	switch {
	case t.value != nil && p.knows(t):
		s.probes = append(s.probes, probe{t, stride, false})
	case t.variable != nil:
		s.probes, p.bound = append(s.probes, probe{t, stride, true}), append(p.bound, t.variable)
	case t.components != nil:
		for _, component := range slices.Backward(t.components) {
			p.probe(s, component, stride)
			stride *= component.sort.size
		}
	default:
		s.loose = true
	}
}

// equation finds a part of the guard that says what a variable must be.
func (p *planner) equation() (step, bool) {
	for _, condition := range p.waiting {
		for i, side := range condition.equates {
			if other := condition.equates[1-i]; side.variable != nil && side.shift == 0 && p.knows(other) {
				return step{variable: side.variable, equal: other}, true
			}
		}
	}
	return step{}, false
}

// fits matches a token against the probes. Tokens that give the same values have the same key.
func (s *step) fits(token int, a assignment) (key int, ok bool) {
	for _, p := range s.probes {
		size := p.sort.size
		digit := token / p.stride % size
		if p.binds {
			a[p.variable.number] = (digit - p.shift + size) % size
		} else if p.value(a) != digit {
			return 0, false
		}
		key += digit * p.stride
	}
	return key, true
}
