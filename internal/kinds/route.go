package kinds

import (
	"strings"

	"millrace/internal/flow"
	"millrace/internal/plan"
)

var route = &Kind{
	Name: "route", Title: "Route", Help: "Sends each row to the first case that it meets.", Group: groupRows, Class: plan.Filtering, Gateway: true,
	Settings: []Setting{
		fromSetting,
		{Key: "cases", Label: "Cases", Type: Cases, Required: true, Help: "An exit's name and its condition. The first true one wins."},
	},
	Exits:   []Exit{{"default", "Otherwise", "Rows that meet no case."}},
	Example: "{kind: route, from: read, cases: {large: amount > 1000, medium: amount > 100}}",
	lower:   lowerRoute,
}

func lowerRoute(t *Task) {
	rest := t.in("from")
	scope := rest.Scope(t.Env)
	for _, entry := range t.Settings.Get("cases").Entries() {
		if strings.EqualFold(entry.Key, "default") || t.Plan.Exit(entry.Key) != nil {
			t.Fail("cases", entry.Value, "bad-value", "two exits would be named "+entry.Key, "Give the case another name.")
			continue
		}
		var taken flow.Flow
		taken, rest = rest.Split(t.condition("cases", entry.Value, entry.Key, scope))
		t.exit(entry.Key, taken)
	}
	t.exit("default", rest)
}
