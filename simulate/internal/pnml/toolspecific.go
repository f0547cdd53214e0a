package pnml

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// setting is a value that a tool keeps in <toolspecific>: as an attribute, an element, or a <property> with a key.
type setting struct {
	at          *element
	name, value string // in lower case; an element that holds only others has its tag for a value
}

// settingsIn lists the settings of a <toolspecific>, at any depth.
func settingsIn(e *element) (found []setting) {
	add := func(name, value string) {
		found = append(found, setting{e, strings.ToLower(name), strings.ToLower(strings.TrimSpace(value))})
	}
	value := e.label()
	if value == "" && len(e.children) > 0 && e.child("text") == nil && e.child("value") == nil {
		value = e.tag
	}
	add(cmp.Or(e.attribute("key"), e.tag), value)
	for _, a := range e.attributes {
		add(a.Name.Local, a.Value)
	}
	for _, c := range e.children {
		found = append(found, settingsIn(c)...)
	}
	return found
}

func settingsOf(node *element) (found []setting) {
	for _, e := range node.children {
		if e.tag == "toolspecific" {
			found = append(found, settingsIn(e)...)
		}
	}
	return found
}

func settingOf(node *element, name string) string {
	for _, s := range settingsOf(node) {
		if s.name == name {
			return s.value
		}
	}
	return ""
}

// isZero reports whether a value is one that editors write for a setting that is not in use.
func isZero(value string) bool {
	number, err := strconv.ParseFloat(value, 64)
	return value == "" || value == "false" || err == nil && number == 0
}

// checkSettings refuses the settings of a node or an arc that are known to change which markings can be reached.
func checkSettings(node *element) error {
	for _, s := range settingsOf(node) {
		switch {
		case isZero(s.value):
		case slices.Contains([]string{"time", "timed", "delay", "duration", "interval"}, s.name),
			s.name == "distributiontype" && s.value != "immediate":
			return s.at.fault("timed nets are not supported: %s has %s in <toolspecific>; remove that to read the net without time", node.name(), s.name)
		case s.name == "capacity":
			return s.at.fault("capacities are not supported: %s has one in <toolspecific>", node.name())
		case node.tag == "arc" && (s.name == "type" || s.name == "arctype") &&
			slices.Contains([]string{"inhibitor", "inhibition", "reset", "read", "test"}, s.value):
			return s.at.fault("the type %q of an arc is not read from <toolspecific>", s.value)
		}
	}
	return nil
}

// checkNetSettings refuses an order among transitions that a tool keeps for the whole net.
func checkNetSettings(toolspecific *element) error {
	for _, s := range settingsIn(toolspecific) {
		if (s.name == "priority" || s.name == "priorities") && !isZero(s.value) {
			return s.at.fault("priorities are not supported: the net has them in <toolspecific>")
		}
	}
	return nil
}
