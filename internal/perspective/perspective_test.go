package perspective

import (
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/model"
)

// The hospital of the process metamodel, with a second flow in the first process that has nothing to do with beds.
const hospital = `millrace: 1
connections:
  dw: {driver: postgres, url: "postgres://ann:secret@localhost/dw"}
stores:
  buffer: {columns: {h_id: int, day: date, beds: int, remark: text, open: bool}, rows: []}
  staff: {columns: {name: text}, rows: []}
  names: {file: names.csv}
  backup: {columns: {h_id: int}, rows: []}
  class_info: {connection: dw, table: class_info, columns: {h_id: int, day: date, beds: int, remark: text}}
  v1: {file: v1.csv}
processes:
  load:
    tasks:
      read: {kind: input, store: buffer}
      only: {kind: filter, from: read, where: open}
      write: {kind: output, from: only, store: class_info, mode: append}
      people: {kind: input, store: staff}
      list: {kind: output, from: people, store: names, mode: replace}
  aggregation:
    tasks:
      classes: {kind: input, store: class_info}
      sum: {kind: aggregate, from: classes, by: [h_id, day], set: {sum_beds: sum(beds)}}
      keep: {kind: output, from: sum, store: v1, mode: replace}
stakeholders:
  planner: {}
concepts:
  capacity: {stores: [v1]}
roles:
  summing: {process: aggregation, owner: planner, relates: [{to: class_info, due_to: loading}]}
  spare: {store: backup, relates: [{to: buffer, as: suitable}]}
  planning: {stakeholder: planner, relates: [{to: capacity}]}
`

func designOf(t *testing.T, scenario *model.Scenario) *Design {
	t.Helper()
	result := compile.Scenario(t.Context(), scenario, compile.Options{})
	if result.Errors() > 0 {
		t.Fatal(result.Diagnostics)
	}
	return Of(scenario, result.Plan)
}

func TestDependencies(t *testing.T) {
	d := designOf(t, model.Parse("", []byte(hospital)))
	for _, c := range []struct {
		id         string
		transitive bool
		word, want string
	}{
		{"aggregation", false, "depends on", "class_info: loading · h_id, day, beds"},
		{"summing", false, "depends on", "class_info: loading · h_id, day, beds"},
		{"class_info", false, "depends on", "load: h_id, day, beds, remark"},
		{"v1", true, "depends on", "aggregation: h_id, day, sum_beds; class_info: h_id, day, beds · via aggregation; " +
			"load: h_id, day, beds · via aggregation → class_info; buffer: h_id, day, beds, open · via aggregation → class_info → load"},
		{"staff", true, "needed by", "load: name; names: name · via load"},
		{"class_info", true, "needed by", "aggregation: loading · h_id, day, beds; v1: h_id, day, beds · via aggregation; " +
			"capacity: h_id, day, beds · via v1 → aggregation; planner: h_id, day, beds · via capacity → v1 → aggregation"},
		{"buffer", false, "alternative", "backup: "},
		{"spare", false, "can replace", "buffer: "},
		{"planner", false, "answers for", "summing: "},
		{"class_info", false, "location", ": table class_info on dw"},
	} {
		party, err := d.Find(c.id)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, section := range d.View(t.Context(), party, c.transitive).Sections() {
			for _, line := range section.Lines {
				if line.Word == c.word {
					got = append(got, line.Link.ID+": "+line.Text)
				}
			}
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s %s\ngot  %s\nwant %s", c.id, c.word, strings.Join(got, "; "), c.want)
		}
	}
}

func TestDeletingLeavesNoMention(t *testing.T) {
	s := edit.DeleteParty(model.Parse("", []byte(hospital)), plan.Party{Sort: plan.AStakeholder, ID: "planner"})
	s = edit.DeleteStore(edit.DeleteProcess(edit.DeleteStore(s, "backup"), "aggregation"), "v1")
	if purpose := designOf(t, s).plan.Purpose; len(purpose.Roles)+len(purpose.Concepts[0].Stores) > 0 {
		t.Errorf("left %+v", purpose)
	}
}

func TestANewConceptTakesItsStoresAndAFreeID(t *testing.T) {
	settings := model.Map().With("label", model.Text("Buffer")).With("stores", edit.TextList([]string{"v1"}))
	s, party := edit.SetParty(model.Parse("", []byte(hospital)), plan.Party{Sort: plan.AConcept}, settings)
	if concept := designOf(t, s).plan.Purpose.Concept("buffer_2"); party.ID != "buffer_2" || !slices.Equal(concept.Stores, []string{"v1"}) {
		t.Errorf("got %v, %+v", party, concept)
	}
}
