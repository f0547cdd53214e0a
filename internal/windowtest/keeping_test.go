package windowtest

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/draw"
	"millrace/internal/recovery"
)

// desk is a user's home with one scenario in it.
type desk struct {
	*testing.T
	home, path string
}

func (d desk) write(text string) {
	if err := os.WriteFile(d.path, []byte(text), 0o600); err != nil {
		d.Fatal(err)
	}
}

func (d desk) holds(path, text string) func() bool {
	return func() bool {
		content, _ := os.ReadFile(path)
		return strings.Contains(string(content), text)
	}
}

// drafts returns the text of all unsaved work. It takes no lock, so as not to disturb the program.
func (d desk) drafts() (text string) {
	files, _ := filepath.Glob(filepath.Join(d.home, ".local", "state", "millrace", "unsaved", "*.json"))
	for _, file := range files {
		var draft recovery.Draft
		if content, _ := os.ReadFile(file); json.Unmarshal(content, &draft) == nil {
			text += string(draft.Text)
		}
	}
	return text
}

// sit opens the window, takes some steps and kills the program.
func (d desk) sit(steps func(*Screen), args ...string) {
	screen := Start(program, d.home, 1, args...)
	steps(screen)
	if log := screen.Close(); log != "" || screen.Err() != nil {
		d.Fatalf("%v; the program printed:\n%s", screen.Err(), log)
	}
}

func awaitTitle(s *Screen, title string) {
	s.Until("the title starts with "+title, func() bool { return strings.HasPrefix(s.Title(), title) })
	s.Settle()
}

// awaitDialog waits for the veil that a dialog lays over the window.
func awaitDialog(s *Screen) {
	s.Until("a dialog opens", func() bool { return s.Picture().RGBAAt(2, 700).R < draw.Light[draw.Sunken].R-8 })
	s.Settle()
}

func command(s *Screen, name string) {
	s.Key("ctrl+k")
	s.Type(name)
	s.Key("Return")
}

func TestNoWorkIsLost(t *testing.T) {
	d := desk{T: t, home: t.TempDir()}
	d.path = filepath.Join(d.home, "orders.etl.yaml")
	d.write(start)

	d.sit(func(s *Screen) {
		s.Await("the input is drawn", draw.Light[draw.Surface], Stage)
		s.Key("ctrl+l") // gives the task a place in the file
		s.Until("the change is kept", func() bool { return strings.Contains(d.drafts(), "layout:") })
	}, d.path)
	if d.holds(d.path, "layout:")() {
		t.Fatal("the change reached the file without a save")
	}

	copied := filepath.Join(d.home, ".config", "copy.etl.yaml")
	d.sit(func(s *Screen) {
		awaitDialog(s)
		s.Key("Return") // Recover
		awaitTitle(s, "• orders")
		s.Key("ctrl+s")
		s.Until("the recovered work is saved", d.holds(d.path, "layout:"))
		s.Until("the draft is gone", func() bool { return d.drafts() == "" })

		// A deletion is noticed, and a checkout is then loaded unasked.
		if err := os.Remove(d.path); err != nil {
			t.Error(err)
		}
		awaitTitle(s, "• orders.etl.yaml (deleted)")
		d.write(strings.Replace(start, "kind: input", "label: Checked out, kind: input", 1))
		awaitTitle(s, "orders")

		// When both have changed, Save stops, and Return saves elsewhere.
		s.Key("ctrl+l")
		awaitTitle(s, "• orders")
		d.write(start + "# theirs\n")
		awaitDialog(s)
		s.Key("Return") // Keep mine
		s.Key("ctrl+s")
		awaitDialog(s)
		s.Key("Return") // Save as
		s.Type(copied)
		s.Key("Return")
		awaitTitle(s, "copy")

		command(s, "view as svg")
		awaitDialog(s)
		s.Key("Return")
		s.Until("the picture is written", d.holds(filepath.Join(filepath.Dir(copied), "copy-design.svg"), "Checked out"))
	})
	if !d.holds(d.path, "# theirs")() || !d.holds(copied, "file: ../large.csv")() {
		t.Error("the other program's change was overwritten, or the copy has lost its data")
	}
}

func TestOpeningByMouseAndSavingANoteThatIsBeingTyped(t *testing.T) {
	d := desk{T: t, home: t.TempDir()}
	// A program killed while it writes its preferences leaves them empty.
	d.path = filepath.Join(d.home, ".config", "fyne", "org.millrace.designer", "preferences.json")
	if err := os.MkdirAll(filepath.Dir(d.path), 0o700); err != nil {
		t.Fatal(err)
	}
	d.write("")
	for _, name := range []string{"second", "first"} {
		d.path = filepath.Join(d.home, name+".etl.yaml")
		d.write(start)
	}
	d.sit(func(s *Screen) {
		s.Await("the input is drawn", draw.Light[draw.Surface], Stage)
		s.Key("ctrl+o")
		awaitDialog(s)
		s.Click(image.Pt(600, 250))
		s.Await("the file is chosen", draw.Light[draw.AccentSoft], image.Rect(400, 230, 880, 290))
		s.Click(Middle(s.Find(draw.Light[draw.Accent], image.Rect(760, 500, 920, 600))))
		awaitTitle(s, "first")
		s.Key("t")
		s.Type("Ask finance")
		s.Key("ctrl+s")
		s.Until("the note is saved", d.holds(d.path, "Ask finance"))
	}, filepath.Join(d.home, "second.etl.yaml"))
}
