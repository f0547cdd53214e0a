package scenariofile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"millrace/model"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func opened(t *testing.T, text string) (string, File) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.etl.yaml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	file, err := Read(path)
	must(t, err)
	return path, file
}

func TestAnUnseenChangeIsNotOverwritten(t *testing.T) {
	path, file := opened(t, "name: a\n")
	file, err := Write(file.Scenario.Set(model.Text("b"), "name"), path, file.Version)
	must(t, err)
	must(t, os.WriteFile(path, []byte("name: c\n"), 0o600))
	_, err = Write(file.Scenario, path, file.Version)
	if text, _ := os.ReadFile(path); !errors.Is(err, ErrChanged) || string(text) != "name: c\n" {
		t.Errorf("got %v, and the file holds %q", err, text)
	}
	must(t, os.Remove(path))
	_, err = Write(file.Scenario, path, file.Version)
	must(t, err)
}

func TestPathsFollowTheFile(t *testing.T) {
	const stores = "params: {dir: data}\nstores:\n"
	path, file := opened(t, stores+"  a:\n    file: data/a.csv # kept\n  b:\n    file: ${dir}/b.csv\n")
	path = filepath.Join(filepath.Dir(path), "copy", "b.etl.yaml")
	must(t, os.Mkdir(filepath.Dir(path), 0o700))
	_, err := Write(file.Scenario, path, Missing)
	must(t, err)
	if text, _ := os.ReadFile(path); string(text) != stores+"  a:\n    file: ../data/a.csv # kept\n  b:\n    file: ../${dir}/b.csv\n" {
		t.Errorf("got\n%s", text)
	}
}

func TestTheWatcherWaitsForAFileToSettle(t *testing.T) {
	path, first := opened(t, "name: a\n")
	var w Watcher
	settle := func() File {
		t.Helper()
		_, early := w.Poll(path)
		file, settled := w.Poll(path)
		if early || !settled {
			t.Fatalf("reported at the first look: %t; at the second: %t", early, settled)
		}
		return file
	}
	if settle().Version != first.Version {
		t.Error("an untouched file has changed")
	}
	must(t, os.WriteFile(path, []byte("name: longer\n"), 0o600))
	if file := settle(); file.Version == first.Version || file.Scenario.Root().Get("name").Text() != "longer" {
		t.Error("the change was missed")
	}
	must(t, os.Remove(path))
	if settle().Version != Missing {
		t.Error("the deletion was missed")
	}
}
