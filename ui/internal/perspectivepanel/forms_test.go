package perspectivepanel

import (
	"testing"

	"millrace/internal/plan"
	"millrace/model"
)

func TestARoleKeepsOnlyItsLastPlayer(t *testing.T) {
	scenario := model.Parse("", []byte("millrace: 1\nstores: {sales: {}}\nprocesses: {sales: {}}\nroles: {keeper: {store: sales}}\n"))
	role, draft := plan.Party{Sort: plan.ARole, ID: "keeper"}, scenario.Root().Get("roles").Get("keeper")
	if _, lack := settled(scenario, role, draft); lack == "" {
		t.Error("a role that nothing plays was kept")
	}
	settings, lack := settled(scenario, role, draft.With(playerKey, model.Text("process:sales")))
	if want := model.Map().With("process", model.Text("sales")); lack != "" || !settings.Equal(want) {
		t.Errorf("got %v, %q", settings.Entries(), lack)
	}
}
