package edit

import (
	"testing"

	"millrace/internal/draw"
	"millrace/internal/plan"
	"millrace/model"
)

const served = `millrace: 1
processes:
  p: {tasks: {read: {kind: input}, sum: {kind: derive, from: read}, save: {kind: output, from: sum}}}
  batch: {tasks: {}}
events:
  adapters: {bus: {kind: nats, subject: a, url: "nats://me:secret@host"}}
  etlets:
    rate: {process: p, triggers: [{event: A}, {every: 1m}, {selector: //B}, {every: 2m}]}
    warn: {triggers: [{evaluator: high, result: 1}, {after: rate, outcome: failure}]}
  evaluators: {high: {after: rate, over: read, result: x}}
layout: {events/rate@1: [1, 1], events/rate@2: [2, 2]}
`

func servedSheet() (*model.Scenario, Sheet) {
	return model.Parse("", []byte(served)), SheetOf(EventSheet)
}

func wantYAML(t *testing.T, got model.Value, want string) {
	t.Helper()
	if !got.Equal(model.Parse("", []byte("v: "+want)).Root().Get("v")) {
		text, _ := model.New().Set(got, "got").Bytes()
		t.Errorf("%s\nwant %s", text, want)
	}
}

func TestOneArrowStandsForAllTriggersOfAnExit(t *testing.T) {
	s, sheet := servedSheet()
	links := sheet.Links("events/rate", Part(s, "events/rate"))
	if len(links) != 3 || links[0].From.Task != EventQueue || links[2].From.Task != "events/rate@2" {
		t.Fatalf("the arrows are %v", links)
	}
	moved, err := sheet.Redirect(s, links[0], "events/warn")
	if err != nil {
		t.Fatal(err)
	}
	wantYAML(t, Get(moved, "events", "etlets"), `{rate: {process: p, triggers: [{every: 1m}, {every: 2m}]},
  warn: {triggers: [{evaluator: high, result: 1}, {after: rate, outcome: failure}, {event: A}, {selector: //B}]}}`)
}

func TestSchedulesKeepTheirPlacesWhenOneGoes(t *testing.T) {
	s, sheet := servedSheet()
	wantYAML(t, Get(sheet.Delete(s, "events/rate@1"), "layout"), `{events/rate@1: [2, 2]}`)
	moved, _ := sheet.Redirect(s, sheet.Links("events/rate", Part(s, "events/rate"))[1], "events/warn")
	wantYAML(t, Get(moved, "layout"), `{events/rate@1: [2, 2], events/warn@1: [1, 1]}`)
	wantYAML(t, Part(moved, "events/warn@1"), `{every: 1m, kind: schedule}`)
}

func TestDeletingAPartTakesItsArrows(t *testing.T) {
	s, sheet := servedSheet()
	s = sheet.Delete(s, "events/rate", "events/bus", EventQueue)
	wantYAML(t, Get(s, "events"), `{etlets: {warn: {triggers: [{evaluator: high, result: 1}]}}, evaluators: {high: {over: read, result: x}}}`)
	if s = sheet.Delete(s, "events/warn", "events/high"); present(Get(s, "events")) || present(Get(s, "layout")) {
		t.Error("an empty section stays")
	}
}

func TestArrowsThatCannotBe(t *testing.T) {
	s, sheet := servedSheet()
	for _, c := range []struct{ from, port, to string }{
		{"bus", plan.Main, "high"}, {"bus", plan.Main, "rate"}, {"rate", plan.Main, "rate"}, {"rate", plan.Main, "bus"},
		{"warn", AbortPort, "high"}, {"rate@1", plan.Main, "warn"}, {"rate", AbortPort, "warn"}, {"gone", plan.Main, "warn"},
	} {
		if next, err := sheet.Connect(s, Source{EventSheet + c.from, c.port}, EventSheet+c.to); err == nil || next != s {
			t.Errorf("%v was drawn", c)
		}
	}
	if remark, err := sheet.Targets(s, mainExit("events/warn"))("events/rate"); err != nil || remark == "" {
		t.Errorf("a cycle gives %q, %v", remark, err)
	}
}

func TestPastedPartsFollowEachOther(t *testing.T) {
	s, sheet := servedSheet()
	text, _ := sheet.Copy(s, map[string]draw.Point{"events/bus": {}, "events/high": {}, "events/warn": {}})
	clip, err := sheet.ReadClip(text)
	if err != nil || mentions(clip.Scenario.Root(), "secret") {
		t.Fatalf("%v:\n%s", err, text)
	}
	s, keys := sheet.Paste(s, clip)
	wantYAML(t, Part(s, keys["events/warn"]), `{triggers: [{evaluator: high_2, result: 1}], kind: etlet}`)
	wantYAML(t, Part(s, keys["events/high"]), `{over: read, result: x, kind: evaluator}`)
}

func TestTheImpliedChainLeavesOutWhatETLetsRun(t *testing.T) {
	s, _ := servedSheet()
	if Runners(s, "p") != nil || Runners(s, "batch") == nil {
		t.Errorf("the chain is %v", Keys(Steps(s, TopLevel)))
	}
}

func TestAnETLetsProcessTakesThePlaceOfTheBlankOne(t *testing.T) {
	withETLet := func(s *model.Scenario, id string) *model.Scenario {
		s, _ = AddProcessForETLet(s.Set(model.Map(), "events", "etlets", id), EventSheet+id)
		return s
	}
	first := withETLet(Blank(), "a")
	named := Blank().Set(model.Text("Nightly"), "processes", "load", "label")
	for name, c := range map[string]struct {
		scenario  *model.Scenario
		processes int
	}{"blank": {first, 1}, "another ETLet's": {withETLet(first, "b"), 2}, "named": {withETLet(named, "a"), 2}} {
		if got := Keys(Get(c.scenario, "processes")); len(got) != c.processes {
			t.Errorf("%s: the processes are %v", name, got)
		}
	}
}
