package bpmn

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/exchange/xmltree"
	"millrace/internal/views/design"
	"millrace/model"
)

const header = xml.Header + `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI"
 xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:di="http://www.omg.org/spec/DD/20100524/DI" xmlns:millrace="` + namespace + `"
 id="definitions" targetNamespace="` + namespace + `" exporter="Millrace">
`

var elementOfStep = map[string]string{"start": "startEvent", "end": "endEvent", "and": "parallelGateway", "xor": "exclusiveGateway",
	"subprocess": "subProcess", "run": "callActivity", "sql": "scriptTask", "message": "sendTask", "wait": "receiveTask"}

type writer struct {
	scenario *model.Scenario
	ids      map[[2]string]string
	diagrams strings.Builder
}

// Export writes the control flow and each process as a BPMN process with its diagram. The first carries the whole scenario.
func Export(ctx context.Context, scenario *model.Scenario) ([]byte, error) {
	source, err := scenario.Bytes()
	if err != nil {
		return nil, err
	}
	w := &writer{scenario: scenario, ids: map[[2]string]string{}}
	sheets := edit.Keys(edit.Get(scenario, "processes"))
	if edit.HasControl(scenario) || len(sheets) == 0 {
		sheets = append([]string{edit.TopLevel}, sheets...)
	}
	var processes strings.Builder
	for _, sheet := range sheets {
		id, name := w.id("process", sheet), edit.Label(sheet, edit.Get(scenario, "processes", sheet))
		if sheet == edit.TopLevel {
			name = cmp.Or(edit.Get(scenario, "name").Text(), "Control")
		}
		body, err := w.sheet(ctx, sheet, id)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&processes, "<process id=\"%s\" name=\"%s\" isExecutable=\"false\">\n%s</process>\n", id, escape(name), body)
	}
	rest := w.diagrams.String() + "</definitions>\n"
	drawn, err := xmltree.Parse([]byte(header + processes.String() + rest))
	if err != nil {
		return nil, err
	}
	opening, body, _ := strings.Cut(processes.String(), "\n")
	return fmt.Appendf(nil, "%s%s\n<extensionElements><millrace:scenario drawing=\"%s\">%s</millrace:scenario></extensionElements>\n%s%s",
		header, opening, fingerprint(drawn), strings.ReplaceAll(escape(string(source)), "&#xA;", "\n"), body, rest), nil
}

// id numbers the elements, as our ids need not be names in XML.
func (w *writer) id(kind, key string) string {
	at := [2]string{kind, key}
	if w.ids[at] == "" {
		w.ids[at] = fmt.Sprint(kind, "_", len(w.ids)+1)
	}
	return w.ids[at]
}

// sheet returns the elements of a process or a level of control, and adds its diagram.
func (w *writer) sheet(ctx context.Context, sheet, owner string) (string, error) {
	drawing := design.Read(w.scenario, sheet, true)
	if _, err := drawing.Scene(ctx, design.Marks{}); err != nil {
		return "", err
	}
	var body, plane strings.Builder
	shape := func(id string, box draw.Rect) {
		fmt.Fprintf(&plane, "<bpmndi:BPMNShape id=\"%s_di\" bpmnElement=\"%[1]s\"><dc:Bounds x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\"/></bpmndi:BPMNShape>\n", id, box.X, box.Y, box.W, box.H)
	}
	isControl := strings.HasPrefix(sheet, edit.TopLevel)
	for _, node := range drawing.Nodes {
		if node.IsNote {
			continue
		}
		element, err := w.element(ctx, sheet, node, isControl)
		if err != nil {
			return "", err
		}
		body.WriteString(element)
		shape(w.id("step", node.ID), node.Box())
	}
	for _, arrow := range drawing.Arrows {
		id, from, name := w.id("flow", fmt.Sprint(len(w.ids))), w.id("step", arrow.From.Task), ""
		switch {
		case !isControl && arrow.From.Port != "main":
			name = arrow.From.Port
		case isControl && arrow.From.Port == edit.AbortPort && len(arrow.Path) > 0:
			fmt.Fprintf(&body, "<boundaryEvent id=\"%s_abort\" attachedToRef=\"%[1]s\"><errorEventDefinition/></boundaryEvent>\n", from)
			from += "_abort"
			shape(from, draw.Around(arrow.Path[0], 24, 24))
		case isControl:
			for _, way := range edit.Ways(arrow.From.Task, edit.Step(w.scenario, arrow.From.Task)) {
				if way.Link == arrow.Link {
					name = way.When
				}
			}
		}
		fmt.Fprintf(&body, "<sequenceFlow id=\"%s\" name=\"%s\" sourceRef=\"%s\" targetRef=\"%s\"/>\n", id, escape(name), from, w.id("step", arrow.To))
		fmt.Fprintf(&plane, "<bpmndi:BPMNEdge id=\"%s_di\" bpmnElement=\"%[1]s\">", id)
		for _, corner := range arrow.Path {
			fmt.Fprintf(&plane, "<di:waypoint x=\"%.0f\" y=\"%.0f\"/>", corner.X, corner.Y)
		}
		plane.WriteString("</bpmndi:BPMNEdge>\n")
	}
	// Editors open the first diagram, so a level goes before those inside it.
	diagram := fmt.Sprintf("<bpmndi:BPMNDiagram id=\"%s_diagram\"><bpmndi:BPMNPlane id=\"%[1]s_plane\" bpmnElement=\"%[1]s\">\n%s</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>\n", owner, plane.String())
	if isControl {
		diagram += w.diagrams.String()
		w.diagrams.Reset()
	}
	w.diagrams.WriteString(diagram)
	return body.String(), nil
}

func (w *writer) element(ctx context.Context, sheet string, node *design.Node, isControl bool) (string, error) {
	id, settings := w.id("step", node.ID), edit.Get(w.scenario, "processes", sheet, "tasks", node.ID)
	tag, name, attributes, inside := "task", edit.Label(node.ID, settings), "", ""
	if isControl {
		settings = edit.Step(w.scenario, node.ID)
		tag, name = cmp.Or(elementOfStep[node.Kind], tag), edit.StepName(w.scenario, node.ID)
	}
	if note := settings.Get("note").Text(); note != "" {
		inside = "<documentation>" + escape(note) + "</documentation>"
	}
	switch {
	case tag == "callActivity":
		attributes = ` calledElement="` + w.id("process", settings.Get("process").Text()) + `"`
	case tag == "endEvent" && settings.Get("error").Text() != "":
		inside += "<errorEventDefinition/>"
	}
	if isControl && len(settings.Get("for").Entries()) > 0 {
		inside += `<multiInstanceLoopCharacteristics isSequential="true"/>`
	}
	if tag == "subProcess" {
		body, err := w.sheet(ctx, node.ID+"/", id)
		if err != nil {
			return "", err
		}
		inside += "\n" + body
	}
	return fmt.Sprintf("<%s id=\"%s\" name=\"%s\"%s>%s</%[1]s>\n", tag, id, escape(name), attributes, inside), nil
}

func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
	return out.String()
}
