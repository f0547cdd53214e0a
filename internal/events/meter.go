package events

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"millrace/internal/plan"
	"millrace/internal/words"
)

const (
	keptLatencies = 4096
	keptSamples   = 6
)

// meter gathers a container's Stats.
type meter struct {
	kept, owed, answered atomic.Int64
	intakeEnded          atomic.Bool
	overfull             atomic.Bool // too much is kept, so the adapters must wait

	mu        sync.Mutex
	stats     Stats
	etlets    map[*plan.ETLet]*ETLetStats
	judges    map[*plan.Evaluator]*judge
	inOrder   []*judge
	latencies []time.Duration // a ring
	timed     int
	samples   []sample // oldest first
}

type sample struct {
	at                time.Time
	received, handled int64
}

func newMeter(events *plan.Events) *meter {
	now := time.Now()
	m := &meter{
		stats:  Stats{Phase: Running, Started: now, ETLets: make([]ETLetStats, len(events.ETLets))},
		etlets: map[*plan.ETLet]*ETLetStats{}, judges: map[*plan.Evaluator]*judge{}, samples: []sample{{at: now}},
	}
	for _, a := range events.Adapters {
		m.stats.Adapters = append(m.stats.Adapters, AdapterStats{ID: a.ID})
	}
	for i, etlet := range events.ETLets {
		m.stats.ETLets[i].ID, m.etlets[etlet] = etlet.ID, &m.stats.ETLets[i]
	}
	for _, evaluator := range events.Evaluators {
		m.judges[evaluator] = newJudge(evaluator)
		m.inOrder = append(m.inOrder, m.judges[evaluator])
	}
	return m
}

func (m *meter) enter(phase Phase) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stats.Phase != Stopped {
		m.stats.Phase = phase
	}
}

func (m *meter) opened(adapter int, address string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stats.Adapters[adapter].Address = address
}

func (m *meter) received(adapter string, taken int, refused bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	of := &AdapterStats{}
	if i := slices.IndexFunc(m.stats.Adapters, func(a AdapterStats) bool { return a.ID == adapter }); i >= 0 {
		of = &m.stats.Adapters[i]
	}
	of.Received, m.stats.Received = of.Received+int64(taken), m.stats.Received+int64(taken)
	if refused {
		of.Refused, m.stats.Refused = of.Refused+1, m.stats.Refused+1
	}
}

func (m *meter) count(flows []*flow) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, f := range flows {
		m.stats.Handled++
		switch {
		case f.isRepeat():
			m.stats.Repeats++
		case f.hasFailed():
			m.stats.Failed++
		case len(f.Steps) == 0:
			m.stats.Ignored++
		}
		if len(f.Steps) > 0 {
			m.time(max(f.ended.Sub(f.entry.Arrived), 0))
			m.countSteps(f)
		}
	}
}

func (m *meter) time(latency time.Duration) {
	if len(m.latencies) < keptLatencies {
		m.latencies = append(m.latencies, 0)
	}
	m.latencies[m.timed] = latency
	m.timed = (m.timed + 1) % keptLatencies
}

func (m *meter) countSteps(f *flow) {
	for _, step := range f.Steps {
		if step.Replayed {
			continue
		}
		of := m.etlets[step.ETLet]
		if of.Took += step.Took; step.Outcome == plan.Success {
			of.Succeeded++
		} else {
			of.Failed++
		}
		for _, verdict := range step.Verdicts {
			m.judges[verdict.Evaluator].add(verdict, f.ended)
		}
	}
}

func (m *meter) sample() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.samples = append(m.samples[max(len(m.samples)-keptSamples+1, 0):], sample{time.Now(), m.stats.Received, m.stats.Handled})
}

// trouble notes that something is away, or with nil that it is back.
func (m *meter) trouble(about *Trouble, cause error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.IndexFunc(m.stats.Troubles, func(t Trouble) bool { return t.What == about.What && t.route == about.route })
	switch {
	case cause == nil && i >= 0:
		m.stats.Troubles = slices.Delete(m.stats.Troubles, i, i+1)
	case cause != nil && i >= 0:
		m.stats.Troubles[i].Reason = cause.Error()
	case cause != nil:
		trouble := *about
		trouble.Reason, trouble.Since = strings.TrimSuffix(cause.Error(), "."), time.Now()
		m.stats.Troubles = append(m.stats.Troubles, trouble)
	}
}

func (m *meter) targetAway(etlets []*plan.ETLet, cause error) {
	var ids, names []string
	for _, etlet := range etlets {
		ids, names = append(ids, etlet.ID), append(names, etlet.Name())
	}
	m.trouble(&Trouble{Parts: ids, What: "the stores of " + words.List(names, "and")}, cause)
}

func (m *meter) currentTroubles() []Trouble {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.stats.Troubles)
}

// Stats returns the container's figures. Any goroutine may call it, also after the container has stopped.
func (c *Container) Stats() Stats {
	m := c.meter
	m.mu.Lock()
	s, latencies, since := m.stats, slices.Clone(m.latencies), m.samples[0]
	s.Troubles, s.Adapters, s.ETLets = slices.Clone(s.Troubles), slices.Clone(s.Adapters), slices.Clone(s.ETLets)
	for _, j := range m.inOrder {
		s.Evaluators = append(s.Evaluators, j.stats())
	}
	m.mu.Unlock()

	s.Kept, s.AnswersOwed, s.AnswersSent = m.kept.Load(), max(m.owed.Load(), 0), m.answered.Load()
	s.Waiting, s.Lag = c.flight.backlog(c.queue)
	if seconds := time.Since(since.at).Seconds(); s.Phase != Stopped && seconds > 0 {
		s.InRate, s.Rate = float64(s.Received-since.received)/seconds, float64(s.Handled-since.handled)/seconds
	}
	if slices.Sort(latencies); len(latencies) > 0 {
		s.P50, s.P99 = latencies[len(latencies)/2], latencies[len(latencies)*99/100]
	}
	return s
}
