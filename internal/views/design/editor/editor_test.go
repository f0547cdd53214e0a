package editor

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/draw"
	"millrace/internal/draw/route"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
)

func TestMovingABoxChangesOneLine(t *testing.T) {
	d := newDesk(t, "", orders)
	d.drag(d.at("keep"), draw.Pt(343, 318)) // within reach of spare's column
	if want := strings.Replace(orders, "[300, 200]", "[340, 320]", 1); d.bytes() != want {
		t.Errorf("got\n%s", d.bytes())
	}
}

func TestEscapeCancelsAnyGesture(t *testing.T) {
	d := newDesk(t, "", orders)
	for _, from := range []draw.Point{d.at("keep"), d.exit("read"), {X: 600, Y: 200}, {X: 900, Y: 900}} {
		d.hold(from, d.at("spare"), true)
		if !d.Busy() || !d.machine.Cancel() {
			t.Errorf("no gesture starts at %v", from)
		}
		if d.release(d.at("spare"), true); d.Busy() || d.history.CanUndo() || d.hidden != nil {
			t.Errorf("the gesture from %v left its mark", from)
		}
	}
}

func TestInsertingAndHealing(t *testing.T) {
	d := newDesk(t, "", orders)
	d.carry(Cargo{Kind: kinds.Named("derive")}, draw.Pt(200, 210))
	d.want("derive", "from", "read", "keep", "from", "derive")
	if gap := d.at("keep").X - d.at("derive").X; gap < 170 {
		t.Errorf("the filter is only %v after the new task", gap)
	}
	d.Delete()
	d.want("keep", "from", "read")
	d.drag(d.at("spare"), d.at("keep").Lerp(d.at("write"), 0.5))
	d.want("spare", "from", "keep", "write", "from", "spare")
}

func TestConnectingSaysWhatIsLegal(t *testing.T) {
	d := newDesk(t, "", orders)
	d.hold(d.exit("keep"), d.at("read"), false)
	lit, said := 0, ""
	for _, it := range d.overlay.Items() {
		if said += it.Text; it.Stroke == draw.Success {
			lit++
		}
	}
	if lit != 2 || !strings.Contains(said, "takes no arrow") { // write and spare
		t.Errorf("%d tasks are lit, and it says %q", lit, said)
	}
	if d.release(d.at("read"), false); d.refusal == nil || d.history.CanUndo() {
		t.Error("an input took an arrow")
	}
	d.drag(d.exit("keep"), draw.Pt(900, 700))
	d.kind.Answer(kinds.Named("distinct"), 0)
	d.want("distinct", "from", "keep")
}

func TestReconnectingEitherEnd(t *testing.T) {
	d := newDesk(t, "", orders)
	d.drag(draw.Pt(630, 200), d.at("spare"))
	d.want("spare", "from", "keep", "write", "from", "")
	d.drag(d.Arrow().Path[0], d.at("read"))
	d.want("spare", "from", "read")
	d.drag(d.Arrow().Path[0], d.at("write"))
	if d.want("spare", "from", "read"); d.refusal == nil {
		t.Error("an arrow may start at an output")
	}
}

func TestTheKeyboardAlone(t *testing.T) {
	d := newDesk(t, "", orders)
	d.Step(route.East, false) // write is nearest to the middle
	d.Step(route.West, false)
	d.Connect()
	d.Direction(route.South, 1)
	d.Confirm()
	d.want("spare", "from", "keep.rejected")
	d.Append()
	d.kind.Answer(kinds.Named("output"), d.kind.Exit)
	d.Confirm()
	d.text.Answer(" 小口 ")
	d.want("output", "from", "spare", "output", "label", "小口")
	if d.Direction(route.South, 5); d.at("output") != draw.Pt(510, 550) {
		t.Errorf("the output is at %v", d.at("output"))
	}
}

func TestAligningAndSpacing(t *testing.T) {
	d := newDesk(t, "", orders)
	d.hold(draw.Pt(10, 20), draw.Pt(800, 260), true)
	d.release(draw.Pt(800, 260), true)
	if d.Distribute(Across); d.at("keep") != draw.Pt(400, 200) || d.at("read").X != 100 || d.at("write").X != 700 {
		t.Errorf("spaced as\n%s", d.bytes())
	}
	d.SelectAll()
	if d.Align(Down, 1); d.at("read").Y != 500 || d.at("keep").Y != 506 { // a gateway is 12 lower than a task
		t.Errorf("aligned as\n%s", d.bytes())
	}
}

func TestLayoutOfTheSelectionLeavesTheRest(t *testing.T) {
	d := newDesk(t, "", orders)
	d.pick("keep", "write")
	s, err := d.Layout(true)(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if d.Apply(s); d.bytes() != strings.Replace(orders, "[700, 200]", "[470, 200]", 1) {
		t.Errorf("got\n%s", d.bytes())
	}
}

func TestPastingBringsWhatTheTasksNeed(t *testing.T) {
	dir := t.TempDir()
	d := newDesk(t, filepath.Join(dir, "a", "orders.etl.yaml"), orders)
	d.pick("keep", "write")
	text := d.Copy()
	d.Paste(text, nil)
	d.want("keep_2", "from", "", "keep_2", "label", "Große Aufträge 2", "write_2", "from", "keep_2", "write_2", "store", "large")

	other := newDesk(t, filepath.Join(dir, "b", "other.etl.yaml"), "millrace: 1\nstores: {large: {file: x.csv}}\nprocesses: {p: {tasks: {}}}\n")
	other.Paste(text, nil)
	other.want("write", "from", "keep", "write", "store", "large_2")
	s := other.Scenario()
	if edit.Get(s, "connections", "dw", "path").Text() != "../a/out/dw.duckdb" || !slices.Equal(edit.Keys(edit.Get(s, "params")), []string{"limit"}) {
		t.Errorf("got\n%s", other.bytes())
	}
	other.Paste("trim: {kind: select}", nil)
	other.want("trim", "kind", "select")
	for _, junk := range []string{"", "hello", "a: [", "- 1", "processes: 3"} {
		before := other.Scenario()
		if other.Paste(junk, nil); other.Scenario() != before || other.refusal == nil {
			t.Errorf("%q was pasted", junk)
		}
	}
}

func TestNotesAndGroups(t *testing.T) {
	d := newDesk(t, "", orders)
	first := d.Scenario()
	d.AddNote(draw.Pt(900, 600))
	if d.text.Answer("Ask: finance\n#1"); !edit.SameMeaning(first, d.Scenario()) {
		t.Error("a note changes the meaning")
	}
	d.pick("read", "keep")
	d.MakeGroup()
	d.text.Answer("Intake")
	d.drag(d.at("spare"), draw.Pt(220, 280))
	if members := idsOf(d.drawing.Groups[0].Members); !slices.Equal(members, []string{"read", "keep", "spare"}) {
		t.Errorf("the group holds %v", members)
	}
	title := d.drawing.Groups[0].Box.Min().Add(draw.Pt(30, 15))
	if d.drag(title, title.Add(draw.Pt(0, 100))); d.at("read").Y != 300 || d.at("spare").Y != 380 {
		t.Errorf("the group moved to\n%s", d.bytes())
	}
	d.Delete()
	d.click(d.at("note"))
	if d.Delete(); strings.Contains(d.bytes(), "note") || strings.Contains(d.bytes(), "group") || len(d.drawing.Nodes) != 4 {
		t.Errorf("deleting both left\n%s", d.bytes())
	}
}

func TestNotesAndGroupsCompileToNothing(t *testing.T) {
	const load = "millrace: 1\nstores: {a: {columns: {n: int}, rows: [[1]]}, b: {file: b.csv}}\nprocesses:\n  p:\n" +
		"    tasks: {r: {kind: input, store: a}, w: {kind: output, from: r, store: b}}\n"
	for remarks, faults := range map[string]int{"notes: {why: Because}": 0, "groups: {g: {label: All, tasks: [r, w]}}": 0, "notes: {why: [a]}": 1, "groups: {g: {size: 3}}": 1} {
		result := compile.Scenario(t.Context(), model.Parse("", []byte(load+"    "+remarks)), compile.Options{})
		if len(result.Diagnostics) != faults || len(result.Plan.Processes[0].Tasks) != 2 {
			t.Errorf("%s gives %v", remarks, result.Diagnostics)
		}
	}
}

func TestDroppingAStore(t *testing.T) {
	d := newDesk(t, "", orders)
	d.carry(Cargo{Store: "large"}, draw.Pt(1000, 800))
	d.carry(Cargo{Store: "orders"}, d.at("spare").Add(draw.Pt(200, 0)))
	d.carry(Cargo{Store: "orders"}, d.at("write"))
	d.want("input", "store", "large", "output", "from", "spare", "output", "store", "orders", "write", "store", "orders")
}

func TestASaveThatEndsDuringADragDoesNotCancelIt(t *testing.T) {
	d := newDesk(t, "", orders)
	to := draw.Pt(500, 700)
	d.hold(d.at("spare"), to, false)
	d.history.MarkSaved(model.Parse("", []byte(d.bytes())))
	if d.release(to, false); d.at("spare") != to {
		t.Errorf("the task is at %v", d.at("spare"))
	}
}
