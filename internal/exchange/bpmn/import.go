// Package bpmn reads BPMN 2.0 diagrams as control flows.
package bpmn

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/exchange/build"
	"millrace/internal/exchange/xmltree"
	"millrace/internal/words"
)

type point struct{ x, y float64 }

// diagram is what all the levels of a file share, by the ids of its elements.
type diagram struct {
	centres map[string]point
	notes   map[string][]string
}

// Import reads the processes of a file. Several become subprocesses that run side by side.
func Import(root *xmltree.Node, b *build.Builder) error {
	if root.Space != "" && !strings.Contains(root.Space, "/BPMN/") {
		return errors.New("its <definitions> are not those of BPMN 2.0, but of " + words.Clip(root.Space, 80))
	}
	processes := slices.DeleteFunc(root.All("process"), func(p *xmltree.Node) bool { return !slices.ContainsFunc(p.Children, isFlowNode) })
	if len(processes) == 0 {
		return errors.New("it has no BPMN process with a step in it")
	}
	d := &diagram{centres: centres(root), notes: map[string][]string{}}
	d.readNotes(root, b)
	stateLosses(root, b)
	if carrier(root) != nil {
		b.Remark("Its steps or arrows were changed after Millrace exported it, so only the drawing is read, without the settings.")
	}
	pools := map[string]string{}
	for _, pool := range root.Find("participant") {
		pools[local(pool.Attr("processRef"))] = nameOf(pool)
	}
	title := func(p *xmltree.Node) string { return cmp.Or(pools[p.Attr("id")], nameOf(p)) }
	top := b.Control()
	if len(processes) == 1 {
		b.Name(cmp.Or(title(processes[0]), nameOf(root)))
		b.Note(d.noteOf(processes[0]))
		d.readLevel(processes[0], top, 1)
		return nil
	}
	b.Name(nameOf(root))
	start := top.Add("start", "")
	for _, process := range processes {
		step := top.Step(cmp.Or(title(process), "Process"), "process", process)
		step.Note(d.noteOf(process))
		step.Approximate("it starts together with the other processes of the file, and waits for none of them")
		id := step.Control("subprocess")
		top.Link(start, id, "")
		top.Link(id, top.Add("end", ""), "")
		d.readLevel(process, top.Body(id), 2)
	}
	return nil
}

func centres(root *xmltree.Node) map[string]point {
	found := map[string]point{}
	for _, shape := range root.Find("BPMNShape") {
		bounds := shape.Child("Bounds")
		number := func(name string) float64 {
			value, _ := strconv.ParseFloat(bounds.Attr(name), 64) // what is no number counts as 0
			return value
		}
		centre := point{number("x") + number("width")/2, number("y") + number("height")/2}
		if bounds != nil && math.Abs(centre.x)+math.Abs(centre.y) < 1e7 {
			found[local(shape.Attr("bpmnElement"))] = centre
		}
	}
	return found
}

// readNotes gives each annotation to the steps that it is tied to, or else to the scenario.
func (d *diagram) readNotes(root *xmltree.Node, b *build.Builder) {
	steps, ties := map[string]bool{}, map[string][]string{}
	for _, kind := range flowNodes {
		for _, node := range root.Find(kind) {
			steps[node.Attr("id")] = true
		}
	}
	for _, tie := range root.Find("association") {
		from, to := local(tie.Attr("sourceRef")), local(tie.Attr("targetRef"))
		ties[from], ties[to] = append(ties[from], to), append(ties[to], from)
	}
	for _, annotation := range root.Find("textAnnotation") {
		text, tied := annotation.Text("text"), false
		for _, id := range ties[annotation.Attr("id")] {
			if steps[id] {
				d.notes[id], tied = append(d.notes[id], text), true
			}
		}
		if !tied {
			b.Note(text)
		}
	}
}

func (d *diagram) noteOf(node *xmltree.Node) string {
	var texts []string
	for _, documentation := range node.All("documentation") {
		texts = append(texts, documentation.Text(""))
	}
	return strings.TrimSpace(strings.Join(append(texts, d.notes[node.Attr("id")]...), "\n"))
}

func stateLosses(root *xmltree.Node, b *build.Builder) {
	var lost []string
	for _, kind := range [][2]string{{"lane", "lane"}, {"messageFlow", "message flow"}, {"dataObject", "data object"}, {"dataStoreReference", "data store"},
		{"group", "group"}, {"conversation", "conversation"}, {"choreography", "choreography diagram"}} {
		if count := len(root.Find(kind[0])); count > 0 {
			lost = append(lost, words.Count(count, kind[1]))
		}
	}
	if len(lost) > 0 {
		b.Remark("Left out, having no counterpart: " + strings.Join(lost, ", ") + ".")
	}
}

func nameOf(node *xmltree.Node) string { return strings.Join(strings.Fields(node.Attr("name")), " ") }

// local drops the prefix that a reference may have.
func local(reference string) string { return reference[strings.LastIndex(reference, ":")+1:] }
