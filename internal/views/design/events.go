package design

import (
	"cmp"
	"slices"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/draw/typeset"
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/model"
)

// eventNotation draws the events diagram with the shapes of the control flow, and lays it out in the same way:
// adapters and schedules are start events, ETLets activities, and evaluators gateways.
type eventNotation struct{ controlNotation }

// related is the name of an ETLet's process, or of the exit that an evaluator judges.
func (eventNotation) related(s *model.Scenario, _ string, part model.Value) model.Value {
	if over := part.Get("over").Text(); over != "" {
		exit := edit.ParseSource(over)
		return model.Text(edit.SourceName(edit.Tasks(s, edit.ProcessOf(s, exit.Task)), exit))
	}
	process := part.Get("process").Text()
	return edit.Optional(edit.Label(process, edit.Get(s, "processes", process)))
}

func (eventNotation) describe(n *Node, notes bool) []noteLine {
	switch n.title = edit.PartTitle(n.ID, n.task); n.Kind {
	case edit.ETLetKind:
		n.bounded = true
	case edit.EvaluatorKind:
		n.form = gatewayForm
	default:
		n.form = eventForm
	}
	if !notes {
		return nil
	}
	return partAnnotation(n)
}

// partAnnotation lists the settings that no arrow shows.
func partAnnotation(n *Node) (lines []noteLine) {
	part, related := n.task, n.related.Text()
	say := func(label, text string) {
		if text != "" {
			lines = append(lines, noteLine{label, oneLine(text)})
		}
	}
	text := func(key string) string { return part.Get(key).Text() }
	switch n.Kind {
	case edit.ETLetKind:
		if related != n.title {
			say("Runs", related)
		}
		if text("scope") == "flow" {
			say("Flow order", text("serialize"))
		} else {
			say("Order by", text("serialize"))
		}
	case edit.EvaluatorKind:
		say("Over", related)
		say("Result", text("result"))
		for _, answer := range edit.Listed(part.Get("answer")) {
			when := "Always"
			if result := answer.Get("result").Text(); result != "" {
				when = "On " + result
			}
			if subject := answer.Get("publish").Text(); subject != "" {
				say(when, "publish "+subject)
			} else {
				say(when, "call "+address(answer.Get("call").Text()))
			}
		}
	default:
		say("Folder", text("path"))
		say("At", text("listen"))
		say("Token in", text("token_env"))
		say("Server", address(text("url")))
		say("Subject", text("subject"))
		say("From", text("start"))
		say("Until", text("end"))
	}
	say("", text("note"))
	return lines
}

// address is a URL without the parts that may hold a secret, since pictures are passed round.
func address(url string) string {
	url, _, _ = strings.Cut(url[strings.LastIndexByte(url, '@')+1:], "?")
	if _, rest, found := strings.Cut(url, "://"); found {
		return rest
	}
	return url
}

func (e eventNotation) join(d *Drawing) {
	e.controlNotation.join(d)
	for _, n := range d.Nodes {
		if n.form == eventForm { // its arrows come from the left and leave to the right
			n.forks, n.gathers = false, false
		}
	}
	for _, a := range d.Arrows {
		a.merges = a.merges && a.To != edit.EventQueue
		var names []string
		for _, trigger := range edit.TriggersOf(a.Link, d.byID[a.To].task) {
			if name := triggerName(d.byID[a.From.Task].Kind, trigger); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if a.name = oneLine(strings.Join(names, " or ")); a.Key == "after" {
			a.name = "metrics"
		}
	}
}

// triggerName is what a trigger says on its arrow, which starts at a shape of some kind.
func triggerName(source string, trigger model.Value) string {
	name, selector := trigger.Get("event").Text(), trigger.Get("selector").Text()
	switch source {
	case edit.QueueKind:
		if name == "" {
			return cmp.Or(selector, "Which event?")
		}
	case edit.EvaluatorKind:
		name = "= " + cmp.Or(trigger.Get("result").Text(), "true")
	case edit.ETLetKind:
		if name = cmp.Or(trigger.Get("outcome").Text(), string(plan.Success)); name == string(plan.Complete) {
			name = "success or failure"
		}
	}
	if selector != "" {
		name += " if " + selector
	}
	return name
}

func (eventNotation) body(n *Node, shape draw.Item) []draw.Item {
	if n.form == taskForm {
		return n.activity(shape)
	}
	if shape.Stroke == draw.Border {
		shape.Stroke = draw.Wire
	}
	items := []draw.Item{shape, {Shape: draw.Icon, Text: n.Kind, Stroke: draw.Accent, Rect: draw.Around(n.Center, 22, 22)}}
	switch n.Kind {
	case edit.ScheduleKind:
		items[1].Rect = draw.Around(n.Center, 30, 30)
	case edit.QueueKind: // BPMN's ring for an event on the way
		items[1].Rect = draw.Around(n.Center, 19, 19)
		items = append(items, draw.Item{Shape: draw.Ellipse, Rect: shape.Rect.Grow(-3), Stroke: shape.Stroke})
	}
	return append(items, typeset.Block(n.name, n.below(), nameFont, draw.Ink, draw.Center)...)
}
