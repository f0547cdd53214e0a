package design

import (
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"millrace/assets"
	"millrace/internal/draw"
	"millrace/internal/draw/layout"
	"millrace/internal/draw/raster"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
)

func TestMain(m *testing.M) {
	layout.ServeIfChild()
	os.Exit(m.Run())
}

func drawn(t testing.TB, s *model.Scenario, process string, marks Marks) (*Drawing, *draw.Scene) {
	t.Helper()
	d := Read(s, process, true)
	if err := d.Place(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	scene, err := d.Scene(t.Context(), marks)
	if err != nil {
		t.Fatal(err)
	}
	return d, scene
}

func redrawn(t testing.TB, earlier *Drawing, s *model.Scenario) (*Drawing, *draw.Scene) {
	t.Helper()
	d := earlier.Next(s, earlier.Process, true)
	if err := d.Place(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	scene, err := d.Scene(t.Context(), Marks{})
	if err != nil {
		t.Fatal(err)
	}
	return d, scene
}

func TestAnEditRoutesOnlyTheArrowsNearIt(t *testing.T) {
	s := edit.Place(field(100), map[string]draw.Point{"t9": draw.Pt(2000, 0)})
	before, _ := drawn(t, s, "p", Marks{})
	// t99 comes down on the long arrow from t8 to t9.
	after, _ := redrawn(t, before, edit.Place(s, map[string]draw.Point{"t99": draw.Pt(1700, 0)}))
	checkClear(t, after)
	var routed []string
	for _, a := range after.Arrows {
		if &a.Path[0] != &before.Arrow(a.ID).Path[0] {
			routed = append(routed, a.To)
		}
	}
	if !slices.Equal(routed, []string{"t9", "t99"}) {
		t.Errorf("routed the arrows to %v", routed)
	}
}

func TestEveryKindHasItsOwnIcon(t *testing.T) {
	owner := map[string]string{}
	for _, name := range kinds.Names() {
		strokes := fmt.Sprint(draw.IconStrokes(name))
		if !draw.HasIcon(name) || owner[strokes] != "" {
			t.Errorf("%s has no icon, or that of %q", name, owner[strokes])
		}
		owner[strokes] = name
	}
}

func TestExamplesAreDrawnWithoutOverlap(t *testing.T) {
	for _, example := range assets.Examples() {
		path, err := assets.WriteExample(example.Name, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		s, err := model.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, process := range edit.Keys(edit.Get(s, "processes")) {
			d, _ := drawn(t, s, process, Marks{})
			checkClear(t, d)
		}
	}
}

func checkClear(t *testing.T, d *Drawing) {
	t.Helper()
	for i, n := range d.Nodes {
		for _, other := range d.Nodes[:i] {
			if n.Bounds().Overlaps(other.Bounds()) {
				t.Errorf("in %s, %s overlaps %s", d.Process, n.ID, other.ID)
			}
		}
		for _, a := range d.Arrows {
			for at := 1; at < len(a.Path); at++ {
				run := draw.Enclose(a.Path[at-1], a.Path[at])
				if slices.ContainsFunc([]draw.Rect{n.Box(), n.noteBox(), n.below()}, func(r draw.Rect) bool { return r.W > 0 && run.Overlaps(r.Grow(-1)) }) {
					t.Errorf("in %s, the arrow from %s to %s crosses %s", d.Process, a.From, a.To, n.ID)
				}
			}
		}
	}
}

func TestTheDrawingSaysWhatATaskDoes(t *testing.T) {
	s := model.Parse("", []byte(`
stores: {people: {label: People, file: data/people.csv}}
processes:
  p:
    tasks:
      read: {kind: input, store: people}
      find: {kind: lookup, from: read, store: people, match: {boss: id}}
      log: {kind: output, from: find.missing}
`))
	_, scene := drawn(t, s, "p", Marks{
		Rows:        map[string]map[string]int64{"find": {"missing": 2155}},
		Diagnostics: []model.Diagnostic{{Task: "log", Severity: model.Error}},
	})
	var texts []string
	for _, it := range scene.Items() {
		texts = append(texts, it.Text)
	}
	for _, want := range []string{"People", "people.csv", "Match:", "boss = id", "Not found", "2,155", "!"} {
		if !slices.Contains(texts, want) {
			t.Errorf("%q is not among %q", want, texts)
		}
	}
}

func TestABrokenProcessIsStillDrawn(t *testing.T) {
	s := model.Parse("", []byte(`
processes:
  p:
    tasks:
      a: {kind: filtre, from: b.nowhere}
      b: {kind: join, from: a, with: b, match: [1, 2]}
      c: just text
      d: {kind: union, from: [ghost, {x: y}, c]}
layout: {a: [NaN, 1e300], b: left, d: [100, 160]}
`))
	d, scene := drawn(t, s, "p", Marks{})
	if len(d.Nodes) != 4 || len(d.Arrows) != 3 || scene.Bounds().W > 2000 {
		t.Errorf("got %d tasks and %d arrows over %v", len(d.Nodes), len(d.Arrows), scene.Bounds())
	}
}

// field is a process of chains of filters, placed in a square.
func field(tasks int) *model.Scenario {
	var text, places strings.Builder
	side := 1
	for side*side < tasks {
		side++
	}
	text.WriteString("processes:\n  p:\n    tasks:\n")
	for i := range tasks {
		if i%side == 0 {
			fmt.Fprintf(&text, "      t%d: {kind: input}\n", i)
		} else {
			fmt.Fprintf(&text, "      t%d: {kind: %s, from: t%d, where: n > %[1]d}\n", i, []string{"filter", "lookup"}[i%2], i-1)
		}
		fmt.Fprintf(&places, "  t%d: [%d, %d]\n", i, i%side*170, i/side*150)
	}
	return model.Parse("", []byte(text.String()+"layout:\n"+places.String()))
}

func BenchmarkDrawing(b *testing.B) {
	for _, tasks := range []int{100, 2000, 20000} {
		s := field(tasks)
		b.Run(fmt.Sprint("build ", tasks), func(b *testing.B) {
			for b.Loop() {
				drawn(b, s, "p", Marks{})
			}
		})
		d, scene := drawn(b, s, "p", Marks{})
		b.Run(fmt.Sprint("move ", tasks), func(b *testing.B) {
			moved := edit.Place(s, map[string]draw.Point{"t5": draw.Pt(850, 40)})
			for b.Loop() {
				redrawn(b, d, moved)
			}
		})
		b.Run(fmt.Sprint("paint ", tasks), func(b *testing.B) {
			var painter raster.Painter
			img := image.NewRGBA(image.Rect(0, 0, 1280, 720))
			frame := raster.Frame{Camera: draw.Fit(scene.Bounds(), draw.Pt(1280, 720), 0), Scale: 1, Palette: draw.Light, Grid: true}
			for b.Loop() {
				painter.Clear(img, frame)
				painter.Paint(img, scene, frame)
			}
		})
	}
}

func TestLayoutKeepsOtherTasksOutOfAFrame(t *testing.T) {
	const size = 14
	for seed := range uint64(200) {
		random, text, members := rand.New(rand.NewPCG(seed, 0)), "processes:\n  p:\n    tasks:\n      t0: {kind: input}\n", [2][]string{}
		boxes := make([]draw.Rect, size)
		for i := 1; i < size; i++ {
			from := max(0, i-1-random.IntN(3))
			text, boxes[i].X = text+fmt.Sprintf("      t%d: {kind: filter, where: a > b, from: t%d%s}\n", i, from, []string{"", "", ".rejected"}[random.IntN(3)]), boxes[from].X+Pitch
			if g := random.IntN(5); g < len(members) {
				members[g] = append(members[g], fmt.Sprint("t", i))
			}
		}
		text += fmt.Sprintf("    groups: {a: {tasks: [%s]}, b: {tasks: [%s]}}\n", strings.Join(members[0], ", "), strings.Join(members[1], ", "))
		d := Read(model.Parse("", []byte(text)), "p", true)
		for id, at := range d.inRows(boxes) {
			d.Node(id).Center = at
		}
		for _, n := range d.Nodes {
			if slices.ContainsFunc(d.Nodes, func(o *Node) bool { return o != n && o.Bounds().Overlaps(n.Bounds()) }) {
				t.Fatalf("%s covers another task in\n%s", n.ID, text)
			}
			for _, g := range d.Groups {
				if !slices.Contains(g.Members, n) && Frame(g.Members).Overlaps(n.Bounds()) {
					t.Fatalf("%s is in the frame of %s in\n%s", n.ID, g.ID, text)
				}
			}
		}
	}
}

func TestAGroupWithinALineLeavesItStraight(t *testing.T) {
	d, _ := drawn(t, model.Parse("", []byte(`processes: {p: {groups: {g: {tasks: [b, c]}},
  tasks: {a: {kind: input}, b: {kind: sort, from: a}, c: {kind: sort, from: b}, d: {kind: output, from: c}}}}`)), "p", Marks{})
	for _, n := range d.Nodes {
		if n.Center.Y != d.Nodes[0].Center.Y {
			t.Errorf("%s has left the line", n.ID)
		}
	}
}
