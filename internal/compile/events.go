package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"millrace/internal/event"
	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

// eventsReader reads the events section, once the processes are compiled.
type eventsReader struct {
	*compiler
	section    *kinds.Place
	events     *plan.Events
	places     map[*plan.Part]*kinds.Place
	lines      map[string]int
	etlets     map[string]*plan.ETLet
	evaluators map[string]*plan.Evaluator
}

// noteEvents tells the processes beforehand what the container wants of them: which it runs, and which exits it judges.
func (c *compiler) noteEvents() {
	c.served, c.judged = map[string]bool{}, map[string]bool{}
	for _, entry := range c.root.Get("events").Get(kinds.ETLetsKey).Entries() {
		c.served[entry.Value.Get("process").Text()] = true
	}
	for _, entry := range c.root.Get("events").Get(kinds.EvaluatorsKey).Entries() {
		task, port, _ := strings.Cut(entry.Value.Get("over").Text(), ".")
		c.judged[task], c.judged[exitKey(task, cmp.Or(port, plan.Main))] = true, true
	}
}

func (c *compiler) readEvents(top *kinds.Place) {
	if len(section(top, "events")) == 0 {
		return
	}
	settings := top.Settings.Get("events")
	r := &eventsReader{
		compiler: c, section: c.place("", settings.Line(), settings), events: &plan.Events{}, places: map[*plan.Part]*kinds.Place{},
		lines: map[string]int{}, etlets: map[string]*plan.ETLet{}, evaluators: map[string]*plan.Evaluator{},
	}
	c.Plan.Events, c.env = r.events, c.outside
	r.section.Validate("events", kinds.EventsSettings, kinds.AdaptersKey, kinds.ETLetsKey, kinds.EvaluatorsKey)
	r.events.Broker = r.serverURL(r.section, "broker")
	for _, entry := range section(r.section, kinds.AdaptersKey) {
		if adapter := new(plan.Adapter); r.claimPart("adapter", &adapter.Part, entry) {
			r.readAdapter(adapter)
			r.events.Adapters = append(r.events.Adapters, adapter)
		}
	}
	for _, entry := range section(r.section, kinds.ETLetsKey) {
		if etlet := new(plan.ETLet); r.claimPart("ETLet", &etlet.Part, entry) {
			r.readETLet(etlet)
			r.etlets[etlet.ID], r.events.ETLets = etlet, append(r.events.ETLets, etlet)
		}
	}
	for _, entry := range section(r.section, kinds.EvaluatorsKey) {
		if evaluator := new(plan.Evaluator); r.claimPart("evaluator", &evaluator.Part, entry) {
			r.readEvaluator(evaluator)
			r.evaluators[evaluator.ID], r.events.Evaluators = evaluator, append(r.events.Evaluators, evaluator)
		}
	}
	for _, etlet := range r.events.ETLets {
		r.readTriggers(etlet)
	}
	r.checkTriggering()
	for part, place := range r.places {
		part.Broken = part.Broken || place.Failed()
	}
	c.env = c.anyLoop()
}

// claimPart starts a part, and reports whether it is the first with its id.
func (r *eventsReader) claimPart(what string, part *plan.Part, entry model.Entry) bool {
	place, _ := r.settingsOf(what, plan.EventsPrefix+entry.Key, entry)
	if line, taken := r.lines[entry.Key]; taken {
		place.Fail("", model.Value{}, "duplicate-id", fmt.Sprintf("the id %s is already in use, on line %d", entry.Key, line), "Adapters, ETLets and evaluators share their ids; rename one.")
		return false
	}
	if strings.TrimSpace(entry.Key) == "" || strings.ContainsAny(entry.Key, "/@") || strings.ContainsFunc(entry.Key, func(c rune) bool { return c < ' ' }) {
		place.Fail("", model.Value{}, "bad-id", fmt.Sprintf("%q cannot be an id", entry.Key), "Use letters, digits and _; the label may be any text.")
	}
	*part = plan.Part{ID: entry.Key, Label: entry.Value.Get("label").Text(), Line: entry.Line}
	r.lines[entry.Key], r.places[part] = entry.Line, place
	return true
}

func (r *eventsReader) readETLet(etlet *plan.ETLet) {
	place := r.places[&etlet.Part]
	if place.Failed() {
		return
	}
	place.Validate("an ETLet", slices.Concat(kinds.ETLet.Settings, kinds.Common))
	if process := named(place, "process", "process", r.processes); process != nil {
		etlet.Process = process.Process
		etlet.Broken = process.place.Failed() || slices.ContainsFunc(process.Tasks, func(t *plan.Task) bool { return t.Broken })
	}
	etlet.Serialize = readXPath(place, "serialize")
	if etlet.WholeFlow = kinds.Chosen(kinds.ETLet.Settings, place.Settings, "scope") == "flow"; etlet.WholeFlow && etlet.Serialize == "" && !place.Faulty("serialize") {
		etlet.WholeFlow = false
		place.Warn("scope", "unused-setting", "scope has no effect without serialize", "Give the XPath of the key by which events keep their order.")
	}
}

// named finds what a setting names, or reports why not and returns nil.
func named[T any](place *kinds.Place, key, what string, among map[string]*T) *T {
	name := place.Settings.Get(key)
	if name.Text() == "" || place.Faulty(key) {
		return nil
	}
	if among[name.Text()] == nil {
		place.FailWith(key, name, "", expr.Misnamed("unknown-"+strings.ToLower(what), "there is no "+what+" "+name.Text(), name.Text(), slices.Sorted(maps.Keys(among))))
	}
	return among[name.Text()]
}

// readXPath returns a setting that is an XPath over events, or "" when it has a fault.
func readXPath(place *kinds.Place, key string) string {
	value := place.Settings.Get(key)
	text := strings.TrimSpace(value.Text())
	if text == "" || place.Faulty(key) {
		return ""
	}
	if _, err := event.CompilePath(text); err != nil {
		place.Fail(key, value, "bad-xpath", text+" is not an XPath", "Write a path such as /*/Order/@Customer, or a test such as //Order[Points > 3].")
		return ""
	}
	return text
}

// eachItem visits the mappings of a NestedList. Their diagnostics carry their number as Entry.
func eachItem(owner *kinds.Place, key, what string, declared []kinds.Setting, visit func(*kinds.Place)) {
	value := owner.Settings.Get(key)
	items := kinds.Items(value)
	if value.Shape() == model.Mapping {
		items = []model.Value{value}
	}
	for i, item := range items {
		place := owner.Part(key, fmt.Sprint(i+1), item)
		if item.Shape() != model.Mapping {
			place.Fail(key, item, "bad-value", what+" must have settings", "Write "+key+": [{"+declared[0].Key+": ...}].")
			continue
		}
		if place.Validate(what, declared); !place.Failed() {
			visit(place)
		}
	}
}
