package statespace

import (
	"fmt"
	"slices"
	"testing"

	"millrace/simulate/internal/cpn"
)

// plain is a state space found the slow and obvious way: by stepping the simulator, with markings as text.
type plain struct {
	depth      map[string]int
	next       map[string][]string
	enables    map[string][]int
	arcs       int
	dead       []string
	fired      []bool
	bounds     []Bound
	mostTokens int
}

func text(net *cpn.Net, m cpn.Contents) string {
	var lots []cpn.Lot
	for p := range cpn.Place(net.Places) {
		lots = slices.AppendSeq(lots, m.Lots(p))
	}
	return fmt.Sprint(lots)
}

func enabled(t *testing.T, net *cpn.Net, s *cpn.Simulator) (firings []cpn.Firing) {
	if err := s.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	for transition := range net.Transitions {
		for n := range s.Enabled(transition) {
			firings = append(firings, s.Binding(transition, n))
		}
	}
	return firings
}

// explorePlainly returns nil if there are more markings than the limit.
func explorePlainly(t *testing.T, net *cpn.Net, limit int) *plain {
	p := &plain{
		depth: map[string]int{}, next: map[string][]string{}, enables: map[string][]int{},
		fired: make([]bool, len(net.Transitions)), bounds: slices.Repeat([]Bound{{Min: 1 << 30}}, net.Places),
	}
	p.depth[text(net, cpn.NewSimulator(net).Marking())] = 0
	for queue := [][]cpn.Firing{nil}; len(queue) > 0; queue = queue[1:] {
		s := cpn.NewSimulator(net)
		for _, firing := range queue[0] {
			s.Fire(firing)
		}
		here := text(net, s.Marking())
		p.measure(s.Marking())
		for _, firing := range enabled(t, net, s) {
			s.Fire(firing)
			there := text(net, s.Marking())
			if _, ok := p.depth[there]; !ok {
				p.depth[there], queue = len(s.Trace()), append(queue, slices.Clone(s.Trace()))
			}
			s.Undo()
			p.next[here], p.enables[here] = append(p.next[here], there), append(p.enables[here], firing.Transition)
			p.fired[firing.Transition] = true
			p.arcs++
		}
		if len(p.next[here]) == 0 {
			p.dead = append(p.dead, here)
		}
		if len(p.depth) > limit {
			return nil
		}
	}
	slices.Sort(p.dead)
	return p
}

func (p *plain) measure(m cpn.Contents) {
	total := 0
	for i := range p.bounds {
		b, size := &p.bounds[i], m.Size(cpn.Place(i))
		b.Min, b.Max, total = min(b.Min, size), max(b.Max, size), total+size
		for lot := range m.Lots(cpn.Place(i)) {
			b.MaxOfOneColour = max(b.MaxOfOneColour, int(lot.Count))
		}
	}
	p.mostTokens = max(p.mostTokens, total)
}

// analysis follows the definitions, from what each marking can reach. It leaves Home at 0.
func (p *plain) analysis() Analysis {
	reaches := map[string]map[string]bool{}
	for from := range p.depth {
		seen := map[string]bool{from: true}
		for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
			for _, to := range p.next[queue[0]] {
				if !seen[to] {
					seen[to], queue = true, append(queue, to)
				}
			}
		}
		reaches[from] = seen
	}
	a := Analysis{Live: slices.Repeat([]bool{true}, len(p.fired))}
	for from, seen := range reaches {
		first, terminal, home, fires := true, true, true, make([]bool, len(p.fired))
		for to := range seen {
			first = first && (to >= from || !reaches[to][from])
			terminal = terminal && reaches[to][from]
			a.Cyclic = a.Cyclic || slices.Contains(p.next[to], from)
			for _, t := range p.enables[to] {
				fires[t] = true
			}
		}
		for _, other := range reaches {
			home = home && other[from]
		}
		for t := range fires {
			a.Live[t] = a.Live[t] && fires[t]
		}
		if first {
			a.Components++
		}
		if first && terminal {
			a.Terminal++
		}
		if home {
			a.HomeMarkings++
		}
	}
	return a
}
