package events_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"millrace/internal/compile"
	"millrace/internal/events"
	"millrace/internal/events/adapter"
	"millrace/internal/events/testbus"
	"millrace/internal/run"
	"millrace/model"
)

const ratings = `millrace: 1
connections:
  dw: {driver: duckdb, path: dw.duckdb}
stores:
  order_event: {event: true, record: //Order, columns: {customer: {type: text, path: "@Customer"}, points: {type: int, path: "@Points"}}}
  ratings: {connection: dw, table: ratings, key: [customer], columns: {customer: text, rating: int}}
processes:
  rate_customer:
    tasks:
      take: {kind: input, store: order_event}
      so_far: {kind: lookup, from: take, store: ratings, match: {customer: customer}, take: {rating: rating}, missing: keep}
      rerate: {kind: derive, from: so_far, set: {rating: "coalesce(rating, 0) + points"}}
      save: {kind: output, from: rerate, store: ratings, mode: upsert}
events:
  etlets:
    rate: {process: rate_customer, serialize: /*/Order/@Customer, triggers: [{event: ORDER}]}
  evaluators:
    sum:
      after: rate
      over: rerate
      result: rating
`

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.etl.yaml")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tryStart(t *testing.T, path string, options events.Options) (*events.Container, error) {
	t.Helper()
	scenario, err := model.Open(path)
	check(t, err)
	compiled := compile.Scenario(t.Context(), scenario, compile.Options{Sources: run.World{}})
	if compiled.Errors() > 0 {
		t.Fatal(compiled.Diagnostics)
	}
	options.Scenario, options.Patience, options.BrokerPort = path, 100*time.Millisecond, -1
	return events.Start(t.Context(), compiled.Plan, options)
}

func start(t *testing.T, path string) *events.Container {
	t.Helper()
	return startWith(t, path, events.Options{})
}

func startWith(t *testing.T, path string, options events.Options) *events.Container {
	t.Helper()
	c, err := tryStart(t, path, options)
	check(t, err)
	t.Cleanup(func() { _ = c.Stop() })
	return c
}

func order(id, points string) []byte {
	return fmt.Appendf(nil, `<Event id=%q type="ORDER"><Order Customer="A" Points=%q/></Event>`, id, points)
}

func send(t *testing.T, c *events.Container, raw []byte) events.Story {
	t.Helper()
	story, err := c.Send(t.Context(), raw)
	check(t, err)
	return story
}

func await(t *testing.T, c *events.Container, reached func(events.Stats) bool) {
	t.Helper()
	for began := time.Now(); !reached(c.Stats()); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatalf("stuck at %+v", c.Stats())
		}
	}
}

func TestStoriesAndFigures(t *testing.T) {
	c := start(t, write(t, ratings))
	send(t, c, order("1", "3"))
	want := events.Story{Runs: []events.Run{{ETLet: "rate"}}, Results: []events.Result{{Evaluator: "sum", Result: "8"}}}
	if got := send(t, c, order("2", "5")); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if !send(t, c, order("1", "3")).Repeat {
		t.Error("a repeat was not seen as one")
	}
	send(t, c, order("3", "many"))
	send(t, c, []byte(`{"type": "OTHER"}`))
	check(t, c.Drain(t.Context()))

	s := c.Stats()
	if got := [...]int64{s.Received, s.Handled, s.Repeats, s.Failed, s.Ignored, s.Kept, s.Waiting, s.ETLets[0].Succeeded}; got != [...]int64{5, 5, 1, 1, 1, 1, 0, 2} {
		t.Errorf("got %+v", s)
	}
	if got := s.Evaluators[0].Metrics[1]; got != (events.Metric{Name: "rating", Count: 2, Last: 8, Min: 3, Max: 8, Sum: 11}) {
		t.Errorf("got %+v", got)
	}
	if c.Take(t.Context(), adapter.Message{Body: order("4", "1")}) == nil {
		t.Error("a stopped container took an event")
	}
}

func TestAKeyStandsInForAnID(t *testing.T) {
	c := start(t, write(t, ratings))
	check(t, c.Take(t.Context(), []adapter.Message{
		{Body: order("", "1"), Key: "file"}, {Body: order("", "1"), Key: "file"}, {Body: order("", "10")}, {Body: order("", "10")},
	}...))
	if got := send(t, c, order("", "100")).Results[0].Result; got != "121" {
		t.Errorf("got %s", got)
	}
}

func TestOneContainerAndItsStateFromOutside(t *testing.T) {
	path := write(t, ratings)
	c, state := start(t, path), events.StateOf(path)
	_, err := tryStart(t, path, events.Options{})
	if _, held := errors.AsType[*events.HeldError](err); !held || !strings.Contains(err.Error(), strconv.Itoa(os.Getpid())) || state.Holder() == "" {
		t.Errorf("got %v, and the holder %q", err, state.Holder())
	}
	check(t, state.Send(order("1", "many"), "by hand"))
	await(t, c, func(s events.Stats) bool { return s.Kept == 1 })
	_, err = state.Retry(1)
	check(t, err)
	await(t, c, func(s events.Stats) bool { return s.Failed == 2 })
	check(t, c.Stop())
	if f, err := state.Failure(1); err != nil || f.Attempts != 2 || f.Retrying || state.Holder() != "" {
		t.Errorf("got %+v, %v, and the holder %q", f, err, state.Holder())
	}
}

func TestCallsOutliveARestartAndHoldUpNothing(t *testing.T) {
	var status, redirected atomic.Int32
	keys, bodies := make(chan string, 1000), make(chan string, 1000)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/elsewhere" {
			redirected.Add(1)
		}
		body, _ := io.ReadAll(r.Body)
		keys <- r.Header.Get("Idempotency-Key")
		code := int(status.Load())
		if code == http.StatusOK {
			bodies <- string(body)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(code)
	}))
	defer receiver.Close()
	t.Setenv("HOOK", receiver.URL+"/hook?token=hunter2")
	path := write(t, ratings+`      answer: [{call: "${env:HOOK}"}]`)

	status.Store(http.StatusServiceUnavailable)
	c := start(t, path)
	send(t, c, order("1", "3"))
	send(t, c, order("2", "5"))
	send(t, c, order("1", "3"))
	if err := c.Drain(t.Context()); err == nil || !strings.Contains(err.Error(), "503") || !strings.Contains(err.Error(), "2 answers") {
		t.Fatalf("got %v", err)
	}

	status.Store(http.StatusTemporaryRedirect)
	c = start(t, path)
	await(t, c, func(s events.Stats) bool { return s.Kept == 2 })

	status.Store(http.StatusOK)
	_, err := events.StateOf(path).RetryAll()
	check(t, err)
	want := `{"key":"` + <-keys + `","event":"1","type":"ORDER","evaluator":"sum","result":3,"metrics":{"customer":"A","points":3,"rating":3}}`
	if got := <-bodies; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	check(t, c.Drain(t.Context()))
	if s := c.Stats(); s.AnswersSent != 2 || s.Kept != 0 || redirected.Load() != 0 {
		t.Errorf("got %+v, and %d redirects", s, redirected.Load())
	}
}

func TestScenariosShareABrokerAndNothingElse(t *testing.T) {
	url, stop, err := testbus.Serve(t.TempDir())
	check(t, err)
	t.Cleanup(stop)
	client, err := testbus.Connect(url)
	check(t, err)
	defer client.Close()
	heard := make(chan string, 10)
	check(t, client.Listen("sums", func(body []byte) { heard <- string(body) }))

	text := ratings + "      answer: [{result: 2, publish: sums}]\n  broker: " + url
	first, second := start(t, write(t, text)), start(t, write(t, text))
	send(t, first, order("1", "1"))
	send(t, second, order("1", "2"))
	if got := <-heard; !strings.Contains(got, `"result":2`) {
		t.Errorf("got %s", got)
	}
	for _, c := range []*events.Container{first, second} {
		if check(t, c.Drain(t.Context())); c.Stats().Handled != 1 {
			t.Errorf("got %+v", c.Stats())
		}
	}
}
