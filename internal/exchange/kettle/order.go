package kettle

import (
	"slices"
	"strconv"
)

// A hop keeps its rows in order and an arrow does not. So where a later step depends on the order, the rows are numbered
// at their source and sorted by that number, which then travels on as a hidden sort key.

// needsOrder reports whether the order of the step's rows counts for it or for a step after it.
func (s *step) needsOrder() bool {
	seen := map[*step]bool{s: true}
	for queue := []*step{s}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.wantsOrder || at != s && at.how.ordered || at.dealsRows() {
			return true
		}
		for _, to := range at.next {
			if !seen[to] {
				seen[to], queue = true, append(queue, to)
			}
		}
	}
	return false
}

// dealsRows leaves out the steps that choose a hop for each row, and the error hop.
func (s *step) dealsRows() bool {
	if !s.distributes() || s.kind == "SwitchCase" || s.node.Peek("send_true_to") != "" {
		return false
	}
	_, diverts := s.errorHop()
	return !diverts || len(s.next) > 2
}

// orderBy sorts the rows if a later step cares.
func (s *step) orderBy(rows stream, keys ...string) stream {
	if len(keys) == 0 || !s.needsOrder() {
		return rows
	}
	return s.task("sort", rows, set("order", keys))
}

// read gives the rows of a store, in their order if that counts.
func (s *step) read(store string) stream {
	if !s.needsOrder() {
		return s.task("input", stream{}, set("store", store))
	}
	const position = "_position"
	return s.drop(s.orderBy(s.task("input", stream{}, set("store", store), set("line", position)), position), position)
}

// numbered adds a column with each row's place in the order of arrival, from 1.
func (s *step) numbered(in stream) (stream, string) {
	position := s.spare(in, "position")
	if in.ordered {
		return s.task("sequence", in, set("column", position)), position
	}
	s.differs("its rows come in no certain order, so they are taken in the order of their values")
	order := in.allNames()
	if len(order) == 0 {
		order = []string{s.column(in, "unknown").name}
	}
	return s.task("sequence", in, set("column", position), set("order", order)), position
}

// concat gives the rows of each stream in turn.
func (s *step) concat(streams ...stream) stream {
	if len(streams) < 2 || !s.how.ordered && !s.needsOrder() || slices.ContainsFunc(streams, func(in stream) bool { return !in.ordered }) {
		return s.union(streams...)
	}
	const part, position = "_part", "_position_in_part"
	var parts []stream
	for i, in := range streams {
		numbered := s.task("sequence", in, set("column", position))
		parts = append(parts, s.derive(numbered, pairs{{part, strconv.Itoa(i + 1)}}))
	}
	return s.drop(s.task("sort", s.union(parts...), set("order", []string{part, position})), part, position)
}
