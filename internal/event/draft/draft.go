// Package draft writes events for people to fill in and send, from the paths that a scenario reads.
package draft

import (
	"cmp"
	"crypto/rand"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"millrace/internal/event"
	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Draft is an event with a value at each path of some event stores.
type Draft struct{ root *element }

type element struct {
	name       string
	value      *value
	attributes []*element
	children   []*element
	parent     *element
}

type value struct {
	text string
	bare bool // JSON does not quote it
}

// Types lists the types of event that trigger something, in file order.
func Types(events *plan.Events) (types []string) {
	for _, etlet := range events.ETLets {
		for _, trigger := range etlet.Triggers {
			if trigger.Event != "" && !slices.Contains(types, trigger.Event) {
				types = append(types, trigger.Event)
			}
		}
	}
	return types
}

// New drafts an event of a type, which may be "". It has no id, so each sending of it counts. Paths that compute are left out.
func New(p *plan.Plan, eventType string, now time.Time) Draft {
	root := &element{name: "Event"}
	if eventType != "" {
		root.walk("@type").value = &value{text: eventType}
	}
	for _, store := range p.Stores {
		if !store.Event {
			continue
		}
		record := root
		if path := cmp.Or(store.Events, &plan.File{}).Record; !strings.Contains(predicate.ReplaceAllString(path, ""), "@") {
			record = cmp.Or(root.walk(path), root)
		}
		for i, column := range store.Schema {
			if at := record.walk(cmp.Or(store.Format(i).Path, column.Name)); at != nil && at.value == nil {
				at.value = example(column, now)
			}
		}
	}
	return Draft{root}
}

func example(column plan.Column, now time.Time) *value {
	switch column.Type.Kind {
	case expr.Int, expr.Decimal, expr.Float:
		return &value{"1", true}
	case expr.Bool:
		return &value{"true", true}
	case expr.Date:
		return &value{text: now.Format(time.DateOnly)}
	case expr.Timestamp:
		return &value{text: now.Format(time.DateTime)}
	}
	return &value{text: column.Name}
}

var (
	predicate = regexp.MustCompile(`\[[^\]]*\]`)
	plainPath = regexp.MustCompile(`^(/{0,2}(@?[\pL_][\pL\pN_.-]*|\*|\.\.?|text\(\)))*$`)
)

// walk follows a path, and makes what it names. It returns nil for one that is more than a list of names.
func (e *element) walk(path string) *element {
	if path = predicate.ReplaceAllString(strings.TrimSpace(path), ""); !plainPath.MatchString(path) {
		return nil
	}
	steps := strings.Split(path, "/")
	if strings.HasPrefix(path, "/") {
		for e.parent != nil {
			e = e.parent
		}
		if steps = steps[1:]; steps[0] == "" && steps[1] == e.name {
			steps = steps[2:]
		} else if first := steps[0]; first != "" && first != "*" && !strings.ContainsAny(first[:1], "@.") {
			e.name, steps = first, steps[1:]
		} else if first == "*" {
			steps = steps[1:]
		}
	}
	for _, step := range steps {
		switch name, isAttribute := strings.CutPrefix(step, "@"); {
		case step == "" || step == "." || step == "text()":
		case step == "..":
			e = cmp.Or(e.parent, e)
		case isAttribute:
			return e.find(&e.attributes, name)
		case step == "*":
			e = e.find(&e.children, "Item")
		default:
			e = e.find(&e.children, name)
		}
	}
	return e
}

func (e *element) find(among *[]*element, name string) *element {
	at := slices.IndexFunc(*among, func(other *element) bool { return other.name == name })
	if at < 0 {
		at, *among = len(*among), append(*among, &element{name: name, parent: e})
	}
	return (*among)[at]
}

var ids = regexp.MustCompile(`(\sid\s*=\s*|"@?id"\s*:\s*)("[^"]*"|'[^']*'|[-\d.]+)`)

// Renamed gives an event a new id, so that it is not taken for a repeat. One without an id stays as it is.
func Renamed(text string) string {
	id := "sample-" + strings.ToLower(rand.Text()[:8])
	for _, at := range ids.FindAllStringSubmatchIndex(text, 32) { // a nested one may come first
		renamed := text[:at[4]] + strconv.Quote(id) + text[at[5]:]
		if e, err := event.Parse([]byte(renamed)); err == nil && e.ID == id {
			return renamed
		}
	}
	return text
}
