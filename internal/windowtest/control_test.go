package windowtest

import (
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/run/history"
	"millrace/model"
)

const twoDimensions = `millrace: 1
stores:
  people: {file: people.csv, columns: {id: int}}
  goods: {columns: {id: int}, rows: [[7]]}
  dim_customer: {file: dim_customer.csv}
  dim_product: {file: dim_product.csv}
processes:
  customers:
    tasks:
      read_people: {kind: input, store: people}
      write_people: {kind: output, from: read_people, store: dim_customer, mode: replace}
  products:
    tasks:
      read_goods: {kind: input, store: goods}
      write_goods: {kind: output, from: read_goods, store: dim_product, mode: replace}
`

// addNext adds a step after the chosen one, from the chooser. Keys, if any, go to the chooser first.
func addNext(s *Screen, name string, keys ...string) {
	command(s, "Add a task")
	if keys != nil {
		s.Press(keys...)
	}
	s.Type(name)
	s.Key("Return")
}

// arrows lists those of the top level in a scenario's text, as from>to, or from!to on abort.
func arrows(text string) string {
	var all []string
	for _, step := range edit.Steps(model.Parse("", []byte(text)), edit.TopLevel).Entries() {
		for _, way := range edit.Ways(step.Key, step.Value) {
			all = append(all, step.Key+map[string]string{"next": ">", "abort": "!"}[way.Key]+way.To)
		}
	}
	return strings.Join(all, " ")
}

func TestParallelLoadsAreDrawnVerifiedBrokenAndRun(t *testing.T) {
	d := desk{T: t, home: t.TempDir()}
	d.path = filepath.Join(d.home, "refresh.etl.yaml")
	d.write(twoDimensions)
	writeFile(t, filepath.Join(d.home, "people.csv"), "id\n1\n2\n")

	d.sit(func(s *Screen) {
		s.Await("the first load is drawn", draw.Light[draw.Surface], Stage)
		s.Key("ctrl+Up")
		addNext(s, "parallel") // the join
		s.Key("alt+Right", "Delete")
		command(s, "Go to start")
		addNext(s, "parallel")
		addNext(s, "products")
		s.Await("the new step lacks its arrow", draw.Light[draw.Danger], Stage)
		s.Key("ctrl+shift+m")
		s.Key("Return")
		s.Key("Down", "Down", "Down", "Return") // past customers and the end, to the join
		command(s, "Go to customers")
		addNext(s, "end", "Tab")
		s.Key("ctrl+s")
		awaitTitle(s, "refresh")
		const want = "start>and_2 customers>and customers!end_2 and>end and_2>customers and_2>products products>and"
		if got := arrows(d.read("refresh.etl.yaml")); got != want {
			t.Errorf("drew %s, want %s", got, want)
			return
		}

		// That end comes with an error. Without one, the join waits for ever after an abort.
		s.Key("ctrl+Return", "Tab")
		s.Key("ctrl+a", "BackSpace")
		s.Key("ctrl+shift+v")
		s.Await("the verdict is a deadlock", draw.Light[draw.DangerSoft], Panel)
		command(s, "Replay the next finding")
		s.Await("the net shows the stuck token", draw.Light[draw.DangerSoft], Stage)
		s.Key("ctrl+1")
		command(s, "Go to end_2")
		s.Key("ctrl+Return", "Tab")
		s.Type("No customers")
		s.Key("ctrl+shift+v")
		s.Await("the verdict holds", draw.Light[draw.SuccessSoft], Panel)

		s.Press("ctrl+r")
		d.awaitRuns(s, history.Committed)
		s.Until("the run has ended the simulation", func() bool { return s.Find(draw.Light[draw.DangerSoft], Stage).Empty() })
		writeFile(t, filepath.Join(d.home, "people.csv"), "id\n3\nfour\n")
		s.Settle()
		s.Press("ctrl+r")
		d.awaitRuns(s, history.Committed, history.Aborted)
		s.Await("the drawing marks the abort", draw.Light[draw.DangerSoft], Stage)
	}, d.path)
	if customers, products := d.read("dim_customer.csv"), d.read("dim_product.csv"); customers != "id\n1\n2\n" || products != "id\n7\n" {
		t.Errorf("the targets hold %q and %q", customers, products)
	}
}
