package windowtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/draw"
)

const unfinished = `millrace: 1
stores:
  result: {file: result.csv}
processes:
  load:
    tasks:
      read: {kind: input, store: town}
      large: {kind: filter, from: read}
      write: {kind: output, from: large, store: result}
`

func TestConfiguringByKeys(t *testing.T) {
	home := t.TempDir()
	path := filepath.Join(home, "towns.etl.yaml")
	for name, content := range map[string]string{path: unfinished, filepath.Join(home, "towns.csv"): "Zip;Head Count\n05021;900\n48143;3\n"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	screen := Start(program, home, 1, path)
	defer screen.Close()
	savedWith := func(text string, attempt func()) {
		screen.Until("the file holds "+text, func() bool {
			attempt()
			screen.Key("ctrl+s")
			saved, _ := os.ReadFile(path)
			return strings.Contains(string(saved), text)
		})
	}
	screen.Await("the faults are marked", draw.Light[draw.Danger], Stage)

	screen.Key("ctrl+shift+o")
	awaitDialog(screen)
	screen.Type("towns.csv")
	screen.Key("Return")
	savedWith("Zip: text", func() {})

	screen.Key("ctrl+shift+m") // to the input, whose store is misspelt
	savedWith("store: towns}", func() { screen.Key("ctrl+shift+r") })

	screen.Key("ctrl+shift+m") // to the filter's condition
	screen.Type("hea")
	screen.Key("Tab")
	screen.Type(" > 5")
	savedWith(" > 5", func() {})

	target := filepath.Join(home, "result.csv")
	screen.Key("ctrl+r")
	screen.Until("the run writes its target", func() bool { _, err := os.Stat(target); return err == nil })
	if saved, _ := os.ReadFile(path); screen.Err() != nil || !strings.Contains(string(saved), "file: towns.csv") {
		t.Fatalf("%v with\n%s", screen.Err(), saved)
	}
	if rows, err := os.ReadFile(target); err != nil || strings.Join(strings.Fields(string(rows)), " ") != "Zip,Head Count 05021,900" {
		t.Errorf("the target holds %q, %v", rows, err)
	}
}
