package kettle

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"millrace/internal/exchange/build"
	"millrace/internal/plan"
)

// step is one step of a transformation, and what its mapper works with.
type step struct {
	options
	t    *transformation
	b    *build.Builder
	root options
	dir  string
	hop  bool // the file is Hop's, not Kettle's

	name, kind string
	copies     int
	how        stepType

	previous, next []*step
	cutOff         []*step // those before it whose hops are disabled
	idle           bool    // all its hops are disabled, so Kettle does not start it

	begun, done bool
	wantsOrder  bool
	reason      string
	built       *build.Step
	made        []stream // the main exits of its tasks
	united      *stream
	caught      []stream
	main        stream
	targets     map[*step]stream
}

// refuse makes the step opaque. The first reason is kept.
func (s *step) refuse(format string, args ...any) {
	s.reason = cmp.Or(s.reason, fmt.Sprintf(format, args...))
}

func (s *step) refused() bool { return s.reason != "" }

// differs makes the step approximate.
func (s *step) differs(format string, args ...any) {
	if s.built != nil {
		s.built.Approximate(format, args...)
	}
}

// give names the step's rows.
func (s *step) give(out stream) { s.main = out }

// giveTo names the rows that go to one step only.
func (s *step) giveTo(target string, out stream) {
	if !s.sendsTo(target) {
		return
	}
	to := s.t.named(target)
	if earlier, twice := s.targets[to]; twice {
		out = s.union(earlier, out)
	}
	s.targets[to] = out
}

func (s *step) sendsTo(target string) bool { return slices.Contains(s.next, s.t.named(target)) }

// translate maps the step, after those that feed it.
func (s *step) translate() {
	if s.begun {
		return
	}
	s.begun = true
	for _, before := range slices.Concat(s.previous, s.cutOff) {
		before.translate()
	}
	s.built = s.t.process.Step(s.name, s.kind, s.node)
	s.readCommon()
	if s.how.convert == nil {
		s.reason = "Millrace has no counterpart of " + cmp.Or(s.kind, "a step without a type")
	}
	if !s.refused() {
		s.how.convert(s)
	}
	if !s.refused() {
		if err := s.checkUnread(); err != nil {
			s.refuse("%v", err)
		}
	}
	if !s.refused() {
		s.finish()
	}
	if s.refused() {
		s.makeOpaque()
	}
	s.done = true
}

func (s *step) readCommon() {
	s.built.At(float64(s.number("GUI/xloc", 0)), float64(s.number("GUI/yloc", 0)))
	s.built.Note(s.text("description"))
	s.ignore("GUI", "distribute", "attributes", "cluster_schema", "remotesteps", "target_step_partitioning", "target_transform_partitioning")
	if copies := s.text("copies"); copies != "" {
		count, _ := strconv.Atoi(s.b.Expand(s.t.unfold(copies)))
		s.copies = min(max(count, 1), 1000)
	}
	partitioned := cmp.Or(s.text("partitioning/method"), "none") != "none"
	s.ignore("partitioning")
	if (s.copies > 1 || partitioned) && s.how.ordered {
		s.differs("it sees all the rows at once, where each of its copies saw a share")
	}
	for _, before := range s.previous {
		if !before.done {
			s.refuse("its hops form a loop")
		} else if s.copies > 1 && before.copies != s.copies && !before.flagOr("distribute", true) && slices.Contains(s.mainInputs(), before) {
			s.refuse("each of its %d copies gets every row of %s", s.copies, before.name)
		}
	}
}

// finish labels the step's rows, and settles what each hop carries.
func (s *step) finish() {
	s.serveErrorHop()
	for _, to := range s.next {
		if out, ok := s.targets[to]; ok {
			s.targets[to] = s.withoutFiller(out)
		}
	}
	rest := slices.DeleteFunc(slices.Clone(s.next), func(to *step) bool { _, served := s.targets[to]; return served })
	if s.main.flow.IsZero() {
		if len(s.made) == 0 {
			s.task("select", s.in())
		}
		if s.refused() {
			return
		}
		last := s.made[len(s.made)-1]
		s.built.Done(last.flow)
		for _, to := range rest {
			s.targets[to] = s.none(s.in())
		}
		s.main = last
		return
	}
	s.main = s.withoutFiller(s.main)
	owned := slices.ContainsFunc(s.made, func(made stream) bool { return made.flow == s.main.flow })
	if ends := len(s.made) > 0 && len(rest) == 0 && s.united != nil && s.main.flow == s.united.flow; ends {
		s.built.Done(s.made[len(s.made)-1].flow) // such as an output, which hands its rows to nobody
		return
	}
	if !owned {
		s.main = s.task("select", s.main)
	}
	if s.refused() {
		return
	}
	s.built.Done(s.main.flow)
	if s.distributes() && len(rest) > 1 {
		s.deal(s.main, rest)
	}
}

// distributes reports whether the step may deal its rows out instead of copying them.
func (s *step) distributes() bool { return s.flagOr("distribute", true) && len(s.next) > 1 }

// deal sends the rows to the steps in turn.
func (s *step) deal(rows stream, steps []*step) {
	if s.copies > 1 || slices.ContainsFunc(steps, func(to *step) bool { return to.number("copies", 1) > 1 }) {
		s.differs("rows are dealt to its hops in turn, whatever the number of copies")
	}
	rows, position := s.numbered(rows)
	var cases pairs
	for i := range steps {
		cases = append(cases, pairs{{fmt.Sprintf("turn_%d", i+1), fmt.Sprintf("(%s - 1) %% %d = %d", quote(position), len(steps), i)}}...)
	}
	dealt := s.task("route", rows, set("cases", cases[:len(cases)-1]))
	for i, to := range steps {
		port := "default"
		if i < len(steps)-1 {
			port = cases[i][0]
		}
		s.targets[to] = s.drop(s.exit(dealt, port), position)
	}
}

func (s *step) makeOpaque() {
	var inputs []build.Flow
	var known []column
	for _, before := range s.previous {
		in := before.rowsFor(s)
		if inputs = append(inputs, in.flow); slices.Contains(s.mainInputs(), before) {
			known = append(known, in.columns...)
		}
	}
	if s.how.gives != nil {
		known = append(known, s.how.gives(s)...)
	}
	s.targets = map[*step]stream{}
	s.main = s.streamOf(s.built.Opaque(s.reason, inputs, schemaOf(known)), stream{columns: known})
	if hop, ok := s.errorHop(); ok {
		s.targets[s.t.named(hop.target)] = s.streamOf(s.built.Exit("error", schemaOf(hop.columns())), s.main)
	}
}

func schemaOf(columns []column) plan.Schema {
	var schema plan.Schema
	for _, c := range columns {
		schema = append(schema, plan.Column{Name: c.name, Type: c.typ})
	}
	return schema
}
