package quality

import (
	"context"
	"slices"

	"millrace/internal/plan"
	"millrace/internal/run/history"
)

// State is whether a factor is in its range, or all those of a goal are.
type State string

// The states.
const (
	Met         State = "met"
	NotMet      State = "not met"
	NotMeasured State = "not measured"
)

// Goal is a goal with what is known of its factors.
type Goal struct {
	*plan.Goal
	State     State
	Standings []*Standing
}

// Standing is a factor with its figures. They are judged by the range that it has now.
type Standing struct {
	*plan.Factor
	Point         // the latest
	Trend []Point // oldest first
	// Blame, once asked for, is nil when the factor has not become worse.
	Blame *Blame

	taken []history.Factor
}

// Point is a factor after one run, or, with Run 0, now.
type Point struct {
	Run   int64    `json:"run,omitempty"`
	Value *float64 `json:"value"`
	State State    `json:"state"`
	Note  string   `json:"note,omitempty"`
}

// Review sets a plan's goals beside readings of them, oldest first.
func Review(p *plan.Plan, readings []history.Factor) []*Goal {
	standings := map[string]*Standing{}
	var goals []*Goal
	for _, goal := range p.Goals {
		g := &Goal{Goal: goal}
		for _, f := range goal.Factors {
			standings[f.Key()] = &Standing{Factor: f, Point: Point{State: NotMeasured}}
			g.Standings = append(g.Standings, standings[f.Key()])
		}
		goals = append(goals, g)
	}
	for _, reading := range readings {
		if s := standings[reading.Goal+"."+reading.ID]; s != nil && !s.Broken {
			s.add(reading)
		}
	}
	for _, g := range goals {
		g.State = g.judge()
	}
	return goals
}

func (s *Standing) add(reading history.Factor) {
	if s.taken = append(s.taken, reading); reading.Process != "" {
		return
	}
	s.Point = Point{reading.Run, reading.Value, NotMeasured, reading.Note}
	if reading.Value != nil {
		s.State = map[bool]State{true: Met, false: NotMet}[s.Holds(*reading.Value)]
	}
	s.Trend = append(s.Trend, s.Point)
}

func (g *Goal) judge() State {
	has := func(state State) bool {
		return slices.ContainsFunc(g.Standings, func(s *Standing) bool { return s.State == state })
	}
	switch {
	case has(NotMet):
		return NotMet
	case has(NotMeasured) || len(g.Standings) == 0:
		return NotMeasured
	}
	return Met
}

// Shown words a figure of the factor.
func (s *Standing) Shown(value *float64) string {
	if value == nil {
		return "–"
	}
	return s.Format(*value)
}

// Now measures the design and the data as they are, without a run. Nothing is recorded.
func Now(ctx context.Context, p *plan.Plan) (readings []history.Factor) {
	m := meter{plan: p}
	for _, f := range p.Factors() {
		if f.Aspect != plan.OfRun {
			readings = append(readings, m.read(ctx, f, nil))
		}
	}
	return readings
}

// Recall reviews the goals over the latest runs in a scenario's history and then some fresh readings, with the blame
// for each factor. If the history cannot be read, the goals come all the same, with the error.
func Recall(p *plan.Plan, scenario string, runs int, fresh []history.Factor) ([]*Goal, error) {
	if scenario == "" || len(p.Goals) == 0 {
		return Review(p, fresh), nil
	}
	log, err := history.Open(scenario)
	if err != nil {
		return Review(p, fresh), err
	}
	defer log.Close()
	recorded, err := log.Factors(runs)
	goals, in := Review(p, slices.Concat(recorded, fresh)), &inquiry{plan: p, log: log, details: map[int64]*history.Detail{}}
	for _, g := range goals {
		for _, s := range g.Standings {
			s.Blame = in.blame(s)
		}
	}
	if err == nil {
		err = in.err
	}
	return goals, err
}
