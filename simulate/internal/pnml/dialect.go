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
		case slices.Contains(labels[""], e.tag):
		case slices.Contains(labels[node.tag], e.tag):
			if err := checkReadable(node, e); err != nil {
				return err
			}
		case e.tag == "capacity" && (text == "0" || text == ""), e.tag == "timed" && text == "false":
		case slices.Contains([]string{"timed", "delay", "interval", "time"}, e.tag):
			return e.fault("timed nets are not supported: %s has <%s>", node.name(), e.tag)
		default:
			return e.fault("the label <%s> of the %s %s is not supported", e.tag, node.tag, node.name())
		}
	}
	for _, name := range []string{"initialMarking", "weight", "inscription", "invariant", "urgent", "guard"} {
		if node.attribute(name) != "" {
			return node.fault("the attribute %s of <%s> is not supported: export the net as standard PNML", name, node.tag)
		}
	}
	if !isZero(node.attribute("capacity")) {
		return node.fault("the attribute capacity of <%s> is not supported", node.tag)
	}
	return checkSettings(node)
}

// meaningful gives, for each label that says what a net does, where it may say so besides in its text.
var meaningful = map[string]string{
	"initialMarking": "", "inscription": "", "arctype": "", "priority": "",
	"type": "structure", "hlinitialMarking": "structure", "hlinscription": "structure", "condition": "structure",
}

// checkReadable refuses a label that would be taken for absent, because it is a second one or keeps its meaning elsewhere.
func checkReadable(node, label *element) error {
	structure, matters := meaningful[label.tag]
	switch {
	case !matters:
		return nil
	case node.child(label.tag) != label:
		return label.fault("the %s %s has a second <%s>", node.tag, node.name(), label.tag)
	case label.label() != "":
		return nil
	}
	for _, e := range label.children {
		if !slices.Contains([]string{"text", "value"}, e.tag) && !slices.Contains(labels[""], e.tag) && (e.tag != structure || label.tag == "type" && node.tag == "arc") {
			return e.fault("<%s> in <%s> is not supported: export the net as standard PNML", e.tag, label.tag)
		}
	}
	return nil
}

// checkExtra judges what a net or a page has besides nodes and arcs.
func checkExtra(e *element) error {
	if e.tag == "toolspecific" {
		return checkNetSettings(e)
	}
	if slices.Contains(labels[""], e.tag) || slices.Contains([]string{"finalmarkings", "token", "tokenclass", "labels", "text"}, e.tag) {
		return nil
	}
	return unsupported(e, "element")
}

// checkPriorities allows a priority that all transitions share, as some editors always write one.
func checkPriorities(transitions []*element) error {
	priority := func(e *element) string {
		return cmp.Or(e.child("priority").label(), e.attribute("priority"), settingOf(e, "priority"))
	}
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
