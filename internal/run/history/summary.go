package history

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// Add adds other rows to these.
func (r *Rows) Add(other Rows) {
	r.Read, r.Written, r.Rejected = r.Read+other.Read, r.Written+other.Written, r.Rejected+other.Rejected
}

// Duration is how long the run took, or has taken so far.
func (r Run) Duration() time.Duration { return span(r.Started, r.Ended) }

// Duration is how long the step took, or has taken so far, with its retries.
func (s Step) Duration() time.Duration { return span(s.Started, s.Ended) }

func span(from, to time.Time) time.Duration {
	if to.IsZero() {
		to = time.Now()
	}
	return max(0, to.Sub(from))
}

// Title names an occurrence: the step and its round.
func (s Step) Title() string {
	if s.Round == "" {
		return s.Name
	}
	return s.Name + " (" + s.Round + ")"
}

// Depth counts the subprocesses round the step.
func (s Step) Depth() int { return strings.Count(s.Path, "/") }

// IsWork tells a step that takes time from an event or a gateway, which matters only when it fails.
func (s Step) IsWork() bool {
	return len(s.Failures) > 0 || !slices.Contains([]string{"start", "end", "and", "xor"}, s.Kind)
}

// Place gives where a moment lies in the run, from 0 to 1. The zero time stands for the end.
func (r Run) Place(t time.Time) float64 {
	if t.IsZero() {
		return 1
	}
	return min(1, max(0, float64(t.Sub(r.Started))/float64(max(1, r.Duration()))))
}

// Settings words the parameters, as in "since=2024-01-01, y=1997".
func (r Run) Settings() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		pairs = append(pairs, name+"="+r.Params[name])
	}
	return strings.Join(pairs, ", ")
}

// Total is a task's rows over all the occurrences of its process in a run.
type Total struct {
	Task
	Process string
}

// Totals sums each task's rows, in the order in which the tasks first ran.
func (d *Detail) Totals() []Total {
	var totals []Total
	place := map[string]int{}
	for _, step := range d.Steps {
		for _, task := range step.Tasks {
			at, seen := place[task.ID]
			if !seen {
				at, place[task.ID] = len(totals), len(totals)
				totals = append(totals, Total{Task{ID: task.ID, Name: task.Name, Exits: map[string]int64{}}, step.Process})
			}
			t := &totals[at]
			t.In, t.Out, t.Rejected = t.In+task.In, t.Out+task.Out, t.Rejected+task.Rejected
			for port, rows := range task.Exits {
				t.Exits[port] += rows
			}
		}
	}
	return totals
}

// Brief words a duration in about three figures.
func Brief(d time.Duration) string {
	switch seconds := int(math.Round(d.Seconds())); {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case seconds < 60:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case seconds < 3600:
		return fmt.Sprintf("%d min %02d s", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%d h %02d min", seconds/3600, seconds/60%60)
	}
}
