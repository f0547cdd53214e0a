package adapter

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"millrace/internal/plan"
)

// broker is a user's server, which wants a password.
type broker struct {
	*server.Server
	t       *testing.T
	options server.Options
	conn    *nats.Conn
	js      jetstream.JetStream
}

func newBroker(t *testing.T, withJetStream bool) *broker {
	b := &broker{t: t, options: server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: withJetStream, StoreDir: t.TempDir(), Username: "ann", Password: "sesame", NoSigs: true, NoLog: true,
	}}
	b.start()
	t.Cleanup(b.stop)
	return b
}

func (b *broker) start() {
	var err error
	b.Server, err = server.NewServer(b.options.Clone())
	must(b.t, err)
	if b.Start(); !b.ReadyForConnections(time.Minute) {
		b.t.Fatal("the broker did not start")
	}
	b.options.Port = b.Addr().(*net.TCPAddr).Port
	b.conn, err = nats.Connect(b.url("ann:sesame"))
	must(b.t, err)
	b.js, err = jetstream.New(b.conn)
	must(b.t, err)
}

func (b *broker) stop() { b.conn.Close(); b.Shutdown(); b.WaitForShutdown() }

func (b *broker) url(user string) string {
	return fmt.Sprintf("nats://%s@127.0.0.1:%d", user, b.options.Port)
}

func (b *broker) adapter() plan.Adapter {
	return plan.Adapter{Kind: plan.NATSAdapter, URL: b.url("ann:sesame"), Subject: "orders.>"}
}

// send publishes events, and returns the origins that they should be given.
func (b *broker) send(subject string, count int) (origins []string) {
	for range count {
		stored, err := b.js.Publish(b.t.Context(), subject, []byte("<E/>"))
		must(b.t, err)
		origins = append(origins, fmt.Sprintf("%s #%d", subject, stored.Sequence))
	}
	return origins
}

func TestOrderAndKeysSurviveAKill(t *testing.T) {
	for _, retention := range []jetstream.RetentionPolicy{jetstream.LimitsPolicy, jetstream.WorkQueuePolicy} {
		t.Run(retention.String(), func(t *testing.T) {
			t.Parallel()
			b := newBroker(t, true)
			_, err := b.js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "SHOP", Subjects: []string{"orders.>", "other"}, Retention: retention})
			must(t, err)
			want := b.send("orders.a", 3)
			b.send("other", 1)
			want = append(want, b.send("orders.b", fetchEvents+10)...)

			killed := &sink{answer: func([]Message) (int, error) { return 2, errors.New("killed") }}
			first := opened(t, b.adapter(), Host{Publisher: killed})
			if first.Drain(t.Context()) == nil {
				t.Fatal("the error was lost")
			}
			must(t, first.Close())

			s := &sink{}
			must(t, opened(t, b.adapter(), Host{Publisher: s}).Drain(t.Context()))
			s.wantOrigins(t, want...)
			if before, after := killed.all(), s.all(); before[1].Key != after[1].Key || after[0].Key == after[1].Key {
				t.Errorf("%+v came again as %+v", before, after[:2])
			}
			must(t, opened(t, b.adapter(), Host{Publisher: s}).Drain(t.Context()))
			s.wantOrigins(t, want...)
		})
	}
}

func TestALostDeliveryIsNotOvertaken(t *testing.T) {
	b, s := newBroker(t, true), &sink{}
	source := opened(t, plan.Adapter{Kind: plan.NATSAdapter, Subject: "orders.>"}, Host{Publisher: s, Broker: b.conn}).(*bus)
	must(t, source.step(t.Context()))
	want := b.send("orders.a", 3)
	_, err := source.consumer.Next()
	must(t, err)
	for len(s.all()) < len(want) {
		must(t, source.step(t.Context()))
	}
	s.wantOrigins(t, want...)
	if must(t, source.Close()); !b.conn.IsConnected() {
		t.Error("it closed the container's connection")
	}
}

func TestTheBrokerGoesAwayAndComesBack(t *testing.T) {
	t.Parallel()
	b, s := newBroker(t, true), &sink{}
	var troubled atomic.Bool
	running(t, opened(t, b.adapter(), Host{Publisher: s, Trouble: func(_ string, problem error) { troubled.Store(problem != nil) }}))
	b.stop()
	eventually(t, "it told of trouble", troubled.Load)
	b.start()
	want := b.send("orders.a", 2)
	_, err := b.js.Publish(t.Context(), "orders.a", []byte("<torn"))
	must(t, err)
	eventually(t, "it recovered", func() bool { return len(s.all()) >= 3 && !troubled.Load() })
	if s.wantOrigins(t, append(want, "orders.a #3")...); s.all()[2].Fault == "" {
		t.Error("a torn message has no fault")
	}
}

func TestBrokerErrorsAreClearAndKeepSecrets(t *testing.T) {
	b := newBroker(t, false)
	check := func(url, want string) {
		_, err := Open(t.Context(), &plan.Adapter{Kind: plan.NATSAdapter, URL: url, Subject: "orders.>"}, Host{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
	check(b.url("ann:sesame"), "nats-server -js")
	check(b.url("ann:sesame2"), "refused the user")
	check(b.url("sesame"), "refused the user")
	check(b.url("ann:sesame%"), "percent-encoded")
	b.stop()
	check(b.url("ann:sesame"), "nothing answers")
}
