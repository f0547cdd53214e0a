// Package adapter takes events from folders, HTTP and NATS JetStream, and hands them to the container.
// A source is told that an event has arrived only once it is durable.
package adapter

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"

	"millrace/internal/plan"
)

// Message is an event on its way into the container.
type Message struct {
	Adapter string
	Origin  string // for people: a file's name, a client's address, or a subject and position
	// Key is the same whenever this message is handed over again, however much later, and differs for any other.
	// It stands in for the id of an event that has none. It is printable ASCII, or "" when the source gives no such thing.
	Key  string
	Body []byte
	// Fault is why the message is no event. It is to be kept as a failure; Body is empty when it was too big.
	Fault string
}

// ErrBehind is a Publisher's answer when the container has too much waiting.
var ErrBehind = errors.New("the container is behind")

// Publisher is the container's way in. Several goroutines call it at once.
type Publisher interface {
	// Publish makes the messages durable in their order, and returns how many of the first ones are.
	// It returns an error when that is not all. It does not wait for room, but returns ErrBehind.
	Publish(ctx context.Context, messages []Message) (int, error)
}

// Host is what the container lends to its adapters.
type Host struct {
	Publisher Publisher
	Name      string     // of the scenario, the same at every start: it names durable consumers
	Dir       string     // what a folder's path is relative to
	Broker    *nats.Conn // the container's own, for a NATS adapter without a URL

	// These may be nil.
	Health  func() error    // nil when all is well; the text is shown to HTTP clients
	Metrics func() []Metric // for /metrics
	// Trouble hears of a problem that an adapter is waiting out, and of nil once it is over.
	Trouble func(adapter string, problem error)
}

// Source is an open adapter.
type Source interface {
	// Run takes events until ctx ends, and then finishes with those that it has in hand. It waits out what may pass.
	Run(ctx context.Context) error
	// Drain takes what is waiting, and returns. It waits when the container is behind, but fails on other trouble.
	Drain(ctx context.Context) error
	// Address says where it listens: a folder, a URL with the real port, or a subject. It holds no secret.
	Address() string
	// Close frees what Open took. It is called after Run or Drain has returned.
	Close() error
}

// Open makes the folder, binds the port or reaches the broker. The caller has filled in the ${...} of the adapter's settings.
func Open(ctx context.Context, a *plan.Adapter, host Host) (Source, error) {
	source, err := open(ctx, a, &link{Host: host, id: a.ID})
	if err != nil {
		return nil, fmt.Errorf("adapter %s: %w", a.Name(), err)
	}
	return source, nil
}

func open(ctx context.Context, a *plan.Adapter, l *link) (Source, error) {
	switch a.Kind {
	case plan.FolderAdapter:
		return openFolder(a.Path, l)
	case plan.HTTPAdapter:
		return openWeb(a, l)
	case plan.NATSAdapter:
		return openBus(ctx, a, l)
	}
	return nil, fmt.Errorf("there is no kind of adapter named %q", a.Kind)
}
