// Package testbus stands for a user's own NATS server, with one stream of orders, in tests and benchmarks.
package testbus

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The stream, and its subject.
const (
	Stream  = "ORDERS"
	Subject = "orders.changed"
)

// Serve starts a server on a free port of the loopback address, with its files in dir.
func Serve(dir string) (url string, stop func(), err error) {
	s, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: dir, NoSigs: true, NoLog: true})
	if err != nil {
		return "", nil, err
	}
	s.Start()
	stop = func() { s.Shutdown(); s.WaitForShutdown() }
	if !s.ReadyForConnections(time.Minute) {
		stop()
		return "", nil, errors.New("the NATS server did not start")
	}
	return s.ClientURL(), stop, nil
}

// Client is the source of the orders.
type Client struct {
	connection *nats.Conn
	streams    jetstream.JetStream
	refused    chan error
}

// Connect makes the stream, unless it is there.
func Connect(url string) (*Client, error) {
	connection, err := nats.Connect(url)
	if err != nil {
		return nil, err
	}
	c := &Client{connection: connection, refused: make(chan error, 1)}
	c.streams, err = jetstream.New(connection, jetstream.WithPublishAsyncErrHandler(func(_ jetstream.JetStream, _ *nats.Msg, err error) {
		select {
		case c.refused <- err:
		default:
		}
	}))
	if err == nil {
		_, err = c.streams.CreateOrUpdateStream(context.Background(), jetstream.StreamConfig{Name: Stream, Subjects: []string{Subject}})
	}
	if err != nil {
		connection.Close()
		return nil, err
	}
	return c, nil
}

// Send adds an event to the stream, and does not wait.
func (c *Client) Send(event []byte) error {
	_, err := c.streams.PublishAsync(Subject, event, jetstream.WithStallWait(time.Minute))
	return err
}

// Flush waits until the stream holds all that was sent.
func (c *Client) Flush() error {
	select {
	case <-c.streams.PublishAsyncComplete():
	case <-time.After(time.Minute):
		return errors.New("the NATS server does not answer")
	}
	select {
	case err := <-c.refused:
		return err
	default:
		return nil
	}
}

// Listen hands each message on a subject to hear, on one goroutine.
func (c *Client) Listen(subject string, hear func(body []byte)) error {
	if _, err := c.connection.Subscribe(subject, func(m *nats.Msg) { hear(m.Data) }); err != nil {
		return err
	}
	return c.connection.Flush()
}

// Close ends the connection.
func (c *Client) Close() { c.connection.Close() }
