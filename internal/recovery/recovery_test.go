package recovery

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"millrace/model"
)

func work(text string) Work {
	return Work{Scenario: model.Parse("/loads/a.etl.yaml", []byte(text)), Base: "base"}
}

func abandon(t *testing.T, f Folder, works ...Work) {
	t.Helper()
	k := f.NewKeeper(func(err error) { t.Error(err) })
	for _, w := range works {
		k.Keep(w)
	}
	k.Close()
}

func TestTheLastChangeIsKeptPrivately(t *testing.T) {
	f := Folder(filepath.Join(t.TempDir(), "unsaved"))
	abandon(t, f, work("name: a\n"), work("name: b\n"), work("name: c # mine\n"))
	drafts := f.Abandoned()
	if len(drafts) != 1 || string(drafts[0].Text) != "name: c # mine\n" || drafts[0].Path != "/loads/a.etl.yaml" || drafts[0].Base != "base" {
		t.Fatalf("got %+v", drafts)
	}
	for _, path := range []string{string(f), f.file(drafts[0].ID)} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v, %v", path, info, err)
		}
	}
}

func TestOnlyOneWindowHasADraft(t *testing.T) {
	f := Folder(t.TempDir())
	abandon(t, f, work("name: a\n"))
	id := f.Abandoned()[0].ID
	_, keeper, err := f.Take(id, func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	f.Discard(id)
	if _, _, err := f.Take(id, nil); err == nil || len(f.Abandoned()) != 0 {
		t.Error("a draft in use was offered to another window")
	}
	if _, ok := f.read(id); !ok {
		t.Error("a draft in use was discarded by another window")
	}
	keeper.Keep(Work{})
	keeper.Close()
	if left, _ := os.ReadDir(string(f)); len(left) != 0 {
		t.Errorf("saved work left %v", left)
	}
}

func TestStrangeFilesAreLeftAlone(t *testing.T) {
	f := Folder(t.TempDir())
	for id, content := range map[string]string{"newer": `{"format": 2}`, "cut": `{"format": 1, "te`} {
		if err := os.WriteFile(f.file(id), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		drafts := f.Abandoned()
		if _, err := os.Stat(f.file(id)); err != nil || len(drafts) != 0 {
			t.Errorf("%s: got %v, %v", id, drafts, err)
		}
	}
}

func TestAFailureIsReported(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	failures := 0
	k := Folder(file).NewKeeper(func(error) { failures++ })
	k.Keep(work("name: a\n"))
	if k.Close(); failures != 1 {
		t.Errorf("got %d reports", failures)
	}
}
