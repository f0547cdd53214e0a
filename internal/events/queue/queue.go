// Package queue keeps events in a JetStream stream, in order, until they are acknowledged.
// The events that arrive while one message is being synced go together into the next, so that many share one sync.
package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The limits on the bytes that may wait.
const (
	DefaultLimit = 256 << 20
	LeastLimit   = 64 << 10
)

const identityKey = "millrace.identity"

// Queue has any number of writers and one reader.
type Queue struct {
	conn          *nats.Conn
	js            jetstream.JetStream
	name, subject string
	limit         int64

	appends chan *request
	closed  chan struct{}
	writer  sync.WaitGroup

	tail           atomic.Uint64 // the last sequence number known to be in the stream
	written, acked atomic.Int64  // entries, counted from the stream's start

	reader
}

// Open finds or makes the stream of a name. Appending fails with ErrFull while limit bytes are waiting.
func Open(ctx context.Context, conn *nats.Conn, name string, limit int64) (*Queue, error) {
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, err
	}
	q := &Queue{
		conn: conn, js: js, name: name, subject: "_MILLRACE." + name, limit: max(limit, LeastLimit),
		appends: make(chan *request), closed: make(chan struct{}),
	}
	stream, err := q.findStream(ctx)
	if err != nil {
		return nil, err
	}
	if held := stream.CachedInfo().State; held.Msgs > 0 {
		first, _ := countAt(ctx, stream, held.FirstSeq)
		_, last := countAt(ctx, stream, held.LastSeq)
		q.acked.Store(first)
		q.written.Store(max(last, first))
	}
	q.writer.Go(q.write)
	return q, nil
}

// countAt says how many entries were written before a message, and with it. It serves only the count of those waiting.
func countAt(ctx context.Context, stream jetstream.Stream, sequence uint64) (before, with int64) {
	message, err := stream.GetMsg(ctx, sequence)
	if err != nil {
		return 0, 0
	}
	before, entries, _ := unpack(message.Data)
	return before, before + int64(len(entries))
}

func (q *Queue) findStream(ctx context.Context) (jetstream.Stream, error) {
	stream, err := q.js.Stream(ctx, q.name)
	switch {
	case errors.Is(err, jetstream.ErrStreamNotFound):
		stream, err = q.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: q.name, Description: "Events that a Millrace container has yet to handle", Subjects: []string{q.subject},
			Retention: jetstream.WorkQueuePolicy, Storage: jetstream.FileStorage, MaxBytes: q.limit, Discard: jetstream.DiscardNew,
			Metadata: map[string]string{identityKey: strings.ToLower(rand.Text()[:10])},
		})
	case err == nil:
		// A limit below what is waiting would make the broker drop the oldest.
		info := stream.CachedInfo()
		if config, limit := info.Config, max(q.limit, int64(info.State.Bytes)+packOverhead); config.MaxBytes != limit {
			config.MaxBytes = limit
			stream, err = q.js.UpdateStream(ctx, config)
		}
	}
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) {
		return nil, errors.New("the broker has no JetStream; start it with -js")
	}
	if err != nil {
		return nil, fmt.Errorf("the broker cannot keep the stream %s: %w", q.name, err)
	}
	info := stream.CachedInfo()
	q.identity = info.Config.Metadata[identityKey]
	q.tail.Store(info.State.LastSeq)
	return stream, nil
}

// Identity tells the stream from any other, and from one that is made again under its name. It is for the reader.
func (q *Queue) Identity() string { return q.identity }

// Waiting counts the entries that have not been acknowledged.
func (q *Queue) Waiting() int64 { return max(q.written.Load()-q.acked.Load(), 0) }

// Empty asks the broker whether every entry has been acknowledged.
func (q *Queue) Empty(ctx context.Context) (bool, error) {
	stream, err := q.js.Stream(ctx, q.name)
	if err != nil {
		return false, err
	}
	return stream.CachedInfo().State.Msgs == 0, nil
}

// Close ends appending. The reader must have returned.
func (q *Queue) Close() {
	close(q.closed)
	q.writer.Wait()
	q.hangUp()
}
