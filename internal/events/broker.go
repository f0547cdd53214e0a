package events

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"millrace/internal/events/adapter"
	"millrace/internal/events/envurl"
	"millrace/internal/events/queue"
	"millrace/internal/events/state"
	"millrace/internal/plan"
)

const brokerTokenEnv = "MILLRACE_BROKER_TOKEN"

func (c *Container) openQueue(ctx context.Context, folder string) (err error) {
	if url := c.plan.Events.Broker; url != "" {
		c.broker, err = dial(url)
	} else {
		c.broker, err = c.embed(folder)
	}
	if err != nil {
		return err
	}
	c.closers = append(c.closers, c.broker.Close)
	if c.queue, err = queue.Open(ctx, c.broker.Conn, c.nameOn(""), cmp.Or(c.options.QueueBytes, DefaultQueueBytes)); err != nil {
		return err
	}
	c.closers = append(c.closers, c.queue.Close)
	return nil
}

// embed starts the container's own broker. Its port gives full control of the queue, and so always needs a token.
func (c *Container) embed(folder string) (*queue.Broker, error) {
	listen, token := c.brokerAddress(), strings.TrimSpace(os.Getenv(brokerTokenEnv))
	if listen != "" && token == "" {
		var err error
		if token, err = state.BrokerToken(folder); err != nil {
			return nil, err
		}
		c.tokenFile = state.BrokerTokenFile(folder)
	}
	broker, err := queue.Embed(filepath.Join(folder, "broker"), listen, token)
	if err != nil && strings.Contains(err.Error(), "listening on port") {
		return nil, fmt.Errorf("the container's broker cannot have %s; choose another port with serve --broker-port, or give the NATS adapter the url of the server that has it", listen)
	}
	return broker, err
}

// addressOf tells people where to send events for an adapter.
func (c *Container) addressOf(a *plan.Adapter, source adapter.Source) string {
	if !usesOwnBroker(a) || c.plan.Events.Broker != "" || c.broker.Address == "" {
		return source.Address()
	}
	return fmt.Sprintf("%s at %s, with the token in %s", source.Address(), c.broker.Address, cmp.Or(c.tokenFile, brokerTokenEnv))
}

func usesOwnBroker(a *plan.Adapter) bool { return a.Kind == plan.NATSAdapter && a.URL == "" }

// nameOn names the container on the broker at a URL, or with "" on its own. An embedded broker moves with the folder, and so the name stays.
func (c *Container) nameOn(url string) string {
	if url == "" && c.plan.Events.Broker == "" {
		return "MILLRACE"
	}
	return c.store.Name()
}

// brokerAddress is where the embedded broker listens: nowhere, unless an adapter expects events on it.
func (c *Container) brokerAddress() string {
	if c.options.Once || !slices.ContainsFunc(c.plan.Events.Adapters, usesOwnBroker) {
		return ""
	}
	return fmt.Sprintf("127.0.0.1:%d", max(cmp.Or(c.options.BrokerPort, DefaultBrokerPort), 0))
}

func dial(template string) (*queue.Broker, error) {
	url, err := envurl.Fill(template)
	if err != nil {
		return nil, fmt.Errorf("the broker: %w", err)
	}
	broker, err := queue.Dial(url.Secret())
	if err != nil {
		return nil, url.Hide(err)
	}
	return broker, nil
}
