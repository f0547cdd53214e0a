package windowtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/assets"
	"millrace/internal/draw"
)

func TestMeasuringAndTakingAdvice(t *testing.T) {
	home := t.TempDir()
	path, err := assets.WriteExample("blueprints-serial", home)
	if err != nil {
		t.Fatal(err)
	}
	screen := Start(program, home, 1, path)
	defer screen.Close()
	holds := func(path, text string) bool {
		content, _ := os.ReadFile(path)
		return strings.Contains(string(content), text)
	}
	screen.Await("the design is drawn", draw.Light[draw.Sunken], Stage)

	command(screen, "Explain length")
	screen.Await("the longest path is lit", draw.Light[draw.AccentSoft], Stage)
	command(screen, "Heat map of size")
	screen.Await("the largest activity is hot", draw.Light[draw.DangerSoft], Stage)

	command(screen, "Apply all advice")
	screen.Until("the filters are merged", func() bool { return strings.Contains(screen.Title(), "•") })
	screen.Settle()
	command(screen, "Compare with the saved")
	awaitDialog(screen)
	screen.Await("the merged design is marked as best", draw.Light[draw.Success], Stage)
	screen.Key("shift+Tab", "space") // Export
	awaitDialog(screen)
	screen.Type("both.md")
	screen.Key("Return")
	screen.Until("the comparison has the paper's figures", func() bool { return holds(filepath.Join(home, "both.md"), "| Coupling | 34 | **24** |") })

	screen.Key("ctrl+s")
	screen.Until("the merged condition is saved", func() bool { return holds(path, "AND QTY > 0") })
	screen.Key("ctrl+z", "ctrl+s")
	screen.Until("one undo brings both filters back", func() bool { return holds(path, "recent:") && !holds(path, "AND QTY > 0") })
	if screen.Err() != nil {
		t.Fatal(screen.Err())
	}
}
