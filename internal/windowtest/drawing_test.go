package windowtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/model"
)

func TestDrawingByKeys(t *testing.T) {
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
	keys := func(names ...string) {
		for _, name := range names {
			screen.Key(name)
		}
	}

	screen.Await("the input is drawn", draw.Light[draw.Surface], Stage)
	keys("alt+Right", "n")
	screen.Type("sort")
	keys("Return", "Escape", "F2")
	screen.Type("By size")
	keys("Return", "ctrl+c", "ctrl+v", "alt+Up", "c", "Down", "Return", "ctrl+a", "ctrl+g")
	screen.Type("Intake")
	keys("Return", "t")
	screen.Type("Ask finance")
	keys("Return", "ctrl+s")
	var saved []byte
	screen.Until("the file is saved", func() bool {
		var err error
		saved, err = os.ReadFile(path)
		return err == nil && string(saved) != start
	})
	if err := screen.Err(); err != nil {
		t.Fatal(err)
	}

	s := model.Parse(path, saved)
	tasks, group := edit.Tasks(s, "load"), edit.Groups(s, "load").Get("group")
	got := []string{
		tasks.Get("sort").Get("from").Text(), tasks.Get("sort_2").Get("from").Text(), tasks.Get("sort_2").Get("label").Text(),
		group.Get("label").Text(), strings.Join(edit.Texts(group.Get("tasks")), " "), edit.Notes(s, "load").Get("note").Text(),
	}
	if strings.Join(got, "|") != "read|sort|By size 2|Intake|read sort sort_2|Ask finance" {
		t.Errorf("the saved file is\n%s", saved)
	}
}
