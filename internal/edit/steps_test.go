package edit

import (
	"strings"
	"testing"

	"millrace/internal/draw"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

const refresh = `millrace: 1
connections:
  dw: {driver: duckdb, path: dw.duckdb}
processes:
  pa: {label: Customers, tasks: {}}
  pb: {tasks: {}}
control:
  begin: {kind: start, next: fork}
  fork: {kind: and, next: [a, b]}
  # the dimensions
  a: {kind: run, process: pa, next: meet, abort: alarm}
  b: {kind: run, process: pb, next: meet}
  meet: {kind: and, next: pick}
  pick: {kind: xor, next: [{to: years, when: x > 1}, {to: done}]}
  years:
    kind: subprocess
    next: done
    control:
      first: {kind: start, next: tidy}
      tidy: {kind: sql, connection: dw, sql: VACUUM, next: last}
      last: {kind: end}
  done: {kind: end}
  alarm: {kind: end, error: Failed}
layout:
  control/begin: [10, 20]
  control/years/tidy: [200, 20]
`

var top = SheetOf(TopLevel)

func commit(id string) Source { return Source{TopLevel + id, plan.Main} }
func abort(id string) Source  { return Source{TopLevel + id, AbortPort} }

func way(from Source, index int, to string) Link {
	return Link{from, TopLevel + to, wayKey(from.Port), index}
}

func TestStepEditsChangeOnlyTheirLines(t *testing.T) {
	s := model.Parse("", []byte(refresh))
	must := func(next *model.Scenario, err error) *model.Scenario {
		if err != nil {
			t.Fatal(err)
		}
		return next
	}
	withWait, wait := top.Add(s, kinds.StepNamed("wait"))
	withProcess, _ := AddProcess(s)
	const alarm, lineA, lineB = "error: Failed}\n", "  a: {kind: run, process: pa, next: meet, abort: alarm}\n", "  b: {kind: run, process: pb, next: meet}\n"
	years := refresh[strings.Index(refresh, "  years:"):strings.Index(refresh, "  done:")]
	for name, c := range map[string]struct {
		edited  *model.Scenario
		changes []string // old text, new text, ...
	}{
		"abort arrow":     {must(top.Connect(s, abort("b"), "control/alarm")), []string{"pb, next: meet}", "pb, next: meet, abort: alarm}"}},
		"third branch":    {must(top.Connect(s, commit("fork"), "control/done")), []string{"[a, b]", "[a, b, done]"}},
		"choice":          {must(top.Connect(s, commit("pick"), "control/alarm")), []string{"{to: done}]", "{to: done}, {to: alarm}]"}},
		"disconnect":      {top.Disconnect(s, way(commit("fork"), 0, "a")), []string{"[a, b]", "b"}},
		"redirect":        {must(top.Redirect(s, way(commit("pick"), 0, "years"), "control/alarm")), []string{"to: years", "to: alarm"}},
		"move the tail":   {must(top.Refeed(s, way(abort("a"), 0, "alarm"), abort("b"))), []string{"meet, abort: alarm}", "meet}", "pb, next: meet}", "pb, next: meet, abort: alarm}"}},
		"condition":       {SetWhen(s, way(commit("pick"), 1, "done"), "x < 0"), []string{"{to: done}", "{to: done, when: x < 0}"}},
		"order of choice": {ShiftWay(s, way(commit("pick"), 1, "done"), -1), []string{"{to: years, when: x > 1}, {to: done}", "{to: done}, {to: years, when: x > 1}"}},
		"insert": {must(top.Insert(withWait, wait, way(commit("pick"), 0, "years"))), []string{
			"to: years", "to: wait", alarm, alarm + "  wait: {kind: wait, label: Wait for a file, next: years}\n"}},
		"delete inside": {DeleteSteps(s, "control/years/tidy"), []string{
			"next: tidy}\n      tidy: {kind: sql, connection: dw, sql: VACUUM, next: last}", "next: last}", "  control/years/tidy: [200, 20]\n", ""}},
		"delete a subprocess": {DeleteSteps(s, "control/years"), []string{"to: years", "to: done", years, "", "  control/years/tidy: [200, 20]\n", ""}},
		"delete a branch":     {DeleteSteps(s, "control/b"), []string{"[a, b]", "a", lineB, ""}},
		"delete a block": {DeleteSteps(s, "control/fork", "control/a", "control/b", "control/meet"), []string{
			"next: fork}\n  fork: {kind: and, next: [a, b]}\n  # the dimensions\n" + lineA + lineB + "  meet: {kind: and, next: pick}", "next: pick}\n  # the dimensions"}},
		"delete a process": {DeleteProcess(s, "pb"), []string{"[a, b]", "a", lineB, "", "  pb: {tasks: {}}\n", ""}},
		"add a process": {withProcess.Set(model.Value{}, "processes", "load"), []string{
			"{to: done}", "{to: load}", "    next: done", "    next: load", "  done:", "  load: {kind: run, process: load, next: done}\n  done:"}},
	} {
		if got, want := text(t, c.edited), strings.NewReplacer(c.changes...).Replace(refresh); got != want {
			t.Errorf("%s gave\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestArrowsBetweenStepsAreRefusedWithAReason(t *testing.T) {
	s := model.Parse("", []byte(refresh))
	for _, c := range []struct {
		from       Source
		to, reason string
	}{
		{commit("a"), "done", "Customers has a next step already. Put an AND gateway"},
		{abort("a"), "done", "has an abort arrow already"},
		{abort("fork"), "alarm", "does no work"},
		{commit("pick"), "fork", "loop without bound"},
		{abort("b"), "fork", "loop without bound"},
		{commit("fork"), "a", "already leads to Customers"},
		{commit("done"), "alarm", "after an end"},
		{abort("b"), "begin", "before a start"},
		{abort("b"), "b", "itself"},
		{abort("b"), "years/tidy", "one level"},
	} {
		if next, err := top.Connect(s, c.from, TopLevel+c.to); next != s || err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%v to %s: %v, want %q", c.from, c.to, err, c.reason)
		}
	}
}

func TestTheFirstEditWritesTheImpliedChainDown(t *testing.T) {
	const plain = "millrace: 1\nprocesses:\n  p: {tasks: {}}\n  end: {tasks: {}}\n"
	s := model.Parse("", []byte(plain))
	want := plain + `control:
  start: {kind: start, next: p}
  p: {kind: run, process: p, next: end}
  end: {kind: run, process: end, next: end_}
  end_: {kind: end}
layout:
  control/p: [10, 20]
`
	if got := text(t, Place(s, map[string]draw.Point{"control/p": draw.Pt(10, 20)})); strings.ReplaceAll(got, "\n\n", "\n") != want {
		t.Errorf("got\n%s", got)
	}
	if added, _ := AddProcess(s); HasControl(added) || HasControl(DeleteProcess(s, "p")) {
		t.Error("an edit of the processes wrote the chain down")
	}
}

func TestCopiedStepsBringTheirInsideAndTheirConnection(t *testing.T) {
	copied, err := top.Copy(model.Parse("", []byte(refresh)), map[string]draw.Point{"control/begin": {}, "control/pick": {}, "control/years": {}})
	if err != nil {
		t.Fatal(err)
	}
	clip, err := top.ReadClip(copied)
	if err != nil {
		t.Fatal(err)
	}
	s, _ := top.Paste(Blank(), clip)
	s, keys := top.Paste(s, clip)
	ways := Ways("control/pick_2", Step(s, keys["control/pick"]))
	if len(keys) != 2 || len(ways) != 1 || ways[0].To != "control/years_2" || ways[0].When != "x > 1" {
		t.Errorf("pasted %v with arrows %v", keys, ways)
	}
	if at, _ := Position(s, "control/years_2/tidy"); at != draw.Pt(200, 20) || len(Keys(Get(s, "connections"))) != 1 {
		t.Errorf("got\n%s", text(t, s))
	}
	if _, err := top.ReadClip(before); err == nil {
		t.Error("tasks were taken for steps")
	}
}
