package bpmn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/exchange/build"
	"millrace/internal/exchange/xmltree"
)

// level is a process or a subprocess that is being read.
type level struct {
	*diagram
	*build.Level
	depth int
}

// node is an event, a gateway or an activity.
type node struct {
	*xmltree.Node
	step            *build.Step
	id, entry, kind string // arrows lead to entry; an opaque step has no kind
	out             []arrow
	boundary        []*node
	entered         bool
	onPath, linked  bool
}

type arrow struct {
	to   *node
	flow *xmltree.Node // nil between link events
}

// branch is one way out of a choice. That without a name is the default.
type branch struct{ to, name string }

func (d *diagram) readLevel(owner *xmltree.Node, into *build.Level, depth int) {
	l := &level{d, into, depth}
	nodes := graphOf(owner)
	starts := slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return n.Name != "startEvent" })
	var start string
	if len(starts) != 1 {
		start = l.Add("start", "")
	}
	for _, n := range nodes {
		l.addStep(n, len(starts) == 1)
	}
	var ways []branch
	for _, n := range starts {
		l.link(n)
		ways = append(ways, branch{n.id, n.step.Label})
	}
	if len(starts) == 1 {
		start = starts[0].id
	} else if len(starts) > 1 {
		l.Link(start, l.addChoice("Which start", ways), "")
	}
	// What no arrow enters begins with its level. So does a ring that nothing leads to, lest it be lost.
	for _, entered := range []bool{false, true} {
		for _, n := range nodes {
			if !n.linked && n.entered == entered {
				l.Link(start, n.entry, "")
				l.link(n)
			}
		}
	}
}

func graphOf(owner *xmltree.Node) (nodes []*node) {
	byID, catches := map[string]*node{}, map[string]*node{}
	for _, child := range owner.Children {
		if isFlowNode(child) {
			n := &node{Node: child}
			nodes, byID[child.Attr("id")] = append(nodes, n), n
			if link := child.Child("linkEventDefinition"); link != nil && child.Name == "intermediateCatchEvent" {
				catches[cmp.Or(nameOf(link), nameOf(child))] = n
			}
		}
	}
	for _, flow := range owner.All("sequenceFlow") {
		if from := byID[flow.Attr("sourceRef")]; from != nil && from.Name != "endEvent" {
			to := byID[flow.Attr("targetRef")]
			if from.out = append(from.out, arrow{to, flow}); to != nil {
				to.entered = true
			}
		}
	}
	for _, n := range nodes {
		if host := byID[local(n.Attr("attachedToRef"))]; host != nil && n.Name == "boundaryEvent" {
			host.boundary, n.entered = append(host.boundary, n), true
		}
		if link := n.Child("linkEventDefinition"); link != nil && n.Name == "intermediateThrowEvent" {
			if catch := catches[cmp.Or(nameOf(link), nameOf(n.Node))]; catch != nil {
				n.out, catch.entered = append(n.out, arrow{to: catch}), true
			}
		}
	}
	return nodes
}

// link draws the arrows out of a node and all that follows it.
func (l *level) link(n *node) {
	if n.linked {
		return
	}
	n.linked, n.onPath = true, true
	isChoice := n.kind == "xor" && strings.HasSuffix(n.Name, "Gateway") && len(n.out) > 1
	var ways []branch
	for _, out := range n.out {
		way, condition := branch{to: l.follow(out.to)}, out.flow.Text("conditionExpression")
		if n.Attr("default") == "" || n.Attr("default") != out.flow.Attr("id") {
			way.name = cmp.Or(nameOf(out.flow), way.to)
		}
		if condition != "" {
			n.step.Note(fmt.Sprintf("To %s if: %s", way.to, condition))
			if !isChoice && n.kind != "" {
				way.to = l.opaqueBefore(way.to, "If "+cmp.Or(way.name, way.to), "the condition of an arrow is not mapped", out.flow)
			}
		}
		ways = append(ways, way)
	}
	from := n.id
	switch {
	case isChoice:
		l.choose(n.step, n.id, ways)
		ways = nil
	case len(ways) == 0 && n.kind != "end":
		l.Link(n.id, l.Add("end", ""), "")
	case len(ways) > 1 && n.kind == "xor": // an event takes all its arrows
		from = l.Add("and", "")
		l.Link(n.id, from, "")
	}
	for _, way := range ways {
		l.Link(from, way.to, "")
	}
	l.linkBoundary(n)
	n.onPath = false
}

func (l *level) linkBoundary(n *node) {
	var ways []branch
	for _, event := range n.boundary {
		ways = append(ways, branch{l.follow(event), event.step.Label})
	}
	if len(ways) == 1 {
		l.Abort(n.id, ways[0].to)
	} else if len(ways) > 1 {
		l.Abort(n.id, l.addChoice("Which event of "+n.step.Label, ways))
	}
}

// follow returns the step that an arrow leads to. Control has no loops without a bound, so an arrow back ends in an opaque step.
func (l *level) follow(to *node) string {
	switch {
	case to == nil || to.Name == "startEvent":
		return l.opaqueBefore(l.Add("end", ""), "Lost arrow", "an arrow leads to a start, or to no step of its level", nil)
	case to.onPath:
		return l.opaqueBefore(l.Add("end", ""), "Back to "+to.step.Label, "an arrow back makes a loop without a bound; use retries, or a subprocess with for", nil)
	}
	l.link(to)
	return to.entry
}

func (l *level) opaqueBefore(next, label, reason string, flow *xmltree.Node) string {
	id := l.Step(label, "sequenceFlow", flow).OpaqueControl(reason)
	l.Link(id, next, "")
	return id
}

func (l *level) addChoice(label string, ways []branch) string {
	step := l.Step(label, "choice of events", nil)
	id := step.Control("xor")
	l.choose(step, id, ways)
	return id
}

// choose lets a parameter pick the way, as BPMN's conditions are prose or in an engine's own language.
func (l *level) choose(step *build.Step, id string, ways []branch) {
	step.Approximate("the parameter %s chooses the arrow, by its name", id)
	taken := map[string]int{}
	for _, way := range ways {
		when := ""
		if way.name != "" {
			if taken[way.name]++; taken[way.name] > 1 {
				way.name = fmt.Sprint(way.name, " ", taken[way.name])
			}
			when = fmt.Sprintf("param('%s') = '%s'", id, strings.ReplaceAll(way.name, "'", "''"))
		}
		l.Link(id, way.to, when)
	}
}
