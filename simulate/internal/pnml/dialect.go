package pnml

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// netTypes are the endings of the types that are read, as far as the net keeps to what is supported.
var netTypes = []string{
	".", "ptnet", "ptnetb", "t net", "pnmlcoremodel", "symmetricnet", "highlevelnet", "pt-hlpng",
	"inhibitorptnet", "resetptnet", "resetinhibitorptnet",
}

func checkType(net *element) error {
	name := net.attribute("type")
	if !slices.Contains(netTypes, strings.TrimSuffix(strings.ToLower(path.Base(name)), ".pntd")) {
		return net.fault("the net type %s is not supported: only place/transition and symmetric nets are read", name)
	}
	return nil
}

// labels are those that are read, and those that cannot change what a net does. Any other might, and is refused.
var labels = map[string][]string{
	"":           {"name", "graphics", "toolspecific", "label", "comment", "description"},
	"place":      {"type", "initialMarking", "hlinitialMarking"},
	"transition": {"condition", "priority", "orientation", "rate", "infiniteServer"},
	"arc":        {"inscription", "hlinscription", "type", "arctype", "arcpath", "tagged"},
}

func checkLabels(node *element) error {
	for _, e := range node.children {
		switch text := e.label(); {
		case slices.Contains(labels[""], e.tag), slices.Contains(labels[node.tag], e.tag):
		case e.tag == "capacity" && (text == "0" || text == ""), e.tag == "timed" && text == "false":
		case slices.Contains([]string{"timed", "delay", "interval", "time"}, e.tag):
			return e.fault("timed nets are not supported: %s has <%s>", node.name(), e.tag)
		default:
			return e.fault("the label <%s> of the %s %s is not supported", e.tag, node.tag, node.name())
		}
	}
	for _, name := range []string{"initialMarking", "weight", "inscription", "invariant", "urgent"} {
		if node.attribute(name) != "" {
			return node.fault("the attribute %s of <%s> is not supported: export the net as standard PNML", name, node.tag)
		}
	}
	return nil
}

// checkExtra judges what a net or a page has besides nodes and arcs.
func checkExtra(e *element) error {
	if slices.Contains(labels[""], e.tag) || slices.Contains([]string{"finalmarkings", "token", "tokenclass", "labels", "text"}, e.tag) {
		return nil
	}
	return unsupported(e, "element")
}

// checkPriorities allows a priority that all transitions share, as some editors always write one.
func checkPriorities(transitions []*element) error {
	priority := func(e *element) string { return cmp.Or(e.child("priority").label(), e.attribute("priority")) }
	for _, e := range transitions {
		if first := transitions[0]; priority(e) != priority(first) {
			return e.fault("priorities are not supported: %s and %s have different ones", first.name(), e.name())
		}
	}
	return nil
}

// arcKind reads the ways in which tools mark a special arc. An ordinary one is Takes, whichever way it points.
func arcKind(e *element) (ArcKind, error) {
	switch name := cmp.Or(e.attribute("type"), e.child("type").label(), e.child("arctype").label()); strings.ToLower(name) {
	case "", "normal":
		return Takes, nil
	case "inhibitor", "inhibition":
		return Inhibits, nil
	case "read", "test":
		return Reads, nil
	default:
		return 0, e.fault("arcs of the type %q are not supported", name)
	}
}
