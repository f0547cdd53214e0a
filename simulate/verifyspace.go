package simulate

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"millrace/internal/words"
	"millrace/simulate/internal/cpn"
	"millrace/simulate/internal/statespace"
)

const lotsListed = 8

// measure writes down the properties of the space, as far as the search can vouch for them.
func (s *survey) measure(report *PageReport) {
	space, analysis := s.space, s.space.Analysis
	report.Reached, report.Complete, report.Reduced = true, s.stopped == "", space.Reduced
	report.Markings, report.Arcs, report.DeadMarkings = space.Markings, space.Arcs, len(space.Dead)
	report.OneEnding, report.MostTokens, report.askedFull = s.oneEnding(analysis), space.MostTokens, s.full
	for i, place := range s.sheet.Places[:min(len(s.sheet.Places), len(space.Bounds))] {
		bound := space.Bounds[i]
		report.Bounds = append(report.Bounds, PlaceBound{place.Name, bound.Min, bound.Max, bound.MaxOfOneColour})
	}
	for i, t := range s.sheet.Transitions {
		fate := TransitionFate{Name: s.label(i), Task: t.Task, Fires: NotKnown, Live: NotKnown}
		if space.Fired[i] || report.Complete {
			fate.Fires = answerOf(space.Fired[i])
		}
		if analysis != nil {
			fate.Live = answerOf(analysis.Live[i])
		}
		report.Transitions = append(report.Transitions, fate)
	}
	if analysis != nil {
		report.Home = &HomeReport{analysis.HomeMarkings, analysis.Home == 0, analysis.Components, analysis.Terminal, analysis.Cyclic}
	}
}

func answerOf(yes bool) Answer {
	if yes {
		return Yes
	}
	return No
}

func (s *survey) oneEnding(analysis *statespace.Analysis) Answer {
	switch dead := len(s.space.Dead); {
	case dead > 1 || dead == 0 && s.stopped == "":
		return No
	case analysis != nil:
		return answerOf(!analysis.Cyclic)
	case s.stopped == "" && s.inspector.acyclic():
		return Yes
	}
	return NotKnown
}

func (s *survey) graph(ctx context.Context) (*SpaceGraph, error) {
	found := s.space.Graph
	if found == nil {
		return nil, nil
	}
	graph := &SpaceGraph{Nodes: make([]SpaceNode, s.space.Markings)}
	for i := range graph.Nodes {
		id := statespace.ID(i)
		firings, err := s.space.Trace(ctx, id)
		if err != nil {
			return nil, err
		}
		graph.Nodes[i] = SpaceNode{
			Lines: s.lines(s.space.Marking(id)), Unexplored: i >= found.Explored, Faulty: s.faulty[id], Trace: s.session.traceWith(s.visit, firings),
		}
	}
	for _, id := range s.space.Dead {
		graph.Nodes[id].Dead = true
	}
	for _, arc := range found.Arcs {
		label := s.label(arc.Transition)
		if level := s.level(); level != nil && level.acts[arc.Binding].aborts {
			label += " aborts"
		}
		graph.Arcs = append(graph.Arcs, SpaceArc{int(arc.From), int(arc.To), arc.Transition, label, s.bindingText(arc.Firing)})
	}
	if analysis := s.space.Analysis; analysis != nil && analysis.Home != statespace.None {
		graph.markHome(int(analysis.Home))
	}
	return graph, nil
}

// markHome marks a home marking and all that follow it, which are the other ones.
func (g *SpaceGraph) markHome(first int) {
	next := make([][]int, len(g.Nodes))
	for _, arc := range g.Arcs {
		next[arc.From] = append(next[arc.From], arc.To)
	}
	for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
		if node := &g.Nodes[queue[0]]; !node.Home {
			node.Home, queue = true, append(queue, next[queue[0]]...)
		}
	}
}

func (s *survey) label(transition int) string {
	t := s.sheet.Transitions[transition]
	if t.Case == "" {
		return t.Name
	}
	return t.Name + " (" + t.Case + ")"
}

func (s *survey) bindingText(firing cpn.Firing) string {
	binding := s.describe(firing)
	if s.process() == nil {
		return binding.Variables
	}
	return cmp.Or(binding.Row, words.Count(binding.Takes, "row"))
}

// lines writes a marking, a place to a line.
func (s *survey) lines(marking cpn.Contents) (lines []string) {
	for i, place := range s.sheet.Places {
		if !place.Table && marking.Size(cpn.Place(i)) > 0 {
			lines = append(lines, place.Name+": "+s.multiset(marking, cpn.Place(i)))
		}
	}
	return lines
}

func (s *survey) multiset(marking cpn.Contents, place cpn.Place) string {
	var terms []string
	left := marking.Size(place)
	for lot := range marking.Lots(place) {
		if len(terms) == lotsListed {
			terms = append(terms, words.Number(int64(left))+" more")
			break
		}
		text := s.tokenText(lot)
		if text == "" {
			return words.Number(int64(left))
		}
		terms, left = append(terms, fmt.Sprintf("%d`%s", lot.Count, text)), left-int(lot.Count)
	}
	return strings.Join(terms, " ++ ")
}

// tokenText is empty for the plain tokens of a place/transition net.
func (s *survey) tokenText(lot cpn.Lot) string {
	if s.process() != nil {
		return "{" + cmp.Or(s.text(lot), "an unreadable record") + "}"
	}
	if row, _ := s.row(lot); len(row) > 0 {
		return row[0].Text()
	}
	return ""
}
