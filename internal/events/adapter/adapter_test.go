package adapter

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"millrace/internal/plan"
)

// sink is a container that keeps what it is given.
type sink struct {
	mu       sync.Mutex
	messages []Message
	calls    int
	// answer, when set, says how many of a call's messages become durable.
	answer func(messages []Message) (int, error)
}

func (s *sink) Publish(_ context.Context, messages []Message) (n int, err error) {
	if n = len(messages); s.answer != nil {
		n, err = s.answer(messages)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.messages, s.calls = append(s.messages, messages[:n]...), s.calls+1
	return n, err
}

func (s *sink) all() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.messages)
}

func (s *sink) wantOrigins(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, m := range s.all() {
		got = append(got, m.Origin)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("published %q, want %q", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func opened(t *testing.T, a plan.Adapter, host Host) Source {
	t.Helper()
	a.ID, host.Name = "in", "shop"
	source, err := Open(t.Context(), &a, host)
	must(t, err)
	t.Cleanup(func() { _ = source.Close() })
	return source
}

// running runs a source until the test ends or stop is called.
func running(t *testing.T, source Source) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- source.Run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return stop
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened that", what)
		}
	}
}
