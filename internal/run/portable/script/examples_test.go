package script_test

import (
	"strings"
	"testing"

	"millrace/assets"
	"millrace/internal/plan"
)

func TestExamplesExportWithTheRowsOfARun(t *testing.T) {
	for _, name := range []string{"sales", "customer-history", "surrogate-keys", "blueprints-parallel"} {
		t.Run(name, func(t *testing.T) {
			targets := func(load func(site, *plan.Plan)) (all string) {
				s := site{t, t.TempDir(), plan.OnDuckDB, nil}
				must(assets.WriteExample(name, s.dir))
				p := s.compile(string(assets.ExampleSource(name)))
				load(s, p)
				for _, store := range p.Stores {
					if store.Target {
						all += store.ID + ":\n" + contentOf(t, store) + "\n"
					}
				}
				return all
			}
			if got, want := targets(site.script), targets(site.run); got != want || !strings.Contains(got, "(") {
				t.Errorf("the script gives\n%s\nand a run\n%s", got, want)
			}
		})
	}
}

func contentOf(t *testing.T, store *plan.Store) string {
	database, from := "", store.Table
	if store.File != nil {
		from = "'" + store.File.Path + "'"
	} else {
		database = store.Connection.Path
	}
	return askDuckDB(t, database, "SELECT coalesce(string_agg(v, chr(10) ORDER BY v), '') FROM (SELECT CAST(row(*COLUMNS(*)) AS text) AS v FROM "+from+")")
}
