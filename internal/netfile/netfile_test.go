package netfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFileIsFollowedAndABadVersionIsRefusedOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "net.PNML")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	netOf := func(places string) string {
		return `<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">` + places + `</page></net></pnml>`
	}
	write(netOf(`<place id="a"/>`))
	file, err := Open(t.Context(), path)
	if err != nil || !Is(path) {
		t.Fatalf("the net was not taken: %v", err)
	}
	if later, _ := file.Later(t.Context()); later != nil {
		t.Error("an unchanged file was read again")
	}

	write("<pnml><net")
	if file, err = file.Later(t.Context()); err == nil || len(file.Page.Places) != 1 {
		t.Fatalf("a cut file gave %v, and must leave the old net", err)
	}
	if later, err := file.Later(t.Context()); later != nil || err != nil {
		t.Errorf("the same version was refused twice: %v", err)
	}

	write(netOf(`<place id="a"/><place id="b"/>`))
	if file, err = file.Later(t.Context()); err != nil || len(file.Page.Places) != 2 {
		t.Errorf("the mended file was not read: %v", err)
	}
}
