package kettle

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

func addSequence(s *step) {
	if s.flag("use_database") {
		s.refuse("it takes its numbers from the database sequence %s", s.text("seqname"))
		return
	}
	s.ignore("connection", "schema", "seqname", "use_counter")
	s.needsOneCopy()
	if other := sharesCounter(s); other != "" {
		s.refuse("it shares its counter with the step %s, so the numbers depend on timing", other)
		return
	}
	in := s.in()
	s.goesByArrival(in)
	start, stride, last := s.wholeOption(s.options, "start_at", 1), s.wholeOption(s.options, "increment_by", 1), s.wholeOption(s.options, "max_value", math.MaxInt64)
	name := freshName(in, s.text("valuename"))
	period := int64(0) // after so many numbers the counter starts again
	if span := last - start; stride != 0 && span != 0 && span > 0 == (last > start) && span > 0 == (stride > 0) && span/stride < 1e15 {
		period = span/stride + 1
	}
	if stride == 1 && period == 0 {
		s.give(s.task("sequence", in, set("column", name), set("start", wholeText(start))))
		return
	}
	place := quote(name)
	if period > 0 {
		place += " % " + wholeText(period)
	}
	s.give(s.derive(s.task("sequence", in, set("column", name), set("start", "0")), pairs{{name, countedFrom(start, stride, place)}}))
}

func counterOf(s *step) string { return cmp.Or(s.text("counter_name"), s.text("valuename")) }

// sharesCounter names another step that draws from the same counter.
func sharesCounter(s *step) string {
	counter := counterOf(s)
	for _, other := range s.t.steps {
		if other != s && strings.EqualFold(other.kind, s.kind) && !other.flag("use_database") && counterOf(other) == counter && !other.idle {
			return other.name
		}
	}
	return ""
}

// countedFrom is the number at a place, which is counted from 0.
func countedFrom(start, stride int64, place string) string {
	if stride != 1 {
		place = fmt.Sprintf("%s * %d", place, stride)
	}
	if start != 0 {
		place = fmt.Sprintf("%d + %s", start, place)
	}
	return place
}

func changeSequence(s *step) {
	in := s.in()
	s.goesByArrival(in)
	keys := s.namedColumns(in, "fields/field", "name")
	if len(keys) == 0 {
		keys = in.columns
	}
	w := s.working(in)
	by := w.groups(keys)
	number := countedFrom(s.wholeOption(s.options, "start", 1), s.wholeOption(s.options, "increment", 1), "(row_number() - 1)")
	w.window(by, pairs{{w.result(column{name: s.text("resultfieldName")}), number}})
	s.give(w.done())
}

func sampleRows(s *step) {
	s.needsOneCopy()
	in := s.in()
	s.goesByArrival(in)
	w := s.working(in)
	var line string
	if name := s.fixed(s.text("linenumfield")); name != "" {
		line = w.result(column{name: name})
		w.task("sequence", set("column", line))
	} else {
		line = w.number()
	}
	var ranges []string
	for part := range strings.SplitSeq(s.fixed(s.text("linesrange")), ",") {
		from, to, isRange := strings.Cut(part, "..")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(strings.TrimSpace(from))
		last, lastErr := strconv.Atoi(strings.TrimSpace(to))
		if firstErr != nil || lastErr != nil {
			s.refuse("%q is not a line or a range of lines", part)
			return
		}
		ranges = append(ranges, fmt.Sprintf("%s BETWEEN %d AND %d", quote(line), first, last))
	}
	w.rows = s.filter(w.rows, strings.Join(ranges, " OR "))
	s.give(w.done())
}
