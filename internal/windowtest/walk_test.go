package windowtest

import (
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/model"
)

const start = `# Large orders.
millrace: 1
stores:
  orders:
    columns: {id: int, quantity: int}
    rows: [[1, 2], [2, 7], [3, 40], [4, null]]
  large: {file: large.csv}
processes:
  load:
    tasks:
      read: {kind: input, store: orders} # as typed
`

func TestTheProgram(t *testing.T) {
	t.Run("draws, saves and runs a load", drawSaveAndRun)
	t.Run("says when there is no display", func(t *testing.T) {
		cmd := exec.Command(program)
		cmd.Env = append(os.Environ(), "DISPLAY=", "WAYLAND_DISPLAY=", "HOME="+t.TempDir())
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "no display") {
			t.Errorf("got %v: %s", err, out)
		}
	})
}

func drawSaveAndRun(t *testing.T) {
	home := t.TempDir()
	path := filepath.Join(home, "orders.etl.yaml")
	if err := os.WriteFile(path, []byte(start), 0o600); err != nil {
		t.Fatal(err)
	}
	screen := Start(program, home, 1, path)
	defer func() {
		if log := screen.Close(); log != "" {
			t.Errorf("the program printed:\n%s", log)
		}
	}()
	save := func() string {
		screen.Key("ctrl+s")
		screen.Until("the file is saved", func() bool { return strings.HasPrefix(screen.Title(), "orders") })
		if err := screen.Err(); err != nil {
			t.Fatal(err)
		}
		saved, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(saved)
	}

	read := screen.Await("the input is drawn", draw.Light[draw.Surface], Stage)
	exit := image.Pt(read.Max.X, Middle(read).Y)
	filter := exit.Add(image.Pt(130, 0))
	screen.Click(PaletteSearch)
	screen.Type("filter")
	screen.Drag(FirstFound, filter)
	screen.Await("the filter is marked as unfinished", draw.Light[draw.Danger], Stage)
	screen.Drag(exit, filter)
	screen.Click(FirstSetting)
	screen.Type("quantity > 5")

	saved := save()
	task := edit.Tasks(model.Parse(path, []byte(saved)), "load").Get("filter")
	if task.Get("kind").Text() != "filter" || task.Get("from").Text() != "read" || task.Get("where").Text() != "quantity > 5" || !strings.HasPrefix(saved, start) {
		t.Fatalf("the saved file is\n%s", saved)
	}

	screen.Drag(filter, filter.Add(image.Pt(0, 80)))
	before, after := strings.Split(saved, "\n"), strings.Split(save(), "\n")
	changed := 0
	for i := range min(len(before), len(after)) {
		if before[i] != after[i] {
			changed++
		}
	}
	if changed != 1 || len(before) != len(after) {
		t.Errorf("moving a task changed %d lines:\n%s", changed, strings.Join(after, "\n"))
	}
	screen.Key("ctrl+z")
	if undone := save(); undone != saved {
		t.Errorf("undoing the move left\n%s", undone)
	}

	screen.Click(PaletteSearch)
	screen.Key("ctrl+a")
	screen.Type("output")
	screen.Key("Return")
	screen.Click(FirstSetting)
	for _, key := range []string{"Down", "Down", "Return", "ctrl+r"} {
		screen.Key(key)
	}
	target := filepath.Join(home, "large.csv")
	screen.Until("the run writes its target", func() bool { _, err := os.Stat(target); return err == nil })
	screen.Await("the arrows have their counts", draw.Light[draw.AccentSoft], Stage)
	if err := screen.Err(); err != nil {
		t.Fatal(err)
	}
	if rows, err := os.ReadFile(target); err != nil || strings.Join(strings.Fields(string(rows)), " ") != "id,quantity 2,7 3,40" {
		t.Errorf("the target holds %q, %v", rows, err)
	}
}
