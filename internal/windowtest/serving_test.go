package windowtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/draw"
	"millrace/internal/events"
)

const ratedOrders = `millrace: 1
connections:
  dw: {driver: duckdb, path: dw.duckdb}
stores:
  order: {event: true, record: //Order, sample: sample.xml, columns: {customer: {type: text, path: "@Customer"}, points: {type: int, path: Points}}}
  scores: {connection: dw, table: scores, columns: {customer: text, score: int}}
processes:
  score:
    tasks:
      take: {kind: input, store: order}
      share: {kind: derive, from: take, set: {score: "div(60, points)"}}
      save: {kind: output, from: share, store: scores}
events:
  adapters: {inbox: {kind: folder, path: inbox}}
  etlets:
    rate: {process: score, triggers: [{event: ORDER}]}
`

func order(id, points string) string {
	return `<Event id="` + id + `" type="ORDER"><Order Customer="` + id + `"><Points>` + points + `</Points></Order></Event>`
}

func TestEventsAreServedSentMendedAndRetried(t *testing.T) {
	d := desk{T: t, home: t.TempDir()}
	d.path = filepath.Join(d.home, "orders.etl.yaml")
	d.write(ratedOrders)
	writeFile(t, filepath.Join(d.home, "sample.xml"), order("sent", "2"))
	if err := os.Mkdir(filepath.Join(d.home, "inbox"), 0o700); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(d.home, "inbox", "1.xml"), order("good", "3"))
	writeFile(t, filepath.Join(d.home, "inbox", "2.xml"), order("bad", "0"))
	state := events.StateOf(d.path)
	kept := func(n int64) func() bool {
		return func() bool {
			_, total, err := state.Failures(1)
			return err == nil && total == n
		}
	}

	d.sit(func(s *Screen) {
		s.Await("the design is drawn", draw.Light[draw.Surface], Stage)
		if hidden, _ := filepath.Glob(filepath.Join(d.home, ".orders*")); len(hidden) > 0 || d.read("inbox/1.xml") == "" {
			t.Errorf("opening the file started something: %v", hidden)
		}
		s.Key("ctrl+r")
		s.Until("the division by zero is kept", kept(1))
		s.Await("the failure shows", draw.Light[draw.Danger], Panel)

		s.Key("ctrl+shift+d")
		awaitDialog(s)
		s.Key("Return")
		s.Await("the sample's ETLet has succeeded", draw.Light[draw.Success], Stage)
		s.Key("Escape")

		d.write(strings.Replace(ratedOrders, "div(60, points)", "div(60, points + 1)", 1))
		s.Await("a restart is offered", draw.Light[draw.WarningSoft], Panel)
		command(s, "Restart with the changes")
		s.Until("the offer is gone", func() bool { return s.Find(draw.Light[draw.WarningSoft], Panel).Empty() })
		command(s, "Retry all failed events")
		s.Until("the event is mended", kept(0))

		s.Press("ctrl+q")
		s.Until("the container has closed", func() bool { return state.Holder() == "" })
	}, d.path)

	out, err := exec.Command(program, "preview", d.path, "scores").CombinedOutput()
	if want := "good 20 sent 30 bad 60"; err != nil || !strings.Contains(strings.Join(strings.Fields(string(out)), " "), want) {
		t.Errorf("the target holds %q (%v), want %q", out, err, want)
	}
}
