package sqlgen

import (
	"slices"

	"millrace/internal/plan"
)

// endsStatement reports whether a node is the last step of a statement.
func (n *node) endsStatement() bool { return n.live && (n.stored || len(n.readers) == 0) }

// home returns the last step of the statement that evaluates a node.
func (n *node) home() *node {
	for !n.endsStatement() {
		n = n.readers[0]
	}
	return n
}

// schedule orders the statements, by their last steps. Rows that a filter sets aside can be read only when the
// filter's statement has ended. Where that is too late, as when both sides meet again, the filter ends a statement.
func (g *graph) schedule() []*node {
	for {
		s := scheduler{graph: g, done: map[*node]bool{}}
		if s.addAll() {
			return s.roots
		}
		s.awaited[len(s.awaited)-1].stored = true
	}
}

type scheduler struct {
	*graph
	roots   []*node
	done    map[*node]bool // false while its own needs are being added
	awaited []*node        // the streaming filters whose other sides are being waited for
}

func (s *scheduler) addAll() bool {
	var early, rest []*node
	for _, n := range s.order {
		if scan, ok := n.op.(*plan.Scan); ok && s.Sources[scan].Early {
			early = append(early, n)
		} else if n.endsStatement() {
			rest = append(rest, n)
		}
	}
	return !slices.ContainsFunc(append(early, rest...), func(n *node) bool { return !s.add(n) })
}

// add puts a statement after those that it needs, or returns false when they need it in turn.
func (s *scheduler) add(root *node) bool {
	if done, begun := s.done[root]; begun {
		return done
	}
	s.done[root] = false
	if root.result != nil && root.result.Lane != "" {
		for _, n := range s.results()[:slices.Index(s.results(), root)] {
			if n.result.Lane == root.result.Lane && !s.add(n) {
				return false
			}
		}
	}
	if !s.addNeeds(root) {
		return false
	}
	s.done[root], s.roots = true, append(s.roots, root)
	return true
}

func (s *scheduler) addNeeds(n *node) bool {
	switch {
	case n.aside && n.twin.endsStatement():
		return s.add(n.twin)
	case n.aside:
		s.awaited = append(s.awaited, n.twin)
		if !s.add(n.twin.home()) {
			return false
		}
		s.awaited = s.awaited[:len(s.awaited)-1]
		return true
	}
	for _, in := range n.inputs {
		if in.stored && !s.add(in) || !in.stored && !s.addNeeds(in) {
			return false
		}
	}
	return true
}
