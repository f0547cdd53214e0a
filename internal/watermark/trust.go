package watermark

import (
	"fmt"
	"slices"

	"millrace/internal/plan"
	"millrace/internal/words"
)

// Look reports whether a target has rows. An error means that nobody can tell, which the write will explain.
type Look func(target *plan.Store) (hasRows bool, err error)

// Survey holds a keeper's marks against its target. It returns them, with those noted whose rows have gone,
// and whether the target has rows.
func Survey(w *plan.Watermark, marks Marks, look Look) (_ Marks, hasRows bool) {
	if w.Home.Mode == plan.Replace || w.Home.Mode == plan.Delete {
		return marks, false
	}
	hasRows, err := look(w.Home.Store)
	marks = slices.Clone(marks)
	for i := range marks {
		marks[i].emptied = marks[i].emptied || marks[i].Filled && !hasRows && err == nil
	}
	return marks, hasRows
}

// Open is Survey and NewSieve, for a watermark as Locate gave it. It also refuses a load that would append again what its target may hold.
func Open(scan *plan.Scan, w *plan.Watermark, marks Marks, look Look) (_ *Sieve, surveyed Marks, hasRows bool, _ error) {
	marks, hasRows = Survey(w, marks, look)
	if len(marks) == 0 && hasRows && appendsToRows(w, look) {
		return nil, marks, hasRows, fmt.Errorf("%s has rows and no watermark, so reading every row could repeat them; "+
			"if it was renamed, rename its marks to %s, or else set the watermark to the last value loaded, or reset it to read everything", w.Home.Store.ID, Place(w.Keeper))
	}
	if !w.OutlastsRows && slices.ContainsFunc(marks, func(m Mark) bool { return m.IsOf(w) && m.emptied }) {
		return nil, marks, hasRows, fmt.Errorf("%s has been emptied, and the watermark would leave out the rows that it had; "+
			"reset the watermark to load them again, or give %s watermark_emptied: continue", w.Home.Store.ID, w.Task)
	}
	sieve, err := NewSieve(scan, marks)
	return sieve, marks, hasRows, err
}

func appendsToRows(w *plan.Watermark, look Look) bool {
	return w.Home.Mode == plan.Append || slices.ContainsFunc(w.Spares, func(spare *plan.Watermark) bool {
		if spare.Home.Mode != plan.Append {
			return false
		}
		hasRows, _ := look(spare.Home.Store)
		return hasRows
	})
}

// doubt says why a watermark cannot go on from these marks, if it cannot.
func (ms Marks) doubt(w *plan.Watermark) string {
	own := slices.DeleteFunc(slices.Clone(ms), func(m Mark) bool { return !m.IsOf(w) })
	if slices.ContainsFunc(own, func(m Mark) bool { return m.Round == w.Round }) {
		return ""
	}
	// The rows that are about to be read may have been loaded under other names.
	for _, m := range ms {
		switch {
		case m.IsOf(w) && m.Value != "" && !slices.Equal(m.per, w.Per):
			return fmt.Sprintf("it stands at %s %s, and is now %s", m.Value, keptPer(m.per), keptPer(w.Per))
		case !m.isForerunner(w) || len(own) > 0 && (m.Round != w.Round || m.scenario != w.Scenario):
		case m.Task != w.Task:
			return fmt.Sprintf("it stands at %s for the task %q", m.Value, m.Task)
		default:
			return fmt.Sprintf("it stands at %s for the store %q", m.Value, m.Source)
		}
	}
	return ""
}

func keptPer(params []string) string {
	if len(params) == 0 {
		return "for all parameters alike"
	}
	return "for each " + words.List(params, "and")
}

// isForerunner reports whether the mark may be a watermark's from before its store or its task had another id.
func (m Mark) isForerunner(w *plan.Watermark) bool {
	isLeft := !slices.Contains(w.Peers, m.Task)
	return m.Value != "" && !m.IsOf(w) && (m.Task == w.Task || isLeft && (m.Source == w.Source || m.scenario == w.Scenario))
}

// isReplacedBy reports whether the mark must go when the user settles a watermark, lest an old name find it again, out of date.
// That of another scenario may still be in use.
func (m Mark) isReplacedBy(w *plan.Watermark) bool {
	return m.isForerunner(w) && m.scenario == w.Scenario
}

// Reset returns the marks with a blank one in place of all a scan's.
func (ms Marks) Reset(scan *plan.Scan) Marks {
	others := slices.DeleteFunc(slices.Clone(ms), func(m Mark) bool { return m.IsOf(scan.Mark) || m.isReplacedBy(scan.Mark) })
	return others.With(Marks{}.Find(scan))
}

// Set returns the marks with one that the user vouches for. The watermark's other rounds are then trusted too.
func (ms Marks) Set(w *plan.Watermark, mark Mark, hasRows bool) Marks {
	mark.Filled = hasRows
	ms = slices.DeleteFunc(ms.With(mark), func(m Mark) bool {
		isRegrouped := !slices.Equal(m.per, w.Per)
		return m.IsOf(w) && isRegrouped || m.isReplacedBy(w) && (isRegrouped || m.Round == w.Round)
	})
	for i, m := range ms {
		if m.IsOf(w) && m.emptied {
			ms[i].emptied, ms[i].Filled = false, hasRows
		}
	}
	return ms
}
