package mover

import (
	"os"
	"path/filepath"
	"testing"
)

func put(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func expect(t *testing.T, path, want string) {
	t.Helper()
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Fatalf("%s holds %q, not %q", path, got, want)
	}
}

func TestAFileIsReplacedOnlyWhenAsked(t *testing.T) {
	dir := t.TempDir()
	m := Move{put(t, filepath.Join(dir, "a"), "new"), put(t, filepath.Join(dir, "b"), "old")}
	if m.Do(t.Context(), filepath.Join(dir, "scratch"), false) == nil {
		t.Fatal("it replaced a file")
	}
	expect(t, m.From, "new")
	expect(t, m.To, "old")
	if err := m.Do(t.Context(), filepath.Join(dir, "scratch"), true); err != nil {
		t.Fatal(err)
	}
	expect(t, m.From, "")
	expect(t, m.To, "new")
}

func TestAMoveThatWasCutShortIsFinished(t *testing.T) {
	dir := t.TempDir()
	m := Move{put(t, filepath.Join(dir, "a"), "rows"), put(t, filepath.Join(dir, "b"), "rows")}
	for range 2 {
		if err := m.Do(t.Context(), filepath.Join(dir, "scratch"), false); err != nil {
			t.Fatal(err)
		}
		expect(t, m.From, "")
		expect(t, m.To, "rows")
	}
}
