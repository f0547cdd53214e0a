package control

import "math"

// condition is a truth function of a level's choices, as a node of an ordered binary decision diagram (Bryant).
// Equal functions are the same node.
type condition int32

const (
	never condition = iota
	always
)

// mostCases bounds the memory of a level whose choices are too entangled.
const mostCases = 4_000_000

type decision struct {
	choice  int32
	no, yes condition
}

// logic holds the conditions of one level. Once it is exhausted its answers mean nothing.
type logic struct {
	nodes     []decision
	known     map[decision]condition
	cases     map[[3]condition]condition
	choices   int32
	exhausted bool
}

func newLogic() *logic {
	leaf := decision{choice: math.MaxInt32}
	return &logic{nodes: []decision{leaf, leaf}, known: map[decision]condition{}, cases: map[[3]condition]condition{}}
}

func (l *logic) newChoice() condition {
	l.choices++
	return l.node(decision{l.choices, never, always})
}

func (l *logic) node(d decision) condition {
	if d.no == d.yes {
		return d.no
	}
	found, ok := l.known[d]
	if !ok {
		found = condition(len(l.nodes))
		l.nodes, l.known[d] = append(l.nodes, d), found
	}
	return found
}

func (l *logic) and(a, b condition) condition { return l.either(a, b, never) }

func (l *logic) or(a, b condition) condition { return l.either(a, always, b) }

func (l *logic) without(a, b condition) condition { return l.either(b, never, a) }

// either is then where test holds, and otherwise elsewhere.
func (l *logic) either(test, then, otherwise condition) condition {
	switch {
	case test == always || then == otherwise:
		return then
	case test == never:
		return otherwise
	case then == always && otherwise == never:
		return test
	}
	key := [3]condition{test, then, otherwise}
	if found, ok := l.cases[key]; ok {
		return found
	}
	if l.exhausted = len(l.cases) >= mostCases; l.exhausted {
		return never
	}
	first := min(l.nodes[test].choice, l.nodes[then].choice, l.nodes[otherwise].choice)
	no, yes := key, key
	for i, c := range key {
		if d := l.nodes[c]; d.choice == first {
			no[i], yes[i] = d.no, d.yes
		}
	}
	found := l.node(decision{first, l.either(no[0], no[1], no[2]), l.either(yes[0], yes[1], yes[2])})
	l.cases[key] = found
	return found
}

// example returns a test of conditions under some choices that meet c. It makes as few as it can, early on.
func (l *logic) example(c condition) func(condition) bool {
	made := map[int32]bool{}
	for c > always {
		d := l.nodes[c]
		if c = d.no; c == never {
			c, made[d.choice] = d.yes, true
		}
	}
	return func(c condition) bool {
		for c > always {
			d := l.nodes[c]
			if c = d.no; made[d.choice] {
				c = d.yes
			}
		}
		return c == always
	}
}
