package edit

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/draw"
	"millrace/internal/kinds"
	"millrace/model"
)

const before = `millrace: 1
stores:
  s: {file: data/s.csv}
processes:
  p:
    tasks:
      # where it starts
      read: {kind: input, store: s}
      keep: {kind: filter, from: read, where: n > 1}
      both: {kind: union, from: [keep, keep.rejected]}
      pair: {kind: join, from: both}
      write: {kind: output, from: pair, store: s}
layout:
  read: [10, 20]
  keep: [200, 20]
`

func text(t *testing.T, s *model.Scenario) string {
	t.Helper()
	bytes, err := s.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return string(bytes)
}

func TestEditsChangeOnlyTheirLines(t *testing.T) {
	s := model.Parse(filepath.Join("home", "x.etl.yaml"), []byte(before))
	connect := func(from, to string) *model.Scenario {
		next, err := Connect(s, "p", ParseSource(from), to)
		if err != nil {
			t.Fatal(err)
		}
		return next
	}
	for name, c := range map[string]struct {
		edited  *model.Scenario
		changes []string // old text, new text, ...
	}{
		"move":            {Place(s, map[string]draw.Point{"keep": draw.Pt(250, 40)}), []string{"[200, 20]", "[250, 40]"}},
		"second inlet":    {connect("read", "pair"), []string{"from: both}", "from: both, with: read}"}},
		"only inlet":      {connect("keep.rejected", "write"), []string{"from: pair", "from: keep.rejected"}},
		"list of inlets":  {connect("read", "both"), []string{"keep.rejected]", "keep.rejected, read]"}},
		"disconnect":      {Disconnect(s, "p", Link{To: "both", Key: "from"}), []string{"[keep, keep.rejected]", "[keep.rejected]"}},
		"rename an exit":  {RenameExit(s, "p", Source{"keep", "rejected"}, "other"), []string{"keep.rejected", "keep.other"}},
		"save it further": {Relocate(s, filepath.Join("home", "copy")), []string{"data/s.csv", "../data/s.csv"}},
		"delete and heal": {DeleteTasks(s, "p", "keep"), []string{
			"      keep: {kind: filter, from: read, where: n > 1}\n", "", "[keep, keep.rejected]", "[read]", "  keep: [200, 20]\n", ""}},
	} {
		if got, want := text(t, c.edited), strings.NewReplacer(c.changes...).Replace(before); got != want {
			t.Errorf("%s gave\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestAnIllegalArrowSaysWhy(t *testing.T) {
	s := model.Parse("", []byte(before))
	for to, why := range map[string]string{"read": "takes no arrow", "pair": "itself", "keep": "loop", "s": "two tasks"} {
		if next, err := Connect(s, "p", ParseSource("pair"), to); err == nil || !strings.Contains(err.Error(), why) || next != s {
			t.Errorf("an arrow to %s gave %v, want an error with %q", to, err, why)
		}
	}
}

func TestInsertSplitsAnArrow(t *testing.T) {
	s, id := AddTask(model.Parse("", []byte(before)), "p", kinds.Named("sort"))
	s, err := Insert(s, "p", id, Links("both", Tasks(s, "p").Get("both"))[1])
	tasks := Tasks(s, "p")
	if got := strings.Join(Texts(tasks.Get("both").Get("from")), " ") + " < " + tasks.Get(id).Get("from").Text(); err != nil || got != "keep sort < keep.rejected" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRandomEditsSaveReloadAndUndo(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 7))
		history := model.NewHistory(model.Parse("", []byte(before)))
		for range 40 {
			s := randomEdit(random, history.Current())
			history.Push(s)
			if again := model.Parse("", []byte(text(t, s))); !again.Root().Equal(s.Root()) {
				t.Fatalf("seed %d reloads differently:\n%s", seed, text(t, s))
			}
			for _, task := range Tasks(s, "p").Entries() {
				for _, link := range Links(task.Key, task.Value) {
					if !Exists(s, link.From.Task) || Feeds(Tasks(s, "p"), task.Key, task.Key) {
						t.Fatalf("seed %d left a loose or looping arrow into %s:\n%s", seed, task.Key, text(t, s))
					}
				}
			}
		}
		for history.CanUndo() {
			history.Undo()
		}
		if got := text(t, history.Current()); got != before {
			t.Fatalf("seed %d undoes to\n%s", seed, got)
		}
	}
}

func randomEdit(random *rand.Rand, s *model.Scenario) *model.Scenario {
	ids := Keys(Tasks(s, "p"))
	added, fresh := AddTask(s, "p", kinds.All[random.IntN(len(kinds.All))])
	if len(ids) == 0 {
		return added
	}
	a, b := ids[random.IntN(len(ids))], ids[random.IntN(len(ids))]
	links := Links(a, Tasks(s, "p").Get(a))
	switch choice := random.IntN(7); {
	case choice == 0:
		return DeleteTasks(s, "p", a)
	case choice == 1:
		return Place(s, map[string]draw.Point{a: draw.Pt(random.Float64()*900-100, random.Float64()*900)})
	case choice == 2 && len(links) > 0:
		return Disconnect(s, "p", links[0])
	case choice == 3 && len(links) > 0:
		added, _ = Insert(added, "p", fresh, links[0]) // a refusal leaves the task loose
	case choice >= 5:
		added, _ = Connect(s, "p", ParseSource(a), b) // a refusal changes nothing
	}
	return added
}
