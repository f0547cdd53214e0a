package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"millrace/internal/compile"
	"millrace/internal/event"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/db/dbtest"
	"millrace/model"
)

func TestMain(m *testing.M) {
	defer dbtest.Stop()
	m.Run()
}

// rig is an engine on a scenario in a folder of its own.
type rig struct {
	testing.TB
	dir      string
	plan     *plan.Plan
	engine   *Engine
	options  Options
	position uint64

	mutex   sync.Mutex
	results map[uint64]Result
	news    chan struct{}
	waits   chan error
}

const orders = `
  order: {event: true, record: //O, columns: {k: {type: text, path: "@k"}, n: {type: int, path: "@n"}, day: {type: date, path: "@day"}}}`

// rating doubles a key's rating and adds n, so that any change of order shows.
const rating = `
  rate:
    tasks:
      take: {kind: input, store: order}
      look: {kind: lookup, from: take, store: ratings, match: {k: k}, take: {rating: rating}, missing: keep}
      calc: {kind: derive, from: look, set: {rating: "(coalesce(rating, 0) * 2 + n) % 1000003"}}
      save: {kind: output, from: calc, store: ratings, mode: upsert}`

func connection(c *plan.Connection) string {
	if c.Path != "" {
		return fmt.Sprintf("{driver: %s, path: %q}", c.Driver, c.Path)
	}
	return fmt.Sprintf("{driver: %s, url: %q}", c.Driver, c.URL)
}

const duck = "{driver: duckdb, path: out/dw.duckdb}"

func newRig(t testing.TB, scenario string) *rig {
	r := &rig{TB: t, dir: t.TempDir(), results: map[uint64]Result{}, news: make(chan struct{}, 1), waits: make(chan error, 1)}
	r.plan = r.compile(scenario)
	return r
}

func (r *rig) compile(scenario string) *plan.Plan {
	r.Helper()
	result := compile.Scenario(r.Context(), model.Parse(filepath.Join(r.dir, "s.etl.yaml"), []byte("millrace: 1\n"+scenario)), compile.Options{})
	if result.Errors() > 0 {
		r.Fatalf("%+v", result.Diagnostics)
	}
	return result.Plan
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) put(name, content string) {
	r.must(os.WriteFile(filepath.Join(r.dir, name+".new"), []byte(content), 0o666))
	r.must(os.Rename(filepath.Join(r.dir, name+".new"), filepath.Join(r.dir, name)))
}

func offer[T any](to chan T, value T) {
	select {
	case to <- value:
	default:
	}
}

// start opens an engine, after closing the one before.
func (r *rig) start() *rig {
	if r.engine != nil {
		r.engine.Close()
	}
	r.options.Dir, r.options.Stream = filepath.Join(r.dir, "state"), "s"
	r.options.Done = func(results []Result) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		for _, result := range results {
			r.results[result.Position] = result
		}
		offer(r.news, struct{}{})
	}
	r.options.Waiting = func(_ []*plan.ETLet, cause error) {
		if cause != nil {
			offer(r.waits, cause)
		}
	}
	var err error
	r.engine, err = Open(r.plan, r.options)
	r.must(err)
	r.Cleanup(r.engine.Close)
	return r
}

// order makes the next delivery. An empty id leaves it without one.
func (r *rig) order(id, kind, k string, n any) Delivery {
	return r.deliver(fmt.Sprintf(`<E id=%q type=%q><O k=%q n="%v" day="2024-01-01"/></E>`, id, kind, k, n))
}

func (r *rig) deliver(text string) Delivery {
	e, err := event.Parse([]byte(text))
	r.must(err)
	r.position++
	return Delivery{Position: r.position, Event: e}
}

func (r *rig) submit(batch ...Delivery) { r.must(r.engine.Submit(r.Context(), batch)) }

func (r *rig) send(batch ...Delivery) {
	r.Helper()
	r.submit(batch...)
	ctx, cancel := context.WithTimeout(r.Context(), 40*time.Second)
	defer cancel()
	if err := r.engine.Drain(ctx); err != nil {
		offer(r.waits, err)
		r.Fatal(<-r.waits)
	}
}

func (r *rig) result(d Delivery) (*Result, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	result, done := r.results[d.Position]
	return &result, done
}

func (r *rig) await(d Delivery) *Result {
	for {
		if result, done := r.result(d); done {
			return result
		}
		<-r.news
	}
}

func lines(rows []plan.Row) []string {
	var texts []string
	for _, row := range rows {
		texts = append(texts, strings.Trim(fmt.Sprint(row), "[]"))
	}
	return texts
}

func (r *rig) rows(id string) []string {
	r.Helper()
	store := r.plan.Store(id)
	records, err := run.World{}.Read(r.Context(), store, store.Schema.Visible())
	r.must(err)
	var rows []plan.Row
	for _, record := range records {
		rows = append(rows, record.Values)
	}
	return lines(rows)
}

func (r *rig) expect(id string, want ...string) {
	r.Helper()
	if got := slices.Sorted(slices.Values(r.rows(id))); !slices.Equal(got, want) {
		r.Errorf("%s has %q, want %q", id, got, want)
	}
}
