package editor

import (
	"math/rand/v2"
	"strings"
	"testing"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/kinds"
)

// controlDesk shows the implied chain start, load, end.
func controlDesk(t *testing.T) *desk {
	d := newDesk(t, "", orders)
	d.level = edit.TopLevel
	d.redraw()
	return d
}

// wantSteps checks the arrows of the level, written from>to, or from!to on abort, and with any condition.
func (d *desk) wantSteps(want string) {
	d.t.Helper()
	var got []string
	for _, step := range d.Sheet().Shapes(d.Scenario()) {
		for _, way := range edit.Ways(step.Key, step.Value) {
			got = append(got, strings.TrimSpace(step.Key+map[string]string{"next": ">", "abort": "!"}[way.Key]+way.To+" "+way.When))
		}
	}
	if got := strings.ReplaceAll(strings.Join(got, ", "), d.level, ""); got != want {
		d.t.Errorf("the arrows are %s, want %s (refusal: %v)", got, want, d.refusal)
	}
}

func TestStepsAreEditedLikeTasks(t *testing.T) {
	d := controlDesk(t)
	d.click(d.at("control/load"))
	if edit.HasControl(d.Scenario()) {
		t.Error("a click wrote the chain down")
	}
	d.Add(kinds.StepNamed("xor"))
	d.wantSteps("start>load, load>xor, xor>end")

	onAbort := d.handle(d.drawing.Node("control/load"), 1).Rect.Center()
	d.drag(onAbort, onAbort.Add(draw.Pt(100, 200)))
	d.kind.Answer(kinds.StepNamed("end"), 0)
	if got := edit.Step(d.Scenario(), "control/end_2").Get("error").Text(); !strings.HasSuffix(got, " failed") {
		t.Errorf("the end on an abort arrow has the error %q", got)
	}
	d.drag(d.exit("control/xor"), d.at("control/end_2"))
	d.text.Answer("rows('read') = 0")
	d.wantSteps("start>load, load>xor, load!end_2, xor>end, xor>end_2 rows('read') = 0")

	if d.drag(d.exit("control/load"), d.at("control/end")); d.refusal == nil || !strings.Contains(d.refusal.Error(), "gateway") {
		t.Errorf("a second arrow out of a task: %v", d.refusal)
	}
	d.carry(Cargo{Kind: kinds.StepNamed("wait")}, draw.Along(d.drawing.Arrows[0].Path, 0.5))
	d.wantSteps("start>wait, load>xor, load!end_2, xor>end, xor>end_2 rows('read') = 0, wait>load")
	d.click(d.at("control/load"))
	d.Delete()
	d.wantSteps("start>wait, xor>end, xor>end_2 rows('read') = 0, wait>xor")

	for d.history.CanUndo() {
		d.history.Undo()
	}
	if d.bytes() != orders {
		t.Errorf("undone:\n%s", d.bytes())
	}
}

func TestADoubleClickGoesDown(t *testing.T) {
	d := controlDesk(t)
	d.click(d.at("control/load"))
	d.Add(kinds.StepNamed("subprocess"))
	for key, want := range map[string]string{"control/load": "load", "control/subprocess": "control/subprocess/"} {
		d.click(d.at(key))
		if d.doubleClicked(d.pointer(d.at(key), false)); d.chosen != (Choice{Process: want}) {
			t.Errorf("%s opened %+v", key, d.chosen)
		}
	}
	d.level = "control/subprocess/"
	d.redraw()
	d.click(d.at(d.level + "start"))
	d.Add(kinds.StepNamed("sql"))
	d.wantSteps("start>sql, sql>end")
}

func TestNoGestureLeavesAnArrowToNoStep(t *testing.T) {
	d, random := controlDesk(t), rand.New(rand.NewPCG(7, 7))
	for range 150 {
		nodes := d.drawing.Nodes
		n, other := nodes[random.IntN(len(nodes))], nodes[random.IntN(len(nodes))]
		switch d.pick(n.ID); random.IntN(7) {
		case 0, 1:
			d.Add(kinds.AllSteps[random.IntN(len(kinds.AllSteps))])
		case 2:
			if len(n.Exits) > 0 {
				d.drag(d.handle(n, random.IntN(len(n.Exits))).Rect.Center(), other.Center)
			}
		case 3:
			d.Duplicate()
		case 4:
			if d.NextArrow(); d.Arrow() != nil {
				d.drag(draw.Along(d.Arrow().Path, random.Float64()), other.Center)
			}
		default:
			d.Delete()
		}
		for _, step := range d.Sheet().Shapes(d.Scenario()) {
			for _, way := range edit.Ways(step.Key, step.Value) {
				if !d.exists(d.Scenario(), way.To) {
					t.Fatalf("%s leads to %s in\n%s", step.Key, way.To, d.bytes())
				}
			}
		}
	}
}
