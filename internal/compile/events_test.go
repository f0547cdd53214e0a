package compile_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"millrace/internal/event"
	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
)

const served = `millrace: 1
stores:
  order: {event: true, record: //Order, columns: {who: {type: text, path: "@Who"}, n: int}}
  log: {file: log.csv}
processes:
  p:
    tasks:
      take: {kind: input, store: order}
      twice: {kind: derive, from: take, set: {m: n * 2}}
      save: {kind: output, from: twice, store: log}
events:
  adapters:
    inbox: {kind: folder, path: inbox}
    web: {kind: http, listen: 8080}
    bus: {kind: nats, subject: orders.>, url: "${env:BUS}"}
  etlets:
    rate: {process: p, serialize: /*/Order/@Who, triggers: [{event: CHANGED}]}
    warn: {process: p, triggers: [{evaluator: high, result: 1}]}
    late: {process: p, triggers: [{every: 10m, start: 2001-08-25, end: 2002-08-25}, {after: warn}]}
  evaluators:
    high: {after: rate, over: twice, result: "div(100, m)", answer: [{result: 1, publish: alerts.high}, {call: "http://localhost/${env:KEY}"}]}
`

func TestEachSlipInTheEventsGivesItsOwnDiagnostic(t *testing.T) {
	for _, c := range [][]string{
		{"", "", ""},
		{"3 bad-xpath order", "//Order,", `"//Order[",`},
		{"3 bad-xpath order", `"@Who"}`, `"a b"}`},
		{"3 missing-setting order", `, columns: {who: {type: text, path: "@Who"}, n: int}`, ""},
		{"4 unused-setting log", "log.csv", "log.csv, sample: a.xml"},
		{"8 bad-value take", "store: order}", "store: order, watermark: n}"},
		{"10 bad-value save", "store: log", "store: order"},
		{"9 unknown-column twice", "n * 2", "k * 2"},
		{"", "      save: {kind: output, from: twice, store: log}\n", ""},
		{"12 unknown-key ", "adapters:", "adaptors:"},
		{"13 unknown-kind events/inbox", "folder", "fodler"},
		{"13 bad-value events/inbox", "path: inbox", "path: ."},
		{"14 no-token events/web", "8080", `"0.0.0.0:8080"`},
		{"", "8080", `"0.0.0.0:8080", token_env: TOKEN`},
		{"", "8080", `"[::1]:8080"`},
		{"14 bad-value events/web", "8080", "80800"},
		{"15 bad-value events/bus", "orders.>", "orders.>.new"},
		{"15 saved-password events/bus", "${env:BUS}", "nats://me:secret@localhost"},
		{"19 duplicate-id events/web", "late:", "web:"},
		{"17 unknown-process events/rate", "p, serialize", "q, serialize"},
		{"17 bad-xpath events/rate", "Order/@Who", "Order@Who"},
		{"17 never-triggered events/rate", ", triggers: [{event: CHANGED}]", ""},
		{"17 bad-value events/rate", "{event: CHANGED}", "CHANGED"},
		{"17 unknown-key events/rate", "{event: CHANGED}", "{evnt: CHANGED}"},
		{"17 bad-value events/rate", "{event: CHANGED}", "{event: CHANGED, after: warn}"},
		{"17 trigger-cycle events/rate", "{event: CHANGED}", "{event: CHANGED}, {after: late}"},
		{"18 unknown-evaluator events/warn", "evaluator: high", "evaluator: hihg"},
		{"18 type-mismatch events/warn", "high, result: 1", "high, result: many"},
		{"18 missing-setting events/warn", "high, result: 1", "high"},
		{"", "high, result: 1", "high", "div(100, m)", "m > 1", "result: 1, publish", "publish"},
		{"19 unknown-etlet events/late", "after: warn", "after: wran"},
		{"19 bad-value events/late", "10m", "10"},
		{"19 bad-value events/late", "2002-08-25", "2000-08-25"},
		{"21 unknown-task events/high", "over: twice", "over: twise"},
		{"21 unknown-exit events/high", "over: twice", "over: twice.rest"},
		{"21 unknown-exit events/high", "over: twice", "over: save"},
		{"21 unknown-column events/high", "over: twice", "over: take"},
		{"21 bad-value events/high", "alerts.high", "alerts.*"},
		{"21 bad-value events/high", "http://", "ftp://"},
	} {
		var got []string
		result := compileText(t, strings.NewReplacer(c[1:]...).Replace(served))
		for _, d := range result.Diagnostics {
			got = append(got, fmt.Sprint(d.Line, " ", d.Code, " ", d.Task))
		}
		if strings.Join(got, ";") != c[0] {
			t.Errorf("after %q: got %v, want %s", c[1:], result.Diagnostics, c[0])
		}
	}
}

func TestTheEventsPlan(t *testing.T) {
	p := compileText(t, served).Plan
	if len(p.Batch()) > 0 || len(p.Control.Steps) != 2 {
		t.Errorf("a run comes to an ETLet's process: %v", p.Control.Steps)
	}
	if web, bus := p.Events.Adapters[1], p.Events.Adapters[2]; web.Listen != "127.0.0.1:8080" || bus.URL != "${env:BUS}" {
		t.Errorf("the adapters are %+v and %+v", web, bus)
	}
	if last, _ := event.LastTick(p.Events.ETLets[2].Triggers[0], time.Now()); last.UTC().Format(time.DateTime) != "2002-08-25 23:50:00" {
		t.Errorf("a schedule that ends on a date has its last tick at %v", last)
	}
	high, row := p.Events.Evaluators[0], func(m int64) []plan.Row { return []plan.Row{{expr.Null, expr.Null, expr.IntValue(m)}} }
	if results, err := event.Evaluate(high, row(60)); err != nil || results[0] != p.Events.ETLets[1].Triggers[0].Result || len(event.Answers(high, results[0])) != 2 {
		t.Errorf("100 div 60 is %v, %v", results, err)
	}
	if _, err := event.Evaluate(high, row(0)); err == nil || !strings.Contains(err.Error(), "zero") {
		t.Errorf("100 div 0 gives the error %v", err)
	}
}

func TestCompilingEventsIsTotal(t *testing.T) {
	values := []string{"p", "rate", "high", "x", "twice", "take.error", "m", "1", "flow", "10m", "//a", "null", "[]", "{}", "[[a]]", "[{}]", "''", "{after: x}", "[{evaluator: x, result: 1}]", "[{evaluator: high}]", "[{result: 1, publish: a}]"}
	rapid.Check(t, func(r *rapid.T) {
		kind := rapid.SampledFrom(kinds.AllEventParts).Draw(r, "kind")
		part, heading := "{label: X", "  "+kind.EventsKey()+":\n"
		if kinds.AdapterNamed(kind.Name) != nil {
			part += ", kind: " + kind.Name
		}
		for _, setting := range kind.Settings {
			part += ", " + setting.Key + ": " + rapid.SampledFrom(values).Draw(r, setting.Key)
		}
		part = rapid.SampledFrom([]string{part + "}", part + "}", part + "}", "null", "word", "[a]"}).Draw(r, "shape")
		result := compileText(t, strings.Replace(served, heading, heading+"    x: "+part+"\n", 1))
		for _, d := range result.Diagnostics {
			if d.Line == 0 || d.Message == "" {
				r.Fatalf("%+v for %s", d, part)
			}
		}
		events := result.Plan.Events
		if _, err := event.NewRules(events); err != nil {
			r.Fatal(err)
		}
		if result.Errors() == 0 && (events.ETLets[0].Process == nil || events.Evaluators[0].Broken) {
			r.Fatalf("%s is broken, and no error says why", part)
		}
	})
}
