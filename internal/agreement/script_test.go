package agreement

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"millrace/internal/eval"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/db/dbtest"
	"millrace/internal/run/portable/script"
	"millrace/internal/run/portable/script/scripttest"
)

// tryScripts exports random scenarios, has the engine alone run them, and compares the targets with the evaluator's.
func tryScripts(t *testing.T, engine plan.Engine, count uint64, rehome func(seed uint64, text string) string, execute func(*testing.T, string) error) {
	var refused atomic.Uint64
	t.Cleanup(func() {
		if count >= 20 && refused.Load()*100 > count*2*mostRefused {
			t.Errorf("%d of %d scripts were refused", refused.Load(), count)
		}
	})
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			a := randomScenario(t, seed)
			a.rehome = func(text string) string {
				return rehome(seed, strings.ReplaceAll(text, "connection: lite, table: ", "connection: duck, table: "))
			}
			p := a.compile().Plan
			text, err := script.Export(p, engine)
			if err != nil {
				refused.Add(1)
				t.Log(err)
				return
			}
			want, err := eval.Run(t.Context(), p, run.World{})
			if err != nil {
				t.Fatal(err)
			}
			err = execute(t, text)
			if (err != nil) != (want.Abort != nil) || err != nil && !strings.Contains(err.Error(), "task ") && !strings.Contains(err.Error(), ".csv: ") && !strings.Contains(err.Error(), want.Abort.Cause) {
				t.Fatalf("the script ends with %v, the evaluator with %v\n%s", err, want.Abort, text)
			}
			for id, table := range want.Targets {
				got, err := run.PreviewStore(t.Context(), p.Store(id), 0)
				if err != nil || !slices.Equal(bagOf(*got), bagOf(table)) {
					t.Fatalf("%s: the script leaves %v (%v), the evaluator %v\n%s", id, got, err, bagOf(table), text)
				}
			}
		})
	}
}

func TestScriptsRunOnDuckDB(t *testing.T) {
	tryScripts(t, plan.OnDuckDB, max(*seeds/8, 1), func(_ uint64, text string) string { return text }, scripttest.DuckDB)
}

func TestScriptsRunInPsql(t *testing.T) {
	database := dbtest.New(t, plan.Postgres)
	address := url.URL{Scheme: "postgres", User: url.User(dbtest.User), Host: database.Address, Path: database.Name}
	rehome := func(seed uint64, text string) string {
		tables := fmt.Sprintf("connection: duck, table: seed%d_", seed)
		for _, ending := range []string{"jsonl", "parquet"} {
			text = regexp.MustCompile(`file: (\w+)\.`+ending).ReplaceAllString(text, "connection: duck, table: $1")
		}
		return onServer(strings.ReplaceAll(text, "connection: duck, table: ", tables), database)
	}
	tryScripts(t, plan.OnPostgres, max(*seeds/8, 1), rehome, func(t *testing.T, text string) error {
		path := filepath.Join(t.TempDir(), "script.sql")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		psql := exec.CommandContext(t.Context(), "psql", "-X", "-q", "-d", address.String(), "-f", path)
		psql.Env = append(os.Environ(), "PGPASSWORD="+dbtest.Password)
		if said, err := psql.CombinedOutput(); err != nil {
			return errors.Join(err, errors.New(string(said)))
		}
		return nil
	})
}
