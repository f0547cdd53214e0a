package document

import (
	"testing"

	"fyne.io/fyne/v2/test"

	"millrace/model"
	"millrace/ui/internal/shell"
)

func TestASaveRenewsLineNumbersAndKeepsThePlan(t *testing.T) {
	const text = "millrace: 1\nprocesses: {p: {tasks: {}}}\nstores: {s: {file: a.csv, colour: red}}\n"
	s := shell.New(test.NewTempApp(t).NewWindow(""), nil)
	d, published := &Document{shell: s}, make(chan *shell.Design)
	s.OnDesign(func() { published <- s.Design() })
	lineOfFault := func() (int, *shell.Design) {
		d.compile()
		design := <-published
		for _, fault := range design.Diagnostics {
			if fault.Code == "unknown-key" {
				return fault.Line, design
			}
		}
		return 0, design
	}
	s.Load(model.Parse("", []byte(text)), "p")
	before, opened := lineOfFault()
	s.MarkSaved(model.Parse("", []byte("# Two\n# lines\n"+text)))
	if after, saved := lineOfFault(); before != 3 || after != 5 || saved.Plan != opened.Plan {
		t.Errorf("the fault went from line %d to %d; the plan is the same: %t", before, after, saved.Plan == opened.Plan)
	}
}
