//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteKeepsTheModeAndTheLink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	must(t, os.Symlink("file", link))
	must(t, Write(link, []byte("old")))
	must(t, os.Chmod(file, 0o660))
	must(t, Write(link, []byte("new")))

	text, err := os.ReadFile(file)
	must(t, err)
	info, err := os.Stat(file)
	must(t, err)
	_, err = os.Readlink(link)
	must(t, err)
	if left, _ := os.ReadDir(dir); string(text) != "new" || info.Mode().Perm() != 0o660 || len(left) != 2 {
		t.Errorf("text %q, mode %v, files %v", text, info.Mode(), left)
	}
}

func TestWriteSaysWhyItCannot(t *testing.T) {
	dir := t.TempDir()
	locked, loop := filepath.Join(dir, "locked"), filepath.Join(dir, "loop")
	must(t, os.WriteFile(locked, []byte("old"), 0o400))
	must(t, os.Symlink("loop", loop))
	for path, want := range map[string]string{
		locked:                         "it is read-only",
		loop:                           "leads back to itself",
		dir:                            "it is a folder",
		filepath.Join(dir, "no", "no"): "does not exist",
		"":                             "no file name",
	} {
		if err := Write(path, []byte("new")); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", path, err, want)
		}
	}
	if text, _ := os.ReadFile(locked); string(text) != "old" {
		t.Errorf("the read-only file holds %q", text)
	}
}
