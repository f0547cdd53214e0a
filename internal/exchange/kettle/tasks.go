package kettle

import (
	"fmt"
	"slices"

	"millrace/internal/exchange/build"
	"millrace/model"
)

// pairs is a map of texts that keeps its order.
type pairs [][2]string

// setting is one key of a task or a store.
type setting struct {
	key   string
	value any
}

func set(key string, value any) setting { return setting{key, value} }

func entriesOf(settings []setting) []model.Entry {
	var entries []model.Entry
	for _, one := range settings {
		entries = append(entries, one.entry())
	}
	return entries
}

func (one setting) entry() model.Entry {
	switch value := one.value.(type) {
	case string:
		return build.Text(one.key, value)
	case []string:
		return build.List(one.key, value...)
	case []setting:
		return build.Map(one.key, entriesOf(value)...)
	case model.Value:
		return build.Value(one.key, value)
	case pairs:
		var entries []model.Entry
		for _, pair := range value {
			entries = append(entries, build.Value(pair[0], model.Text(pair[1])))
		}
		return build.Map(one.key, entries...)
	case [][]any:
		rows := make([]model.Value, len(value))
		for r, row := range value {
			cells := make([]model.Value, len(row))
			for i, cell := range row {
				if cells[i] = model.NullValue(); cell != nil {
					cells[i] = model.Text(fmt.Sprint(cell))
				}
			}
			rows[r] = model.List(cells...)
		}
		return build.Value(one.key, model.List(rows...))
	}
	return build.Text(one.key, fmt.Sprint(one.value))
}

// store declares a store, and returns its id.
func (s *step) store(name string, settings ...setting) string {
	return s.built.Store(name, entriesOf(settings)...)
}

// orderKeepers are the kinds that hand on the sort keys of their input.
var orderKeepers = []string{"filter", "route", "derive", "convert", "select", "split", "sequence", "lookup", "join", "window", "distinct", "unpivot"}

// task adds a task. A fault that the compiler finds in it makes the step opaque.
func (s *step) task(kind string, from stream, settings ...setting) stream {
	if s.refused() {
		return from
	}
	if kind == "output" && s.idle {
		s.differs("all its hops are disabled, so it writes nothing")
		return from
	}
	flow := s.built.Task(kind, append([]model.Entry{build.From(from.flow)}, entriesOf(settings)...)...)
	if err := s.built.Err(); err != nil {
		s.refuse("%v", err)
		return from
	}
	others := slices.Clone(s.made)
	slices.Reverse(others)
	for _, before := range s.previous {
		others = append(others, before.main, before.targets[s])
	}
	out := s.streamOf(flow, from, others...)
	out.sortedBy = stillSortedBy(out.sortedBy, settings)
	isOuter := slices.ContainsFunc(settings, func(one setting) bool { return one.key == "type" && (one.value == "right" || one.value == "full") })
	if !slices.Contains(orderKeepers, kind) || isOuter {
		out.ordered, out.sortedBy = kind == "sort", nil
	}
	s.made = append(s.made, out)
	return out
}

// exit returns another exit of a task.
func (s *step) exit(out stream, port string) stream {
	if s.refused() {
		return out
	}
	return s.streamOf(out.flow.Port(port), out)
}

func (s *step) derive(in stream, values pairs) stream {
	if len(values) == 0 {
		return in
	}
	return s.task("derive", in, set("set", values))
}

func (s *step) filter(in stream, condition string) stream {
	return s.task("filter", in, set("where", condition))
}

func (s *step) drop(in stream, names ...string) stream {
	if len(names) == 0 {
		return in
	}
	return s.task("select", in, set("drop", names))
}

func (s *step) keep(in stream, names ...string) stream {
	if slices.Equal(names, in.names()) && !in.flow.Open() {
		return in
	}
	return s.task("select", in, set("keep", names))
}

func (s *step) rename(in stream, names pairs) stream {
	if len(names) == 0 {
		return in
	}
	var styles []column
	for _, pair := range names {
		if c, ok := in.column(pair[0]); ok {
			c.name = pair[1]
			styles = append(styles, c)
		}
	}
	return s.task("select", in, set("rename", names)).styled(styles...)
}

// union adds streams together, in no order.
func (s *step) union(streams ...stream) stream {
	switch len(streams) {
	case 0:
		s.refuse("no rows come into it")
		return stream{}
	case 1:
		return streams[0]
	}
	var refs []string
	for _, in := range streams {
		refs = append(refs, in.ref)
	}
	return s.task("union", stream{columns: streams[0].columns}, set("from", refs))
}
