package events_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/events/adapter"

	"millrace/internal/events"
)

func TestATargetThatIsAwayShowsInHealthAndMetrics(t *testing.T) {
	path := write(t, strings.Replace(ratings, "dw.duckdb", "out/dw.duckdb", 1)+"  adapters: {web: {kind: http, listen: \"127.0.0.1:0\"}}")
	obstacle := filepath.Join(filepath.Dir(path), "out")
	check(t, os.WriteFile(obstacle, nil, 0o600))
	c := start(t, path)
	expect := func(page string, status int, texts ...string) {
		t.Helper()
		url := strings.TrimSuffix(c.Stats().Adapters[0].Address, "/events") + page
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
		check(t, err)
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		body, _ := io.ReadAll(response.Body)
		check(t, response.Body.Close())
		for _, text := range texts {
			if response.StatusCode != status || !strings.Contains(string(body), text) {
				t.Errorf("%s: want %d and %q, got %d and %s", page, status, text, response.StatusCode, body)
			}
		}
	}

	check(t, c.Take(t.Context(), adapter.Message{Adapter: "web", Body: order("1", "3")}))
	await(t, c, func(s events.Stats) bool { return len(s.Troubles) == 1 && s.Lag > 0 })
	expect("/healthz", http.StatusServiceUnavailable, "the stores of rate")
	expect("/metrics", http.StatusOK, "millrace_events_waiting 1\n", "millrace_troubles 1\n", "millrace_events_failed_total 0\n")

	check(t, os.Remove(obstacle))
	await(t, c, func(s events.Stats) bool { return len(s.Troubles) == 0 && s.Handled == 1 && s.Waiting == 0 })
	expect("/healthz", http.StatusOK, "ok")
	expect("/metrics", http.StatusOK, `millrace_etlet_runs_total{etlet="rate",outcome="success"} 1`, `millrace_evaluator_metric{evaluator="sum",metric="rating"} 3`)
}
