package pg_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"millrace/internal/compile"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/db/dbtest"
	"millrace/model"
)

func TestMain(m *testing.M) {
	defer dbtest.Stop()
	m.Run()
}

// project is a scenario on an empty database, which it calls dw.
type project struct {
	*dbtest.Database
	t         *testing.T
	dir, text string
	options   run.Options
}

func newProject(t *testing.T, body string, setup ...string) *project {
	d := dbtest.New(t, plan.Postgres)
	d.Exec(setup...)
	text := fmt.Sprintf("millrace: 1\nconnections:\n  dw: {driver: postgres, url: %q}%s", d.Connection.URL, body)
	return &project{d, t, t.TempDir(), text, run.Options{Engine: plan.OnPostgres}}
}

func (p *project) put(name, content string) {
	p.t.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) compile() *plan.Plan {
	p.t.Helper()
	result := compile.Scenario(p.t.Context(), model.Parse(filepath.Join(p.dir, "s.etl.yaml"), []byte(p.text)), compile.Options{Sources: run.World{}})
	for _, diagnostic := range result.Diagnostics {
		if diagnostic.Severity == model.Error {
			p.t.Fatal(diagnostic)
		}
	}
	return result.Plan
}

func (p *project) run(ctx context.Context) *run.Report { return run.Run(ctx, p.compile(), p.options) }

func (p *project) commits() *run.Report {
	p.t.Helper()
	report := p.run(p.t.Context())
	if report.Status != run.Committed {
		p.t.Fatal(report.Status, report.Err)
	}
	return report
}

func (p *project) aborts(cause string) {
	p.t.Helper()
	p.expectAbort(p.run(p.t.Context()), cause)
}

func (p *project) expectAbort(report *run.Report, cause string) {
	p.t.Helper()
	if report.Status != run.Aborted || !strings.Contains(report.Err.Error(), cause) || strings.Contains(report.Err.Error(), "s3cr3t") {
		p.t.Errorf("got %s, %v; want an abort with %q", report.Status, report.Err, cause)
	}
}

func (p *project) expectFile(name, want string) {
	p.t.Helper()
	if got, err := os.ReadFile(filepath.Join(p.dir, name)); string(got) != want {
		p.t.Errorf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

func (p *project) expectRows(report *run.Report, want string) {
	p.t.Helper()
	if got := strings.ReplaceAll(fmt.Sprint(report.Rows), "map", ""); got != want {
		p.t.Errorf("the counts are\n%s; want\n%s", got, want)
	}
}

// start runs the scenario in the background.
func (p *project) start(ctx context.Context) <-chan *run.Report {
	compiled, ended := p.compile(), make(chan *run.Report, 1)
	go func() { ended <- run.Run(ctx, compiled, p.options) }()
	return ended
}

// awaitSleepers returns once so many of this database's statements are in pg_sleep.
func (p *project) awaitSleepers(n string) {
	p.t.Helper()
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if p.Rows("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'")[0] == n {
			return
		}
	}
	p.t.Fatalf("there never were %s statements asleep", n)
}
