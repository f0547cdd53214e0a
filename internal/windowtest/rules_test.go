package windowtest

import (
	"os"
	"path/filepath"
	"testing"

	"millrace/internal/draw"
)

func TestRulesOpenReadOnlyAndFollowTheirFile(t *testing.T) {
	const sound = "big.a_in(k, v) <- src(k, v).\nbig.a_out(k, v) <- big.a_in(k, v), v > 9.\ndst(k, v) <- big.a_out(k, v).\n"
	home := t.TempDir()
	path := filepath.Join(home, "big.ldl")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(sound)
	screen := Start(program, home, 1, path)
	defer screen.Close()
	awaitTitle(screen, "big.ldl (read-only) – Millrace")

	screen.Key("ctrl+s")
	command(screen, "Attribute level")
	screen.Await("the condition is drawn", draw.Light[draw.WarningSoft], Stage)
	if kept, _ := os.ReadFile(path); string(kept) != sound {
		t.Errorf("saving changed the file to %q", kept)
	}

	write(sound + "other(w) <- src(k, v).\n")
	screen.Key("ctrl+4")
	screen.Await("the problem shows under its line", draw.Light[draw.Danger], Stage)
	if err := screen.Err(); err != nil {
		t.Fatal(err)
	}
}
