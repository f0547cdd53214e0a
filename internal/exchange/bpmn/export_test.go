package bpmn

import (
	"strings"
	"testing"

	"millrace/internal/exchange/xmltree"
	"millrace/model"
)

func TestAnExportComesBackUnlessItWasRedrawn(t *testing.T) {
	scenario := model.Parse("", []byte(`millrace: 1
stores: {a: {file: a.csv}, b: {file: b.csv}}
processes: {copy: {tasks: {read: {kind: input, store: a, label: "<R&D> ]]>"}, write: {kind: output, from: read, store: b}}}}
control:
  begin: {kind: start, next: all}
  all: {kind: subprocess, next: done, abort: alarm, control: {s: {kind: start, next: r}, r: {kind: run, process: copy, next: e}, e: {kind: end}}}
  done: {kind: end}
  alarm: {kind: end, error: Failed}
`))
	data, err := Export(t.Context(), scenario)
	if err != nil {
		t.Fatal(err)
	}
	root, err := xmltree.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]int{"BPMNDiagram": 3, "BPMNShape": 10, "BPMNEdge": 6, "sequenceFlow": 6, "boundaryEvent": 1, "callActivity": 1} {
		if got := len(root.Find(name)); got != want {
			t.Errorf("there are %d of %s, not %d", got, name, want)
		}
	}
	if back := Carried(root); back == nil || !back.Root().Equal(scenario.Root()) {
		t.Errorf("another scenario came back from\n%s", data)
	}
	redrawn, _ := xmltree.Parse([]byte(strings.Replace(string(data), `name="write"`, `name="keep"`, 1)))
	if Carried(redrawn) != nil {
		t.Error("a change of the drawing went unnoticed")
	}
}
