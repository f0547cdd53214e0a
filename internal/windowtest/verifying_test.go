package windowtest

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/draw"
)

// wholeStage and wholePanel are Stage and Panel while the side panes are put away.
var (
	wholeStage = image.Rect(0, Stage.Min.Y, 1000, Stage.Max.Y)
	wholePanel = image.Rect(0, Panel.Min.Y, 1280, Panel.Max.Y)
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAStuckRowIsFoundReplayedAndMended(t *testing.T) {
	const scenario = `millrace: 1
stores:
  sales: {columns: {code: text}, rows: [[a], [b]]}
  codes: {columns: {sk: int, code: text}, rows: [[1, a], [2, x]]}
  facts: {file: facts.csv}
processes:
  load:
    tasks:
      read: {kind: input, store: sales}
      key: {kind: lookup, from: read, store: codes, match: {code: code}, take: {code: sk}}
      write: {kind: output, from: key, store: facts, mode: replace}
`
	home := t.TempDir()
	path := filepath.Join(home, "keys.etl.yaml")
	writeFile(t, path, scenario)
	screen := Start(program, home, 1, path)
	defer screen.Close()
	awaitTitle(screen, "keys.etl.yaml")

	screen.Key("ctrl+shift+v")
	screen.Await("the verdict is that a row is stuck", draw.Light[draw.DangerSoft], Panel)
	command(screen, "Replay the next finding")
	screen.Await("the net shows the stuck row", draw.Light[draw.DangerSoft], Stage)

	writeFile(t, path, strings.Replace(scenario, "[2, x]", "[2, b]", 1))
	screen.Until("the verdict is out of date", func() bool { return screen.Find(draw.Light[draw.DangerSoft], Panel).Empty() })
	command(screen, "Verify with the full search")
	screen.Await("the verdict holds", draw.Light[draw.SuccessSoft], Panel)

	// Each of two rows is before the lookup or past it, in any combination: four markings.
	command(screen, "Save the report")
	screen.Key("Return")
	var report []byte
	screen.Until("the report is saved", func() bool {
		report, _ = os.ReadFile(filepath.Join(home, "keys-verification.txt"))
		return len(report) > 0
	})
	if err := screen.Err(); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(strings.Join(strings.Fields(string(report)), " "), "Markings 4 ") {
		t.Errorf("the report does not count 4 markings:\n%s", report)
	}
}

func TestANetOpensAndItsDeadlockIsClickedInTheGraph(t *testing.T) {
	const net = `<pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">
<net id="once" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="page">
<place id="full"><initialMarking><text>2</text></initialMarking></place><place id="spent"/><transition id="spend"/>
<arc id="in" source="full" target="spend"/><arc id="out" source="spend" target="spent"/>
</page></net></pnml>`
	home := t.TempDir()
	path := filepath.Join(home, "once.pnml")
	writeFile(t, path, net)
	screen := Start(program, home, 1, path)
	defer screen.Close()
	awaitTitle(screen, "once.pnml (read-only) – Millrace")
	screen.Await("the transition is lit", draw.Light[draw.AccentSoft], wholeStage)

	screen.Key("ctrl+s", "ctrl+shift+v")
	screen.Await("the verdict is a deadlock", draw.Light[draw.DangerSoft], wholePanel)
	screen.Key("ctrl+5")
	faulty := screen.Await("the dead marking is drawn", draw.Light[draw.DangerSoft], wholeStage)
	screen.Click(image.Pt(faulty.Max.X-16, faulty.Min.Y+16)) // the legend's sample is below it and to the left
	screen.Key("ctrl+3")
	screen.Until("the simulator is where nothing is enabled", func() bool { return screen.Find(draw.Light[draw.Accent], wholeStage.Inset(50)).Empty() })
	if err := screen.Err(); err != nil {
		t.Fatal(err)
	}
	if kept, _ := os.ReadFile(path); string(kept) != net {
		t.Errorf("saving changed the file to %q", kept)
	}
}
