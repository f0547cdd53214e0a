package events_test

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"millrace/internal/event"
	"millrace/internal/events"
	"millrace/internal/events/adapter"
	"millrace/internal/events/queue"
)

func retryAndAwait(t *testing.T, c *events.Container, path string) {
	t.Helper()
	before := c.Stats().Handled
	_, err := events.StateOf(path).RetryAll()
	check(t, err)
	await(t, c, func(s events.Stats) bool { return s.Handled > before })
}

func TestRetriesOfAnEventThatNeverRanShareOneName(t *testing.T) {
	text := strings.NewReplacer(
		"processes:\n", `  strict: {event: true, record: //Order, columns: {n: {type: int, path: "@Customer"}}}
  numbers: {connection: dw, table: numbers, columns: {n: int}}
processes:
  refuse: {tasks: {read: {kind: input, store: strict}, keep: {kind: output, from: read, store: numbers, mode: append}}}
`, "  etlets:\n", "  etlets:\n    fails: {process: refuse, triggers: [{event: ORDER}]}\n").Replace(ratings)
	path := write(t, text)
	c := startWith(t, path, events.Options{QueueBytes: queue.LeastLimit})
	check(t, c.Take(t.Context(), adapter.Message{Body: append(order("", "1"), strings.Repeat(" ", queue.LeastLimit)...)}))
	check(t, c.Stop())

	c = start(t, path)
	retryAndAwait(t, c, path)
	retryAndAwait(t, c, path)
	if got := send(t, c, order("", "10")).Results[0].Result; got != "11" {
		t.Errorf("the rating is %s, not 1 + 10", got)
	}
}

func TestARetryLetsNoRefusedTickIn(t *testing.T) {
	path := write(t, ratings)
	c := start(t, path)
	tick := []byte(`<Tick etlet="rate" type="` + event.TickType + `"/>`)
	check(t, c.Take(t.Context(), adapter.Message{Adapter: "inbox", Body: tick, Fault: "it is a tick"}))
	await(t, c, func(s events.Stats) bool { return s.Kept == 1 })
	retryAndAwait(t, c, path)
	if s := c.Stats(); s.Failed != 2 {
		t.Errorf("got %+v", s)
	}
}

func TestTooManyFailuresPushBackUntilTheyAreDiscarded(t *testing.T) {
	path := write(t, ratings)
	c := startWith(t, path, events.Options{KeptBytes: 200 << 10})
	check(t, c.Take(t.Context(), adapter.Message{Body: []byte(strings.Repeat("x", 300<<10))}))
	await(t, c, func(s events.Stats) bool { return len(s.Troubles) == 1 })
	good := adapter.Message{Body: order("1", "1")}
	if err := c.Take(t.Context(), good); !errors.Is(err, adapter.ErrBehind) {
		t.Errorf("got %v", err)
	}
	_, err := events.StateOf(path).DiscardAll()
	check(t, err)
	await(t, c, func(s events.Stats) bool { return len(s.Troubles) == 0 })
	check(t, c.Take(t.Context(), good))
}

func TestTheEmbeddedBrokerWantsItsToken(t *testing.T) {
	for _, token := range []string{"", "sesame"} {
		t.Setenv("MILLRACE_BROKER_TOKEN", token)
		c := start(t, write(t, ratings+"  adapters: {bus: {kind: nats, subject: orders}}"))
		told := regexp.MustCompile(`at (127\.0\.0\.1:\d+), with the token in (.*)`).FindStringSubmatch(c.Stats().Adapters[0].Address)
		if told == nil {
			t.Fatal(c.Stats().Adapters)
		}
		if token == "" {
			kept, err := os.ReadFile(told[2])
			check(t, err)
			token = strings.TrimSpace(string(kept))
		}
		if _, err := queue.Dial(told[1]); err == nil || !strings.Contains(err.Error(), "refused") {
			t.Errorf("without the token: %v", err)
		}
		sender, err := queue.Dial(token + "@" + told[1])
		check(t, err)
		check(t, sender.Conn.Publish("orders", order("1", "1")))
		sender.Close()
		await(t, c, func(s events.Stats) bool { return s.ETLets[0].Succeeded == 1 })
	}
}
