package kettle

import (
	"slices"

	"millrace/internal/expr"
)

// rowsFor returns what the step sends to another, with the columns that it is now known to have.
func (s *step) rowsFor(to *step) stream {
	out, ok := s.targets[to]
	if !ok {
		out = s.main
	}
	return s.streamOf(out.flow, out)
}

// mainInputs are the steps whose rows the step works on.
func (s *step) mainInputs() []*step {
	var side []string
	if s.how.side != nil {
		side = s.how.side(s)
	}
	return slices.DeleteFunc(slices.Clone(s.previous), func(before *step) bool {
		return slices.ContainsFunc(side, func(name string) bool { return s.t.named(name) == before })
	})
}

func (s *step) hasInput() bool { return len(s.mainInputs()) > 0 }

// inputs returns the main inputs in the order of their hops.
func (s *step) inputs() []stream {
	var inputs []stream
	for _, before := range s.mainInputs() {
		inputs = append(inputs, before.rowsFor(s))
	}
	return inputs
}

func (s *step) inputNames() []string {
	var names []string
	for _, before := range s.mainInputs() {
		names = append(names, before.name)
	}
	return names
}

// in returns all the main inputs as one.
func (s *step) in() stream {
	if s.united == nil {
		var in stream
		switch inputs := s.inputs(); {
		case len(inputs) > 0:
			in = s.concat(s.aligned(inputs)...)
		case len(s.cutOff) > 0 && s.cutOff[0].done:
			in = s.none(s.cutOff[0].rowsFor(s))
		default:
			s.refuse("no rows come into it")
		}
		s.united = &in
	}
	return *s.united
}

// aligned gives all inputs the names of the first, because Kettle mixes rows by position and a union by name.
func (s *step) aligned(inputs []stream) []stream {
	first := inputs[0]
	for i, in := range inputs {
		if i == 0 || in.flow.Open() || first.flow.Open() {
			continue
		}
		if len(in.columns) != len(first.columns) {
			s.differs("its inputs have different fields, which are paired by name and not by position")
			continue
		}
		var renamed pairs
		for at, c := range in.columns {
			if c.name != first.columns[at].name {
				renamed = append(renamed, [2]string{c.name, first.columns[at].name})
			}
		}
		inputs[i] = s.rename(in, renamed)
	}
	return inputs
}

// from returns the rows of one step before this one.
func (s *step) from(name string) stream {
	before := s.t.named(name)
	switch {
	case slices.Contains(s.previous, before):
		return before.rowsFor(s)
	case slices.Contains(s.cutOff, before) && before.done:
		return s.none(before.rowsFor(s))
	}
	s.refuse("no hop brings it the rows of the step %q", name)
	return stream{}
}

// none has a stream's columns and no rows.
func (s *step) none(like stream) stream { return s.filter(like, "false") }

// errorHop is where a step sends its faulty rows, and the names of the fields that are added to them.
type errorHop struct {
	target, count, descriptions, fields, codes string
}

func (h errorHop) columns() []column {
	all := []column{
		{name: h.count, typ: expr.IntType}, {name: h.descriptions, typ: expr.TextType}, {name: h.fields, typ: expr.TextType}, {name: h.codes, typ: expr.TextType},
	}
	return slices.DeleteFunc(all, func(c column) bool { return c.name == "" })
}

func (s *step) errorHop() (errorHop, bool) {
	for _, o := range s.root.each("step_error_handling/error|transform_error_handling/error") {
		target := o.raw("target_step|target_transform")
		if s.t.named(o.raw("source_step|source_transform")) != s || !o.flag("is_enabled") || !s.sendsTo(target) {
			continue
		}
		if limit := o.text("max_errors") + o.text("max_pct_errors"); limit != "" && limit != "0" && limit != "00" {
			s.differs("there is no limit on the number of rows that take its error hop")
		}
		return errorHop{
			target: s.t.named(target).name, count: o.text("nr_valuename"), descriptions: o.text("descriptions_valuename"),
			fields: o.text("fields_valuename"), codes: o.text("codes_valuename"),
		}, true
	}
	return errorHop{}, false
}

// catch sends the rows that leave a task by its error exit along the step's error hop, if it has one.
func (s *step) catch(out stream) {
	if _, ok := s.errorHop(); ok {
		s.caught = append(s.caught, s.exit(out, "error"))
	}
}

func (s *step) serveErrorHop() {
	hop, ok := s.errorHop()
	if _, served := s.targets[s.t.named(hop.target)]; !ok || served {
		return
	}
	var rows stream
	cause := "error"
	switch {
	case len(s.caught) > 0:
		rows = s.union(s.caught...)
	case s.hasInput():
		rows, cause = s.none(s.in()), "''"
	default:
		rows, cause = s.none(s.main), "''"
	}
	if len(s.caught) == 0 {
		s.differs("a faulty row aborts the process, and does not take the error hop to %s", hop.target)
	} else if hop.descriptions+hop.fields+hop.codes != "" {
		s.differs("an error is described in Millrace's words, without its field and code")
	}
	var added pairs
	for _, c := range hop.columns() {
		value := map[string]string{hop.count: "1", hop.descriptions: cause}[c.name]
		if value == "" {
			value = castTo("NULL", c.typ)
		}
		added = append(added, [2]string{c.name, value})
	}
	if rows = s.derive(rows, added); len(s.caught) > 0 {
		kept := stream{columns: hop.columns()}.names()
		if s.hasInput() {
			kept = append(s.in().names(), kept...)
			rows = s.keep(rows, slices.DeleteFunc(kept, func(name string) bool { _, has := rows.column(name); return !has })...)
		}
	}
	s.giveTo(hop.target, rows)
}
