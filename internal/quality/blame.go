package quality

import (
	"fmt"
	"slices"
	"strings"

	"millrace/internal/factor"
	"millrace/internal/plan"
	"millrace/internal/run/history"
	"millrace/internal/words"
)

// Blame answers "which process made this factor worse?" for the last time that it became so.
type Blame struct {
	Run int64 `json:"run,omitempty"` // 0: since the last run
	// Process is an id, or "control/" and the path of a step. It is empty when the evidence does not single one out.
	Process  string   `json:"process,omitempty"`
	Suspects []string `json:"suspects,omitempty"`
	Answer   string   `json:"answer"`
	Evidence []string `json:"evidence,omitempty"`
}

type inquiry struct {
	plan    *plan.Plan
	log     *history.Log
	details map[int64]*history.Detail
	err     error
}

// detail is empty for a run that is not known.
func (in *inquiry) detail(run int64) *history.Detail {
	if run != 0 && in.details[run] == nil && in.err == nil {
		in.details[run], in.err = in.log.Detail(run)
	}
	if in.details[run] == nil {
		return &history.Detail{}
	}
	return in.details[run]
}

// slip is a change for the worse.
type slip struct {
	from, to float64
	by       string // as in the history: the writers; atStart or "" when none of them did it
}

func (in *inquiry) blame(s *Standing) *Blame {
	points := slices.DeleteFunc(slices.Clone(s.Trend), func(p Point) bool { return p.Value == nil })
	for i, after := range slices.Backward(points) {
		var before Point
		if i > 0 {
			before = points[i-1]
		}
		if i > 0 && s.Badness(*after.Value) <= s.Badness(*before.Value) || i == 0 && after.State == Met {
			continue
		}
		b := &Blame{Run: after.Run}
		switch worst, found := s.worstSlip(before, after); {
		case after.Run == 0 && found:
			b.Answer = "No recorded run: it has gone " + s.move(worst) + " since the last one."
		case s.Aspect == plan.OfData && found:
			in.blameWriters(b, s, worst)
		case s.Aspect == plan.OfRun && s.Process != nil && found:
			in.settle(b, []string{s.Process.ID}, s.move(worst))
		case s.Aspect == plan.OfRun && found:
			in.settle(b, mostMoved(s, in.detail(before.Run), in.detail(after.Run), worst), s.move(worst))
		case found:
			in.blameDesign(b, s, redesigned(in.detail(before.Run), in.detail(after.Run)), worst)
		default:
			b.Answer = "Not known: it was out of range when it was first measured in these runs."
		}
		if b.Process != "" && before.Run != 0 {
			b.Evidence = in.evidence(b.Process, in.detail(before.Run), in.detail(after.Run))
		}
		return b
	}
	return nil
}

// worstSlip finds the greatest change for the worse between two neighbouring figures, from one point to the next.
func (s *Standing) worstSlip(before, after Point) (worst slip, found bool) {
	last, most := before.Value, 0.0
	for _, reading := range s.taken {
		if reading.Run != after.Run {
			continue
		}
		if last != nil && reading.Value != nil {
			if harm := s.Badness(*reading.Value) - s.Badness(*last); harm > most {
				worst, most = slip{*last, *reading.Value, reading.Process}, harm
			}
		}
		if reading.Value != nil || reading.Process != atStart {
			last = reading.Value
		}
	}
	return worst, most > 0
}

func (s *Standing) move(change slip) string {
	return "from " + s.Format(change.from) + " to " + s.Format(change.to)
}

func (in *inquiry) blameWriters(b *Blame, s *Standing, worst slip) {
	const slack = 2 // seconds: an age is measured in whole ones
	isOutside := worst.by == "" || worst.by == atStart
	switch {
	case s.Measure == factor.Freshness && (isOutside || worst.to-worst.from <= in.detail(b.Run).Duration().Seconds()+slack):
		b.Answer = fmt.Sprintf("No process: by run %d the data had aged %s, and nothing new enough was loaded.", b.Run, s.move(worst))
	case isOutside:
		b.Answer = fmt.Sprintf("No process: it went %s outside the steps of run %d, so something else changed the data, or the factor was redefined.", s.move(worst), b.Run)
	default:
		in.settle(b, strings.Split(worst.by, together), s.move(worst))
	}
}

// blameDesign prefers, of the processes that were changed, the one that the factor measures.
func (in *inquiry) blameDesign(b *Blame, s *Standing, changed []string, worst slip) {
	measured := s.Of
	if _, process := in.plan.Task(s.Of); process != nil {
		measured = process.ID
	}
	if slices.Contains(changed, measured) {
		changed = []string{measured}
	}
	in.settle(b, changed, s.move(worst))
}

// settle words the answer, given all that can have caused a move.
func (in *inquiry) settle(b *Blame, suspects []string, move string) {
	var names []string
	for _, suspect := range suspects {
		names = append(names, in.name(suspect))
	}
	switch len(suspects) {
	case 0:
		b.Answer = fmt.Sprintf("Not known: it went %s in run %d, and no one process accounts for that.", move, b.Run)
	case 1:
		b.Process, b.Answer = suspects[0], fmt.Sprintf("%s took it %s in run %d.", names[0], move, b.Run)
	default:
		b.Suspects, b.Answer = suspects, fmt.Sprintf("Not known: %s took it %s in run %d; it could not be measured between them.", words.List(names, "or"), move, b.Run)
	}
}

func (in *inquiry) process(id string) *plan.Process {
	if at := slices.IndexFunc(in.plan.Processes, func(p *plan.Process) bool { return p.ID == id }); at >= 0 {
		return in.plan.Processes[at]
	}
	return nil
}

func (in *inquiry) name(writer string) string {
	if process := in.process(writer); process != nil {
		return process.Name()
	}
	path := strings.TrimPrefix(writer, stepPrefix)
	if step := in.plan.Step(path); step != nil {
		return step.Name()
	}
	return path
}
