package assets

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/model"
)

func TestEveryExampleIsListedLabelledAndWhole(t *testing.T) {
	folders, err := exampleFiles.ReadDir("examples")
	if err != nil || len(folders) != len(Examples()) {
		t.Fatalf("%d folders for %d examples (%v)", len(folders), len(Examples()), err)
	}
	dir := t.TempDir() // all of them fit in one folder
	for _, example := range Examples() {
		path, err := WriteExample(example.Name, dir)
		if err != nil {
			t.Fatal(err)
		}
		s, err := model.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		if title := s.Root().Get("name").Text(); title != example.Title || len(s.Problems()) > 0 {
			t.Errorf("%s is named %q and has problems %v", example.Name, title, s.Problems())
		}
		shapes := s.Root().Get("stores").Entries()
		for _, process := range s.Root().Get("processes").Entries() {
			shapes = append(shapes, process.Value.Get("tasks").Entries()...)
		}
		for _, shape := range shapes {
			if shape.Value.Get("label").Text() == "" {
				t.Errorf("%s: %s has no label", example.Name, shape.Key)
			}
			if file := shape.Value.Get("file").Text(); strings.HasPrefix(file, "data/") {
				if _, err := os.Stat(filepath.Join(dir, strings.NewReplacer("${month}", "01", "*", "1").Replace(file))); err != nil {
					t.Errorf("%s: %v", example.Name, err)
				}
			}
		}
	}
}

func TestWriteExampleNeverOverwrites(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "sales.etl.yaml")
	if err := os.WriteFile(mine, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	path, err := WriteExample("sales", dir)
	if path != mine || !errors.Is(err, fs.ErrExist) {
		t.Fatalf("got %q, %v", path, err)
	}
	left, _ := os.ReadDir(dir)
	if text, _ := os.ReadFile(mine); string(text) != "mine" || len(left) != 1 {
		t.Errorf("the folder now holds %v, and the file %q", left, text)
	}
}

func TestUnknownExampleListsTheKnownOnes(t *testing.T) {
	if _, err := WriteExample("sale", t.TempDir()); err == nil || !strings.Contains(err.Error(), "surrogate-keys") {
		t.Errorf("got %v", err)
	}
}
