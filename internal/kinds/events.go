package kinds

import (
	"slices"

	"millrace/internal/plan"
)

// The keys under events that hold its parts.
const (
	AdaptersKey   = "adapters"
	ETLetsKey     = "etlets"
	EvaluatorsKey = "evaluators"
)

const (
	groupAdapters = "Adapters"
	groupHandling = "Handling"
)

// EventsSettings are the keys of the events section, beside those of its parts.
var EventsSettings = []Setting{
	{Key: "broker", Label: "Broker", Type: Words, Help: "The URL of your own NATS server with JetStream; ${env:NAME} keeps it in the environment. Without it, the broker is embedded."},
}

// AllAdapters lists the kinds of adapter. They go under events.adapters, with their name as kind.
var AllAdapters = []*Kind{
	{
		Name: string(plan.FolderAdapter), Title: "Watched folder", Group: groupAdapters, Help: "Takes each XML or JSON file of a folder as an event, in name order, once it stops changing.",
		Settings: []Setting{{Key: "path", Label: "Folder", Type: Words, Required: true, Help: "A folder, relative to the scenario. ${name} is a parameter."}},
		Example:  "{kind: folder, path: inbox}",
	},
	{
		Name: string(plan.HTTPAdapter), Title: "HTTP", Group: groupAdapters, Help: "Takes the body of each POST as an event, and answers once it is durable.",
		Settings: []Setting{
			{Key: "listen", Label: "Listen on", Type: Words, Help: "HOST:PORT, or a port alone for this machine only; without it, " + plan.DefaultListen + "."},
			{Key: "token_env", Label: "Token variable", Type: Words, Help: "The environment variable that holds the token which callers must send. It is needed when other machines can call."},
		},
		Example: `{kind: http, listen: "127.0.0.1:8080"}`,
	},
	{
		Name: string(plan.NATSAdapter), Title: "NATS subject", Group: groupAdapters, Help: "Takes each message on a subject as an event.",
		Settings: []Setting{
			{Key: "subject", Label: "Subject", Type: Words, Required: true, Help: "A subject, in which * stands for one part and a final > for the rest."},
			{Key: "url", Label: "URL", Type: Words, Help: "The server's URL; ${env:NAME} keeps it in the environment. Without it, the container's broker."},
		},
		Example: "{kind: nats, subject: orders.>}",
	},
}

// ETLet is the kind of the entries under events.etlets, which have no kind key.
var ETLet = &Kind{
	Name: "etlet", Title: "ETLet", Group: groupHandling, Help: "Runs a process on an event, as one transaction, and at most once however many of its triggers fire.",
	Settings: []Setting{
		{Key: "process", Label: "Process", Type: ProcessName, Required: true, Help: "The process to run. Its event stores hold the event's records."},
		{Key: "triggers", Label: "Triggers", Type: NestedList, Fields: TriggerSettings, Help: "What starts it. Each has one of event, after, evaluator and every, or only a selector."},
		{Key: "serialize", Label: "Keep order by", Type: XPath, Help: "An XPath. Events with the same value keep their order, while others may go in parallel."},
		{Key: "scope", Label: "Order holds for", Type: Choice, Choices: []string{"etlet", "flow"}, Help: "With flow, all that an event starts ends before the next event with its value begins."},
	},
	Example: "{process: rate_customer, serialize: /*/Order/@Customer, triggers: [{event: ORDER_CHANGED}]}",
}

// TriggerSettings are the keys of one trigger.
var TriggerSettings = []Setting{
	{Key: "event", Label: "Event type", Type: Words, Help: "The type of event: its root's type attribute, or else the root's name."},
	{Key: "selector", Label: "Selector", Type: XPath, Help: "An XPath that the event must match. It may stand alone, or narrow another trigger."},
	{Key: "after", Label: "After", Type: ETLetName, Help: "The ETLet whose end starts this one."},
	{Key: "outcome", Label: "Outcome", Type: Choice, Choices: []string{string(plan.Success), string(plan.Failure), string(plan.Complete)}, Help: "How that ETLet must end; complete is either way."},
	{Key: "evaluator", Label: "Evaluator", Type: EvaluatorName, Help: "The evaluator whose result starts this ETLet."},
	{Key: "result", Label: "Result", Type: Words, Help: "The value that the evaluator must give for some row. For a condition it may be left out, and is then true."},
	{Key: "every", Label: "Every", Type: Duration, Help: "The period of a schedule, such as 30s, 10m or 1d."},
	{Key: "start", Label: "From", Type: Words, Help: "The schedule's first moment, such as 2026-08-25 or 2026-08-25 06:00, in UTC unless it has an offset."},
	{Key: "end", Label: "Until", Type: Words, Help: "The schedule's last moment. A date includes its whole day."},
}

// Evaluator is the kind of the entries under events.evaluators, which have no kind key.
var Evaluator = &Kind{
	Name: "evaluator", Title: "Evaluator", Group: groupHandling, Gateway: true, Help: "Judges the metrics that an ETLet publishes. Each row gives a result, which can start ETLets and answer the source.",
	Settings: []Setting{
		{Key: "after", Label: "After", Type: ETLetName, Required: true, Help: "The ETLet whose metrics it judges, when that succeeds."},
		{Key: "over", Label: "Metrics", Type: ExitName, Required: true, Help: "The task, or TASK.EXIT, in that ETLet's process whose rows are the metrics."},
		{Key: "result", Label: "Result", Type: Formula, Required: true, Help: "An expression over one of those rows."},
		{Key: "answer", Label: "Answers", Type: NestedList, Fields: AnswerSettings, Help: "Whom to tell of a result. Each has either publish or call."},
	},
	Example: `{after: rate, over: rerate, result: "CASE WHEN rating > 10 THEN 1 ELSE 0 END", answer: [{result: 1, publish: alerts.high}]}`,
}

// AnswerSettings are the keys of one answer.
var AnswerSettings = []Setting{
	{Key: "result", Label: "When result is", Type: Words, Help: "The result to tell of; without it, every one."},
	{Key: "publish", Label: "Publish to", Type: Words, Help: "A subject on the container's broker."},
	{Key: "call", Label: "Call", Type: Words, Help: "An http or https URL to POST to; ${env:NAME} keeps it, or a part of it, in the environment."},
}

// AllEventParts lists the shapes of the events diagram, in the order of the palette.
var AllEventParts = append(slices.Clone(AllAdapters), ETLet, Evaluator)

// AdapterNamed returns the kind of adapter with this name, or nil.
func AdapterNamed(name string) *Kind {
	if at := slices.IndexFunc(AllAdapters, func(k *Kind) bool { return k.Name == name }); at >= 0 {
		return AllAdapters[at]
	}
	return nil
}

// EventsKey returns the key under events that holds the parts of this kind.
func (k *Kind) EventsKey() string {
	switch k {
	case ETLet:
		return ETLetsKey
	case Evaluator:
		return EvaluatorsKey
	}
	return AdaptersKey
}

// AdapterNames lists the names of all kinds of adapter.
func AdapterNames() (names []string) {
	for _, kind := range AllAdapters {
		names = append(names, kind.Name)
	}
	return names
}
