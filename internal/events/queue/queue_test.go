package queue

import (
	"errors"
	"fmt"
	"net"
	"reflect"
	"strconv"
	"testing"
	"time"
)

func embed(t *testing.T, folder, listen string) *Broker {
	t.Helper()
	b, err := Embed(folder, listen, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

func open(t *testing.T, b *Broker, limit int64) *Queue {
	t.Helper()
	q, err := Open(t.Context(), b.Conn, "TEST", limit)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func put(t *testing.T, q *Queue, bodies ...string) {
	t.Helper()
	var entries []Entry
	for _, body := range bodies {
		entries = append(entries, Entry{Body: []byte(body)})
	}
	if _, err := q.Append(t.Context(), entries); err != nil {
		t.Fatal(err)
	}
}

func take(t *testing.T, q *Queue, want string) *Batch {
	t.Helper()
	for range 100 {
		batch, err := q.Next(t.Context())
		if err != nil || len(batch.Entries) == 0 {
			time.Sleep(50 * time.Millisecond)
			continue
		}
		var got []byte
		for _, e := range batch.Entries {
			got = append(got, e.Body...)
		}
		if want != "" && string(got) != want {
			t.Fatalf("got %q, want %q", got, want)
		}
		return batch
	}
	t.Fatalf("%q never came", want)
	return nil
}

func TestWhatIsUnacknowledgedComesFirst(t *testing.T) {
	b := embed(t, t.TempDir(), "")
	if b.server.Addr() != nil {
		t.Error("the broker has a port")
	}
	q := open(t, b, DefaultLimit)
	put(t, q, "a")
	q.Ack(take(t, q, "a"))
	put(t, q, "b", "c")
	before := take(t, q, "bc")
	put(t, q, "d")
	q.Close()

	q = open(t, b, DefaultLimit)
	defer q.Close()
	after := take(t, q, "bcd")
	if q.Waiting() < 3 || !reflect.DeepEqual(before.Entries, after.Entries[:2]) {
		t.Errorf("%d are waiting; %v became %v", q.Waiting(), before.Entries, after.Entries)
	}
	if q.Ack(after); q.Waiting() != 0 {
		t.Errorf("%d are waiting", q.Waiting())
	}
}

func TestAFullQueuePushesBackAndALowerLimitDropsNothing(t *testing.T) {
	b := embed(t, t.TempDir(), "")
	q := open(t, b, 4*LeastLimit)
	entries := make([]Entry, 1000)
	for i := range entries {
		entries[i].Body = fmt.Appendf(nil, "%01000d", i)
	}
	taken, err := q.Append(t.Context(), entries)
	if !errors.Is(err, ErrFull) || taken < 150 || taken > 4*LeastLimit/1000 {
		t.Fatalf("took %d: %v", taken, err)
	}
	if _, err := q.Append(t.Context(), []Entry{{Body: make([]byte, 4*LeastLimit)}}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	q.Close()
	q = open(t, b, LeastLimit)
	defer q.Close()
	batch := take(t, q, "")
	if len(batch.Entries) != taken {
		t.Fatalf("%d of %d are left", len(batch.Entries), taken)
	}
	q.Ack(batch)
	for empty := false; !empty; time.Sleep(time.Millisecond) {
		if empty, err = q.Empty(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	put(t, q, "room again")
}

func TestTheUsersBrokerGoesAway(t *testing.T) {
	folder := t.TempDir()
	theirs := embed(t, folder, "127.0.0.1:0")
	port, _ := theirs.server.Addr().(*net.TCPAddr)
	address := "127.0.0.1:" + strconv.Itoa(port.Port)
	if _, err := Embed(t.TempDir(), address, ""); err == nil {
		t.Error("two brokers share a port")
	}
	b, err := Dial("nats://" + address)
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	q := open(t, b, DefaultLimit)
	defer q.Close()
	put(t, q, "a")
	first := take(t, q, "a").Entries[0]

	theirs.Close()
	theirs = embed(t, folder, address)
	take(t, q, "a")

	theirs.Close()
	embed(t, t.TempDir(), address) // which has lost the stream
	for old := q.Identity(); q.Identity() == old; time.Sleep(20 * time.Millisecond) {
		_, _ = q.Next(t.Context())
	}
	put(t, q, "b")
	if second := take(t, q, "b").Entries[0]; second.Number != first.Number || second.Position == first.Position {
		t.Errorf("the first entries of two streams are %v and %v", first, second)
	}
}

func TestATornPackIsRefused(t *testing.T) {
	entry := Entry{Body: []byte("body"), Adapter: "a", Origin: "o", Key: "k", Fault: "f", Retry: 3, Arrived: time.Unix(5, 6)}
	pack := appendEntry(startPack(nil, 300), &entry)
	if before, got, err := unpack(pack); err != nil || before != 300 || !reflect.DeepEqual(got, []Entry{entry}) {
		t.Errorf("got %d, %v, %v", before, got, err)
	}
	for n := range pack {
		if _, _, err := unpack(pack[:n]); err == nil {
			t.Errorf("the first %d bytes passed", n)
		}
	}
}
