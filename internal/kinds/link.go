package kinds

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"millrace/model"
)

// ControlPrefix leads a step's path in the layout and in a diagnostic, since a step's id may equal a task's.
const ControlPrefix = "control/"

// Link is one arrow out of a step, as the file has it.
type Link struct {
	To, When string
	OnAbort  bool
	Value    model.Value // the step's name, or the mapping that holds it
}

// IsLink reports whether the setting is drawn as arrows out of a step.
func (s Setting) IsLink() bool {
	return s.Type == NextSteps || s.Type == AbortStep || s.Type == Branches
}

// Links lists the arrows out of a step with these settings: those under next, in order, and then the one on abort.
func Links(settings model.Value) []Link {
	next := settings.Get("next")
	items := Items(next)
	if next.Shape() == model.Mapping {
		items = []model.Value{next}
	}
	var links []Link
	for _, item := range items {
		link := Link{To: item.Text(), Value: item}
		if item.Shape() == model.Mapping {
			link.To, link.When = item.Get("to").Text(), strings.TrimSpace(item.Get("when").Text())
		}
		links = append(links, link)
	}
	if abort := settings.Get("abort"); abort.Text() != "" {
		links = append(links, Link{To: abort.Text(), OnAbort: true, Value: abort})
	}
	return links
}

// BranchSettings are the keys of an arrow out of an XOR.
var BranchSettings = []Setting{
	{Key: "to", Label: "To", Type: Words, Required: true, Help: "The step that follows."},
	{Key: "when", Label: "When", Type: Predicate, Help: "A condition; the arrow without one is the default."},
}

// EachStep visits every step under a scenario's root, a subprocess before the steps inside it.
// keys is where Scenario.Set finds the step, and path is the ids from the top level down, joined by "/".
func EachStep(root model.Value, visit func(keys []string, path string, step model.Entry)) {
	var walk func(owner model.Value, keys []string, prefix string)
	walk = func(owner model.Value, keys []string, prefix string) {
		for _, step := range owner.Get("control").Entries() {
			own := slices.Concat(keys, []string{"control", step.Key})
			visit(slices.Clip(own), prefix+step.Key, step)
			walk(step.Value, own, prefix+step.Key+"/")
		}
	}
	walk(root, nil, "")
}

// ParseDuration reads a length of time such as 30s, 1h30m or 2d. It is never negative.
func ParseDuration(text string) (length time.Duration, ok bool) {
	text = strings.ReplaceAll(strings.ToLower(text), " ", "")
	if count, rest, hasDays := strings.Cut(text, "d"); hasDays {
		days, err := strconv.ParseUint(count, 10, 16)
		if length, text = time.Duration(days)*24*time.Hour, rest; err != nil || rest == "" {
			return length, err == nil
		}
	}
	rest, err := time.ParseDuration(text)
	return length + rest, err == nil && rest >= 0 && length+rest >= 0
}
