package windowtest

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/assets"
	"millrace/internal/draw"
)

// savedSteps saves the trace from the window, and gives each step as its transition and the fare of its row.
func savedSteps(t *testing.T, screen *Screen, path string) string {
	t.Helper()
	command(screen, "Save trace")
	awaitDialog(screen)
	screen.Type(filepath.Base(path))
	screen.Key("Return")
	var trace struct {
		Steps []struct {
			Fire string
			Take []struct{ Row []string }
		}
	}
	screen.Until("the trace is saved", func() bool {
		content, _ := os.ReadFile(path)
		return json.Unmarshal(content, &trace) == nil
	})
	if screen.Err() != nil {
		t.Fatal(screen.Err())
	}
	var steps []string
	for _, step := range trace.Steps {
		if step.Fire != "" {
			steps = append(steps, step.Fire+" "+step.Take[0].Row[2])
		}
	}
	return strings.Join(steps, ", ")
}

func TestSteppingByChosenBindingsThroughAnEdit(t *testing.T) {
	home := t.TempDir()
	path, err := assets.WriteExample("surrogate-keys", home)
	if err != nil {
		t.Fatal(err)
	}
	screen := Start(program, home, 1, path)
	defer screen.Close()
	caption := image.Rect(Stage.Min.X, 490, Stage.Max.X, 530)
	fire := func(binding string) {
		screen.Key("ctrl+shift+f")
		screen.Type(binding)
		screen.Key("Return")
	}
	screen.Await("the design is drawn", draw.Light[draw.Surface], Stage)
	screen.Key("ctrl+3")
	screen.Await("a transition is lit", draw.Light[draw.AccentSoft], Stage)
	fire("Route island")
	fire("Route estuary")
	screen.Key("Left")
	fire("Vessel tern")
	fire("Fare child")
	if got, want := savedSteps(t, screen, filepath.Join(filepath.Dir(path), "first.json")), "route_key child, vessel_key child, fare_key child"; got != want {
		t.Fatalf("the steps are %q, not %q", got, want)
	}

	// With no key for a child's fare, the third step cannot be made again.
	text, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, []byte(strings.Replace(string(text), "[32, child]", "[32, senior]", 1)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	screen.Await("the caption says where the trace stopped", draw.Light[draw.WarningSoft], caption)
	fire("Route harbour")
	if got, want := savedSteps(t, screen, filepath.Join(filepath.Dir(path), "second.json")), "route_key child, vessel_key child, route_key adult"; got != want {
		t.Fatalf("after the edit the steps are %q, not %q", got, want)
	}

	screen.Key("ctrl+1")
	screen.Await("the stuck row is on its arrow in the drawing", draw.Light[draw.Danger], Stage)
	screen.Key("ctrl+3")
	command(screen, "Follow the token's row") // shows the Marking panel, where the stuck row comes first
	screen.Key("f")
	screen.Await("the row's story says that it is stuck", draw.Light[draw.Danger], Panel)
	if screen.Err() != nil {
		t.Fatal(screen.Err())
	}
}
